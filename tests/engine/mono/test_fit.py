"""The method `mono` as users meet it."""

import numpy as np
import pytest

import engine
from engine.audio.resample import resampled
from engine.errors import OneMicrophoneError
from engine.mono.fit import fit
from engine.separation.hints import Box, Hint
from engine.separation.method import RATE, Guidance
from engine.separation.settings import SeparationSettings


def sdr(truth, estimate):
    return 10 * np.log10(np.sum(truth**2) / np.sum((truth - estimate) ** 2))


@pytest.fixture(scope="module")
def speech(dry):
    """A high voice and a low one, each at a power of one. The first two seconds are mixed, and the rest is learned."""
    both = np.stack([dry[0, 36_000:132_000], resampled(dry[1], RATE, 24_000)[54_000:150_000]])
    return both / both.std(axis=1, keepdims=True)


@pytest.fixture(scope="module")
def truth(speech):
    return speech[:, :32_000]


@pytest.fixture(scope="module")
def voices(speech):
    return [engine.learn(voice[32_000:], RATE) for voice in speech]


@pytest.fixture(scope="module")
def fan():
    """Four seconds of hiss and hum, 5 dB below the voices."""
    noise = np.random.default_rng(1).standard_normal(64_000) + 0.6 * np.sin(np.arange(64_000) * 0.047)
    return (noise / noise.std() * 10**-0.25).astype(np.float32)


@pytest.fixture(scope="module")
def noise(fan):
    return engine.learn(fan[32_000:], RATE)


def test_two_voices_come_apart_in_their_order_and_repeatably(truth, voices):
    tracks, again, swapped = (
        engine.separate(truth.sum(axis=0), RATE, voices=given).talkers[:, 0] for given in (voices, voices, voices[::-1])
    )
    assert min(map(sdr, truth, tracks)) > 4
    np.testing.assert_array_equal(again, tracks)
    np.testing.assert_allclose(swapped[::-1], tracks, atol=1e-3)


def test_one_voice_is_enough(truth, voices):
    tracks = engine.separate(truth.sum(axis=0), RATE, voices=voices[:1]).talkers[:, 0]
    assert min(map(sdr, truth, tracks)) > 3.5


@pytest.mark.parametrize("talkers", [1, None])
def test_a_steady_noise_needs_no_example_beside_a_voice(truth, voices, fan, talkers):
    result = engine.separate(truth[0] + fan[:32_000], RATE, voices=voices[:1], talkers=talkers)
    assert len(result.talkers) == (talkers or 2)
    assert sdr(fan[:32_000], result.background[0]) > 5


@pytest.mark.parametrize("rate", [8000, 16_000, 44_100])
def test_noise_goes_to_the_background_at_any_rate(truth, fan, rate):
    clean, hiss = resampled(truth[0], RATE, rate), resampled(fan, RATE, rate)
    mix = clean + hiss[: len(clean)]
    result = engine.separate(mix, rate, noise=engine.learn(hiss[len(clean) :], rate))
    assert result.talkers.shape == (1, 1, len(mix))
    assert sdr(clean, result.talkers[0, 0]) > sdr(clean, mix) + 6.5
    np.testing.assert_allclose(result.talkers[0, 0] + result.background[0], mix, atol=1e-4)


def test_speech_without_the_noise_is_left_alone(truth, noise):
    assert sdr(truth[0], engine.separate(truth[0], RATE, noise=noise).talkers[0, 0]) > 20


def test_voices_and_noise_work_together(truth, voices, fan, noise):
    result = engine.separate(truth.sum(axis=0) + fan[:32_000], RATE, voices=voices, noise=noise)
    assert min(map(sdr, truth, result.talkers[:, 0])) > 3.5
    assert sdr(fan[:32_000], result.background[0]) > 3


def test_a_voice_that_was_learned_in_the_noise_does_not_claim_it(speech, truth, fan, noise):
    voice, mix = engine.learn(speech[0, 32_000:] + fan, RATE), truth[0] + fan[:32_000]
    known, unknown = (engine.separate(mix, RATE, voices=given, noise=noise).talkers[0, 0] for given in ([voice], []))
    assert sdr(truth[0], known) > sdr(truth[0], unknown) - 1


def test_opposed_channels_separate_as_one(truth, voices):
    mix = truth.sum(axis=0)
    one, two = (engine.separate(each, RATE, voices=voices).talkers for each in (mix, np.stack([mix, -mix])))
    assert sdr(one * [[1], [-1]], two) > 30


@pytest.mark.parametrize("length", [4000, 4097, 9973])
def test_tracks_sum_to_the_input(truth, voices, noise, length):
    mix = truth.sum(axis=0)[None, :length]
    *_, estimate = fit(mix, SeparationSettings(talkers=3), Guidance(voices=tuple(voices), noise=noise))
    assert (estimate.talkers, len(estimate.render()), estimate.progress) == (3, 4, 1)
    np.testing.assert_allclose(estimate.render().sum(axis=0), mix, atol=1e-4)


def test_a_hint_is_obeyed(truth, voices):
    guidance = Guidance(hints=(Hint(1, "is", (Box(0.5, 1.5, 0, 8000),)),), voices=tuple(voices))
    *_, estimate = fit(truth.sum(axis=0)[None], SeparationSettings(), guidance)
    tracks = estimate.render()[..., 9000:23_000]
    assert np.abs(tracks[0]).max() < 1e-3 * np.abs(tracks[1]).max()


def test_without_an_example_both_ways_forward_are_explained(truth):
    with pytest.raises(OneMicrophoneError, match=r"voice alone.*noise alone"):
        engine.separate(truth.sum(axis=0), RATE)
