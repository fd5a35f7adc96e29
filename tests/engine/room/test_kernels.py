"""Each kernel against its equations, written out with ordinary complex matrices."""

import itertools

import numpy as np
import pytest
import scipy.linalg
import scipy.ndimage
from numpy.linalg import det, inv
from numpy.testing import assert_allclose

from engine.room import clusters, fullrank, powers
from engine.room.clusters import Mixture
from engine.room.fullrank import FullRank, normalised
from engine.room.seeds import onset_votes

TALKERS = 3


def trace(matrices):
    return np.trace(matrices, axis1=-2, axis2=-1).real


def outer(spectrum):
    return np.einsum("aft,bft->ftab", spectrum, spectrum.conj())


@pytest.fixture
def model(observation, covariances, rng):
    shapes = normalised(covariances(TALKERS, len(observation.power)), observation)
    levels = rng.uniform(0.05, 1, (TALKERS + 1, *observation.power.shape)).astype(np.float32)
    return FullRank(observation, shapes, levels[1:], levels[0])


def total_covariance(model, matrices):
    talkers = np.einsum("kft,kfab->ftab", model.powers, matrices(model.shapes))
    noise = np.einsum("ft,fab->ftab", model.noise, matrices(model.observation.quiet))
    return talkers + noise + fullrank.FLOOR * np.eye(2)


def test_products_are_the_whitened_outer_products(observation, matrices):
    whitening = matrices(observation.whitening)[:, None]
    expected = whitening @ outer(observation.spectrum) @ whitening / (3 * 64 / 8)
    assert_allclose(matrices(observation.products), expected, atol=1e-4)
    assert_allclose(expected.mean(axis=1), np.broadcast_to(np.eye(2), (33, 2, 2)), atol=0.01)


@pytest.mark.parametrize("hinted", [False, True])
def test_the_e_step_is_that_of_an_angular_gaussian_mixture(observation, covariances, matrices, rng, hinted):
    bins, frames = observation.power.shape
    absent = rng.random((TALKERS, bins, frames)) < 0.2 * hinted
    mixture, shapes = Mixture(observation, 4, absent if hinted else None), covariances(TALKERS, bins)
    weights = rng.dirichlet(np.ones(TALKERS), (4, frames)).transpose(2, 0, 1).astype(np.float32, order="C")
    found = mixture.assign(shapes, weights)

    B, X = matrices(shapes)[:, :, None], matrices(observation.products)
    Z = X / trace(X)[..., None, None]
    distances = trace(inv(B) @ Z)
    joint = np.repeat(weights, np.diff(mixture.edges), axis=1) / (det(B).real * distances**2)
    joint *= np.where(absent, clusters.UNLIKELY, 1)
    posterior = joint / joint.sum(axis=0)
    assert_allclose(found.posterior, posterior, atol=1e-4)
    assert found.cost == pytest.approx(-np.log(joint.sum(axis=0)).mean(), abs=1e-4)
    for band, (low, high) in enumerate(itertools.pairwise(mixture.edges)):
        assert_allclose(found.shares[:, band], posterior[:, low:high].mean(axis=1), atol=1e-4)
    expected = np.einsum("kft,ftab->kfab", posterior * np.where(absent.any(axis=0), 3, 1) / distances, Z)
    moments = matrices(found.moments)
    assert_allclose(moments / trace(moments)[..., None, None], expected / trace(expected)[..., None, None], atol=2e-3)


def test_a_sweep_is_the_majorise_minimise_step(model, matrices):
    shapes, heard, cost = model.sweep()
    S, X, R = total_covariance(model, matrices), matrices(model.observation.products), matrices(model.shapes)
    assert cost == pytest.approx(np.mean(trace(inv(S) @ X) + np.log(det(S).real)), abs=1e-4)

    inverses = np.einsum("kft,ftab->kfab", model.powers, inv(S))
    targets = R @ np.einsum("kft,ftab->kfab", model.powers, inv(S) @ X @ inv(S)) @ R
    for index in np.ndindex(R.shape[:2]):
        mean, found = inv(inverses[index]) @ scipy.linalg.sqrtm(inverses[index] @ targets[index]), matrices(shapes)
        assert_allclose(found[index] / trace(found[index]), mean / trace(mean), atol=1e-3)

    prior = model.powers[..., None, None] * R[:, :, None]
    wiener = prior @ inv(S)
    moment = wiener @ X @ wiener.conj().swapaxes(-1, -2) + fullrank.UNCERTAIN * (prior - wiener @ prior)
    assert_allclose(heard, trace(moment) / trace(R)[..., None], rtol=1e-3)


def test_sweeps_lower_the_cost_and_recover_sampled_shapes(observation, covariances, matrices, rng):
    truth, levels = covariances(2, 33), np.exp(2 * rng.standard_normal((2, 33, 2000))).astype(np.float32)
    white = rng.standard_normal((2, 33, 2, 2000, 2)).view(complex)[..., 0]
    spectrum = np.einsum("kfab,kfbt,kft->aft", np.linalg.cholesky(matrices(truth)), white, np.sqrt(12 * levels))
    observation = type(observation).of(spectrum.astype(np.complex64, order="C"), observation.stft)
    shapes, costs = normalised(covariances(2, 33), observation), []
    for _ in range(25):
        shapes, _, cost = FullRank(observation, shapes, levels, np.zeros_like(levels[0])).sweep()
        costs.append(cost)
    assert np.diff(costs).max() < 1e-4
    assert np.abs(observation.coloured(shapes) - truth).mean() < 0.02


def test_images_are_the_multichannel_wiener_filters(model, matrices):
    observation = model.observation
    wiener = model.powers[..., None, None] * matrices(model.shapes)[:, :, None] @ inv(total_covariance(model, matrices))
    recorded = matrices(observation.colouring)[:, None] @ wiener @ matrices(observation.whitening)[:, None]
    assert_allclose(model.images(), np.einsum("kftab,bft->kaft", recorded, observation.spectrum), atol=1e-4)


def test_the_blend_is_geometric(rng):
    heard, modelled = np.exp(4 * rng.standard_normal((2, TALKERS, 9, 20))).astype(np.float32)
    smooth = scipy.ndimage.correlate(heard, np.outer([1, 4, 1], [1, 4, 1])[None] / 36, mode="nearest")
    expected = smooth ** (1 - powers.MODEL_WEIGHT) * modelled**powers.MODEL_WEIGHT
    assert_allclose(powers.blended(heard, modelled), expected, rtol=1e-4)


def test_coherent_onsets_vote_for_their_direction(observation, matrices):
    X, votes = outer(observation.spectrum), matrices(onset_votes(observation.spectrum))
    power = trace(X) / 2
    for f, t in itertools.product(range(3, 31), range(3, 40)):
        onset = max(1 - power[f, t - 3 : t - 1].mean() / power[f, t], 0)
        near = X[f, t - 1 : t + 2].sum(axis=0)
        coherence = 1 - 4 * det(near).real / trace(near) ** 2
        assert_allclose(votes[f, t], onset**3 * coherence**5 * X[f, t] / power[f, t], atol=1e-3)
