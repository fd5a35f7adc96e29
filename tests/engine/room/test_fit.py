import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import engine
from engine.audio.stft import Stft
from engine.room.constraints import Constraints
from engine.room.fit import fit
from engine.room.labels import mended_labels
from engine.room.locate import search
from engine.room.observation import Observation
from engine.room.stages import Modelled, cluster
from engine.scoring import image_sdr
from engine.separation.hints import Box, Hint
from engine.separation.method import RATE, Direction, Guidance
from engine.separation.settings import SeparationSettings
from engine.steps import finish

BUSY = slice(3 * RATE, 7 * RATE)


def placed(voices, delays, levels_db=0):
    """Images without echo. Delays are in samples."""
    shifts = np.outer(delays, [-0.5, 0.5])[..., None] * np.fft.rfftfreq(voices.shape[1])
    gains = 10 ** (np.outer(levels_db, [-0.5, 0.5])[..., None] / 20)
    images = np.fft.irfft(np.fft.rfft(voices)[:, None] * gains * np.exp(2j * np.pi * shifts))
    return (images / images.sum(axis=0).std()).astype(np.float32)


def last(samples, guidance=Guidance(), **settings):  # noqa: B008
    *_, estimate = fit(samples / samples.std(), SeparationSettings(**settings), guidance)
    return estimate


def test_the_example_is_counted_and_separated_left_to_right(mix, images):
    result = engine.separate(mix, RATE)
    errors = np.sum((result.talkers - images) ** 2, axis=(1, 2))
    assert np.mean(10 * np.log10(np.sum(images**2, axis=(1, 2)) / errors)) > 11.5


@pytest.mark.parametrize(
    ("delays", "levels_db"),
    [([3], [0]), ([-0.7, 0.6], [0, 0]), ([-45, 30], [0, 0]), ([0, 0], [-6, 5]), ([-6, 1, 7], [-5, 0, 4])],
    ids=["one", "2 cm", "1 m", "panned", "three"],
)
def test_talkers_are_found_by_delay_and_by_level(dry, delays, levels_db):
    images = placed(dry[: len(delays), BUSY], delays, levels_db)
    estimate = last(images.sum(axis=0))
    assert_allclose([each.delay_ms * RATE / 1000 for each in estimate.directions], delays, atol=0.3)
    assert_allclose([each.level_db for each in estimate.directions], levels_db, atol=1.5)
    assert image_sdr(images, estimate.render()[: len(delays)]).mean() > (12 if len(delays) == 3 else 19)


@pytest.mark.parametrize(("length", "talkers"), [(1601, 2), (4000, 6), (4097, 1), (12345, 3)])
def test_every_estimate_sums_to_the_input(mix, length, talkers):
    samples = mix[:, BUSY][:, :length] / mix.std()
    estimates = list(fit(samples, SeparationSettings(talkers=talkers), Guidance()))
    for estimate in estimates[::3] + estimates[-1:]:
        assert_allclose(estimate.render().sum(axis=0), samples, atol=1e-4)
    assert estimates[-1].talkers == talkers
    assert np.all(np.diff([each.progress for each in estimates]) >= 0) and estimates[-1].progress == 1


@pytest.mark.parametrize(
    "settings",
    [
        {"window_ms": 8},
        {"window_ms": 512},
        {"excitations": 1, "filters": 1, "order": 0},
        {"order": 40, "iterations": 1},
    ],
)
def test_extreme_settings_give_a_finite_fit_with_the_models_asked_for(mix, settings):
    estimate, chosen = last(mix[:, 3 * RATE : 4 * RATE], talkers=2, **settings), SeparationSettings(**settings)
    assert np.isfinite(estimate.render()).all()
    assert [model.ar_coefficients.shape for model in estimate.models] == 2 * [(chosen.filters, chosen.order)]


def test_the_same_seed_gives_the_same_result(mix):
    first, second = (last(mix[:, 3 * RATE : 5 * RATE], talkers=3, seed=5).render() for _ in range(2))
    assert_array_equal(first, second)


def test_noise_goes_to_the_background(images, rng):
    speech = images[:2].sum(axis=0)
    noise = 0.2 * speech.std() * rng.standard_normal(speech.shape, np.float32)
    background = engine.separate(speech + noise, RATE, talkers=2).background
    assert np.sum((background - noise) ** 2) < 0.5 * np.sum(noise**2)


def test_markers_set_the_talkers_and_their_order(dry):
    images = placed(dry[:2, BUSY], [5, -4])
    tracks = last(images.sum(axis=0), Guidance(markers=(Direction(0.3), Direction(-0.27)))).render()
    assert np.sum((tracks[:2] - images) ** 2) < 0.01 * np.sum(images**2)


def test_a_hint_moves_its_region(mix):
    samples, inside = mix[:, BUSY], slice(round(1.3 * RATE), round(1.7 * RATE))
    box = (Box(1, 2, 0, 8000),)
    energies = np.sum(last(samples, Guidance((Hint(1, "is", box),)), talkers=3).render()[..., inside] ** 2, axis=(1, 2))
    assert energies[[0, 2]].max() < 0.01 * energies[1]


def test_a_harmonic_on_the_wrong_track_is_given_back(mix):
    samples, stft, free = mix / mix.std(), Stft(4096), Constraints()
    located, observation = finish(search(samples, 3)), Observation.of(stft.forward(samples), stft)
    *_, clustered = cluster(observation, located, free, 12)
    state = Modelled.starting(observation, clustered, SeparationSettings()).iterated(free).iterated(free)
    swap, band = np.repeat(np.arange(3)[:, None], stft.bins, axis=1), slice(100, 115)
    swap[:, band] = swap[::-1, band]
    direct, state = located.places.direct(state.model.shapes, observation), state.relabelled(swap)
    assert (
        np.mean(mended_labels(observation, state.model.shapes, direct, state.heard, None)[:, band] == swap[:, band])
        > 0.8
    )


def test_what_nobody_may_have_goes_to_the_background(dry):
    samples = placed(dry[:1, BUSY], [2])[0]
    talker, background = last(samples, Guidance((Hint(0, "not", (Box(1, 1.2, 0, 8000),)),)), talkers=1).render()
    assert_allclose(talker + background, samples, atol=1e-4)
    assert np.abs(talker[:, 17_000:18_200]).max() < 1e-3 < np.abs(background[:, 17_000:18_200]).max()
    assert np.sum(background[:, :15_000] ** 2) < 0.01 * np.sum(samples[:, :15_000] ** 2)
