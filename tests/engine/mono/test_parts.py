"""The factorization and the network against literal versions of themselves."""

import itertools

import numpy as np
import pytest

from engine.mono import refine
from engine.mono.bands import BANDS, banded, summed, unbanded
from engine.mono.dictionary import STFT, Dictionary, dictionary_steps
from engine.mono.explain import explain, explained
from engine.mono.factorization import pulls, unit_norm, updated_gains, updated_spectra
from engine.mono.features import FEATURES, Mixture, Side, band_magnitudes, features
from engine.mono.network import DILATIONS, PATCH, REGIONS, trained_network
from engine.mono.sources import Source
from engine.mono.teaching import taught_by_masks
from engine.steps import finish


def random_source(rng, sparsity):
    spectra = unit_norm(rng.gamma(0.2, size=(60, 4)).astype(np.float32))
    return Source(spectra, spectra[:, 0], sparsity, 0)


def test_explaining_equals_the_multiplicative_updates_and_lowers_the_cost(rng):
    sources, heard = [random_source(rng, 3), random_source(rng, 1)], rng.exponential(size=(60, 200)).astype(np.float32)
    spectra, penalty = np.hstack([source.spectra for source in sources]).astype(float), np.repeat([3, 1], 4)[:, None]
    gains = np.repeat([heard.sum(axis=0) / 2 / source.spectra.sum() for source in sources], 4, axis=0)
    costs = []
    for parts, cost in itertools.islice(explain(heard, sources), 5):
        gains = gains * (spectra.T @ (heard / (spectra @ gains))) / (spectra.T @ np.ones_like(heard) + penalty)
        model = spectra @ gains
        np.testing.assert_allclose(parts, [spectra[:, :4] @ gains[:4], spectra[:, 4:] @ gains[4:]], rtol=1e-4)
        divergence = (heard * np.log(heard / model) - heard + model).sum()
        assert cost * heard.size == pytest.approx(divergence + (penalty * gains).sum(), rel=1e-4)
        costs.append(cost)
    assert costs == sorted(costs, reverse=True)


def test_sampled_sources_are_recovered(rng):
    sources = [random_source(rng, 0), random_source(rng, 0)]
    parts = np.array([source.spectra @ rng.exponential(size=(4, 30)) for source in sources], np.float32)
    np.testing.assert_allclose(explained(parts.sum(axis=0), sources, 300), parts, atol=0.01)


def test_thinning_keeps_the_pairs_in_use(rng):
    sources = [Source(unit_norm(rng.gamma(0.2, size=(200, 600)).astype(np.float32)), None, 0, 0) for _ in range(2)]
    parts = np.array([source.spectra[:, rng.integers(600, size=40)] for source in sources])
    np.testing.assert_allclose(explained(parts.sum(axis=0), sources, 60), parts, atol=0.02)


def test_a_first_separation_teaches_each_source_its_own_frames(rng):
    sources = [random_source(rng, 0), random_source(rng, 0)]
    first = np.broadcast_to(np.arange(200) < 100, (60, 200))
    heard = np.where(first, sources[0].spectra[:, :1], sources[1].spectra[:, :1])
    masks = np.array([first, ~first], np.float32)
    for source in taught_by_masks(sources, heard, masks * heard, masks):
        assert source.spectra.shape[1] > 20
        np.testing.assert_allclose(source.spectra[:, 4:].T @ source.spectra[:, 0], 1, atol=1e-4)
    undecided = taught_by_masks(sources, heard, masks * heard, np.full_like(masks, 0.5))
    assert [source.spectra.shape[1] for source in undecided] == [4, 4]


def test_sampled_spectra_are_recovered(rng):
    truth = random_source(rng, 0).spectra
    heard = (truth @ rng.gamma(0.3, size=(4, 300)) + 1e-6).astype(np.float32)
    spectra, gains = unit_norm(rng.uniform(0.5, 1, truth.shape).astype(np.float32)), np.ones((4, 300), np.float32)
    for _ in range(200):
        gains = updated_gains(spectra, gains, heard, np.float32(0.1))
        spectra = updated_spectra(spectra, pulls(spectra, gains, heard) @ gains.T, gains.sum(axis=1))
    assert (truth.T @ spectra).max(axis=1).min() > 0.99


