"""`svf`, `phase` and `naive` as users meet them, on talkers without echo."""

import numpy as np
import pytest

import engine
from engine.audio.resample import resampled
from engine.scoring import image_sdr
from engine.separation.hints import Box, Hint
from engine.separation.method import RATE, Direction, Guidance
from engine.separation.settings import SeparationSettings
from engine.svf.fit import fit

METHODS = ["svf", "phase", "naive"]
DELAYS = (-8.5, 0.3, 8.1)  # samples, left to right


def placed(voices, delays):
    """Images (talkers, 2, samples) of voices that reach the second microphone so many samples earlier."""
    spectra = np.fft.rfft(voices)
    turns = np.exp(1j * np.outer(delays, np.linspace(0, np.pi, spectra.shape[1])))
    return np.stack([voices, np.fft.irfft(spectra * turns)], axis=1).astype(np.float32)


@pytest.fixture(scope="module")
def scene(dry):
    """The example's voices are all high, so one is lowered."""
    lowered = resampled(dry[1], RATE, 24_000)[60_000:108_000]
    return placed(np.stack([dry[0, 40_000:88_000], lowered, dry[2, 40_000:88_000]]), DELAYS)


@pytest.fixture(scope="module")
def voices(dry):
    return [engine.learn(voice[88_000:], RATE) for voice in dry]


def last(mix, guidance, **settings):
    *_, estimate = fit(mix / mix.std(), SeparationSettings(**settings), guidance)
    return estimate


def test_the_spectral_prior_beats_both_baselines(scene):
    svf, phase, naive = (
        image_sdr(scene, engine.separate(scene.sum(axis=0), RATE, method=method, talkers=3).talkers).mean()
        for method in METHODS
    )
    assert svf > phase + 0.3 > naive > 1


@pytest.mark.parametrize("delays", [(-0.7, 0.6), (-6.6, 8.1), (-60.2, 35.5)])
def test_delays_are_found_at_any_spacing(dry, delays):
    mix = placed(dry[:2, 40_000:88_000], delays).sum(axis=0)
    found = [direction.delay_ms * RATE / 1000 for direction in last(mix, Guidance(), talkers=2).directions]
    np.testing.assert_allclose(found, delays, atol=0.15)


@pytest.mark.parametrize(("method", "talkers"), [("svf", 3), ("phase", 2)])
def test_talkers_are_counted(scene, method, talkers):
    assert len(engine.separate(scene[:talkers].sum(axis=0), RATE, method=method).talkers) == talkers


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("length", "talkers", "window_ms"), [(4000, 1, None), (4001, 6, 512), (9973, 2, 8)])
def test_tracks_sum_to_the_input(scene, method, length, talkers, window_ms):
    mix = scene.sum(axis=0)[:, :length]
    result = engine.separate(mix, RATE, method=method, talkers=talkers, window_ms=window_ms)
    assert result.talkers.shape == (talkers, *mix.shape)
    np.testing.assert_allclose(result.talkers.sum(axis=0) + result.background, mix, atol=1e-5)


def test_runs_repeat_exactly_and_the_cost_falls(scene):
    first, second = (engine.separate(scene.sum(axis=0), RATE, method="svf", talkers=3, seed=5) for _ in range(2))
    np.testing.assert_array_equal(first.talkers, second.talkers)
    assert len(first.fit.objective) == 15
    assert np.diff(first.fit.objective).max() < 1e-5


def test_tracks_follow_the_order_of_the_voices(scene, voices):
    order = [2, 0, 1]
    tracks = engine.separate(scene.sum(axis=0), RATE, method="svf", voices=[voices[each] for each in order]).talkers
    assert [score.estimate for score in engine.score(tracks, scene[order])] == [0, 1, 2]


def test_markers_place_the_talkers_even_if_there_are_more_voices(scene, voices):
    markers = (Direction(0.5), Direction(-0.52))
    estimate = last(scene[::2].sum(axis=0), Guidance(markers=markers, voices=tuple(voices)))
    np.testing.assert_allclose([each.delay_ms * 16 for each in estimate.directions], DELAYS[::-2], atol=0.15)


def test_a_hint_is_obeyed(scene):
    hint = Hint(1, "is", (Box(1, 2, 0, 8000),))
    tracks = last(scene.sum(axis=0), Guidance(hints=(hint,)), talkers=3).render()[..., 17_000:31_000]
    assert np.abs(tracks[::2]).max() < 1e-4 * np.abs(tracks[1]).max()


def test_a_fit_follows_its_talkers_into_sound_where_one_is_silent(scene, dry):
    later = placed(dry[:, 88_000:120_000], DELAYS)[1:]
    later /= later.sum(axis=0).std()
    *_, estimate = last(scene.sum(axis=0), Guidance(), talkers=3).follow(later.sum(axis=0), ())
    scores = engine.score(estimate.render(), later)
    assert [score.estimate for score in scores] == [1, 2]
    assert min(score.sdr for score in scores) > 6
