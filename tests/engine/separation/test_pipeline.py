import numpy as np
import pytest
import soxr

import engine
from engine.audio.sound import Recording, Sound
from engine.scoring import image_sdr
from engine.separation.method import Estimate
from engine.separation.pipeline import separate_steps
from engine.separation.settings import SeparationSettings


@pytest.fixture(scope="module")
def pair(dry):
    """Two talkers without echo, left then right."""
    left, right = dry[:2, 40_000:104_000]
    return np.array([[left, np.roll(left, 5)], [np.roll(right, 4), right]])


def separate(samples, rate=16_000):
    return engine.separate(samples, rate, talkers=2, method="phase")


@pytest.mark.parametrize("rate", [8_000, 11_025, 16_000, 44_100, 48_000, 192_000])
def test_any_rate_keeps_length_timing_and_sum(pair, rate):
    truth = np.apply_along_axis(soxr.resample, -1, pair, 16_000, rate)[..., :-7]
    result = separate(truth.sum(axis=0), rate)
    assert result.rate == rate and result.talkers.shape == truth.shape
    np.testing.assert_allclose(result.talkers.sum(axis=0) + result.background, truth.sum(axis=0), atol=1e-6)
    usual = image_sdr(pair, separate(pair.sum(axis=0)).talkers).mean()
    assert usual > 8 and image_sdr(truth, result.talkers).mean() > usual - 1.5


def test_the_band_above_the_fit_is_separated_too(pair):
    """Played half as fast again, the speech reaches 12 kHz."""

    def top(samples):
        return np.fft.irfft(np.fft.rfft(samples) * (np.fft.rfftfreq(64_000, 1 / 24_000) > 8100))

    assert image_sdr(top(pair), top(separate(pair.sum(axis=0), 24_000).talkers)).mean() > 8


def test_a_whistle_above_the_fit_goes_to_the_background(pair):
    mix = soxr.resample(pair.sum(axis=0).T, 16_000, 48_000).T
    whistle = 0.3 * mix.std() * np.outer([1, 0.5], np.sin(2 * np.pi * 15_625 * np.arange(mix.shape[1]) / 48_000))
    assert image_sdr([whistle], [separate(mix + whistle, 48_000).background])[0] > 20
    assert not separate(mix, 48_000).background.any()


def test_a_span_gives_tracks_of_that_span(pair):
    recording = Recording(Sound.of(pair.sum(axis=0), 16_000))
    *earlier, last = separate_steps(recording, SeparationSettings(talkers=2, method="phase"), span=(9_000, 40_000))
    assert [step.progress for step in earlier] == sorted(step.progress for step in earlier) and last.progress == 1
    assert last.start == 9_000 and len(last.objective) > 1
    np.testing.assert_allclose(sum(track.read() for track in last.tracks), recording.sound.read(9000, 40000), atol=1e-6)


@pytest.mark.parametrize("seconds", [2, 50])
@pytest.mark.parametrize("level", [0, 0.25])
def test_silence_is_refused(seconds, level):
    with pytest.raises(engine.InputError, match="is silent"):
        separate(np.full((2, seconds * 16_000), level))


def test_short_and_single_microphone_recordings_are_refused(mix):
    with pytest.raises(engine.InputError, match="too short"):
        separate(mix[:, 50_000:51_000])
    for samples in (mix[0], mix[[0, 0]], mix * [[1], [0]], np.tile(mix[[0, 0]], 5)):
        with pytest.raises(engine.OneMicrophoneError, match="two ways forward"):
            separate(samples)


def test_one_microphone_is_recognised_through_hiss_and_crosstalk(mix, rng):
    one, hiss = mix[0], mix.std() * rng.standard_normal(mix.shape)
    for samples in (
        [one, 0.9 * one] + 0.01 * hiss,
        [one, 0 * one] + 0.003 * hiss,
        [one, 0.003 * one] + 0.001 * hiss,
        [one, 0.01 * np.gradient(one)],
    ):
        with pytest.raises(engine.OneMicrophoneError):
            separate(samples)
    assert len(separate(mix * [[1], [0.01]] + 0.001 * hiss).talkers) == 2


def test_a_muted_microphone_is_silence_but_speech_as_faint_is_not(mix, rng):
    with pytest.raises(engine.InputError, match="is silent"):
        separate(rng.integers(-1, 2, mix.shape) / 2**15)
    assert len(separate(np.round(mix * 8 / np.abs(mix).max()) / 2**15).talkers) == 2


def test_a_method_that_breaks_down_gives_no_result(install_method, mix):
    install_method(lambda samples, *_: iter([Estimate("", 1, 0, 1, lambda: samples[None] * np.nan)]))
    with pytest.raises(FloatingPointError):
        separate(mix)