def test_a_vowel_is_learned_as_its_pitch_through_its_filter():
    harmonics = np.arange(1, 32)[:, None] * 2 * np.pi * 250 / 16_000
    formant = 0.95 * np.exp(2j * np.pi * 1000 / 16_000)
    weights = 1 / np.abs((1 - formant * np.exp(-1j * harmonics)) * (1 - formant.conjugate() * np.exp(-1j * harmonics)))
    vowel = (weights * np.cos(harmonics * np.arange(8000))).sum(axis=0)
    learned = finish(dictionary_steps((vowel / vowel.std()).astype(np.float32), 0, most_pairs=1))
    flat = Dictionary(np.ones_like(learned.excitations), learned.ar_coefficients, learned.gains)
    assert flat.spectra().argmax() == pytest.approx(64, abs=3)
    higher = learned.spectra(pitch=1.25)[:, 0]
    assert higher[20::20][:8].min() > higher[10::20][:8].max()
    assert higher.argmax() == 60  # the harmonic that is now nearest to the formant


def test_bands_cover_every_bin_once():
    owners = unbanded(np.arange(BANDS, dtype=np.float32)[:, None]).astype(int)[:, 0]
    values = np.arange(STFT.bins, dtype=np.float32)
    np.testing.assert_allclose(summed(values[:, None])[:, 0], np.bincount(owners, values))
    assert np.square(banded(np.ones((STFT.bins, 1), np.float32))).sum() == pytest.approx(STFT.bins)


def test_the_phase_features_tell_a_knocks_time_and_a_tones_frequency():
    def angles(samples, feature):
        spectrum = STFT.forward(samples[None].astype(np.float32))
        magnitudes = band_magnitudes(spectrum, BANDS)
        side = Side(magnitudes, magnitudes[:, :1], 0, False)
        told = features(Mixture.of(spectrum, magnitudes), side, side)
        return np.arctan2(told[8, :, feature + 1], told[8, :, feature])

    np.testing.assert_allclose(angles(np.eye(1, 4096, 8 * 256 + 128)[0], 6), -2 * np.pi * 128 / 1024, atol=1e-3)
    assert angles(np.sin(2 * np.pi * 41.3 / 1024 * np.arange(4096)), 8)[41] == pytest.approx(0.3 * np.pi / 2, abs=1e-3)


def test_the_network_equals_its_literal_form(rng):
    net, told = trained_network(), rng.normal(0, 0.5, (10, BANDS, FEATURES)).astype(np.float32)
    state = told.astype(float).reshape(10, BANDS // PATCH, -1) @ net.inlet + net.places
    for depth, step in enumerate(DILATIONS):
        for frame in state if depth % 2 else ():
            means = np.concatenate([region.mean(axis=0) for region in np.split(frame, REGIONS)])
            overview = np.maximum(means @ net.gather[depth // 2], 0) @ net.scatter[depth // 2]
            frame += np.repeat(np.split(overview, REGIONS), len(frame) // REGIONS, axis=0)
        padded = np.pad(state, ((step, step), (1, 1), (0, 0)))
        for frame, place in np.ndindex(state.shape[:2]):
            around = padded[frame : frame + 2 * step + 1 : step, place : place + 3].ravel()
            state[frame, place] += np.maximum(around @ np.vstack(net.layers[depth]) + net.biases[depth], 0)
    literal = (state @ net.outlet).reshape(10, BANDS) + 2 * (told[..., 1] - told[..., 2])
    np.testing.assert_allclose(net.log_odds(told), literal, atol=1e-3)


def test_the_network_leaves_no_seams(dry, rng, monkeypatch):
    spectrum = STFT.forward(dry[:1, 40_000:80_000])
    mixture, sources = Mixture.of(spectrum, band_magnitudes(spectrum, BANDS)), [Source.anybody(BANDS)] * 2
    parts = mixture.magnitudes * rng.random((2, *mixture.magnitudes.shape), np.float32)
    *_, whole = refine.refined_masks(mixture, sources, parts)
    monkeypatch.setattr(refine, "_FRAMES_AT_ONCE", 64)
    *_, pieced = refine.refined_masks(mixture, sources, parts)
    np.testing.assert_allclose(pieced, whole, atol=1e-4)
