"""The kernels against the paper's equations, written out literally."""

import itertools
from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import brentq
from scipy.special import logsumexp
from scipy.stats import norm

from engine.steps import finish
from engine.svf.location import Location, expect, maximise
from engine.svf.naive import envelope_step
from engine.svf.observation import Observation
from engine.svf.prior import SpectralPrior, general_prior, prior_steps
from engine.svf.spectral import SpectralModel

WRAPS = np.arange(-8, 9)


@pytest.fixture(scope="module")
def observation(mix):
    samples = mix[:, 64_000:65_000]
    return Observation.of(samples / samples.std(), 8)


def literal_posterior(observation, location, log_spectral):
    """Eq. 11 and 15: g and the unwrapped phases, as (m, k, f, n), and the log-likelihood, without the edge bins."""
    w = observation.frequencies[1:-1, None].astype(float)
    u = observation.phases[1:-1] + 2 * np.pi * WRAPS[:, None, None]
    joint = np.array(
        [
            spectral[1:-1] + norm.logpdf(u, w * mu, np.sqrt(variance)) + np.log(weight)
            for spectral, mu, variance, weight in zip(log_spectral, *vars(location).values(), strict=True)
        ]
    )
    total = logsumexp(joint, axis=(0, 1))
    return np.exp(joint - total), u, w, total.sum()


def literal_shares(prior, rho):
    """Eq. 16: z, as (i, n)."""
    scores = norm.logpdf(rho, prior.means[..., None], np.sqrt(prior.variances[..., None].astype(float))).sum(axis=1)
    scores += np.log(prior.weights)[:, None]
    return np.exp(scores - logsumexp(scores, axis=0))


@pytest.mark.parametrize("variances", [(0.02, 0.3, 0.1), (2.5, 1.0, 0.5)])
def test_a_locational_step_equals_the_equations(observation, rng, variances):
    location = Location(np.array([-7.3, 0.4, 9.1]), np.array(variances), np.array([0.5, 0.2, 0.3]))
    evidence = -rng.exponential(size=(3, *observation.power.shape)).astype(np.float32)
    observation = replace(observation, heard=np.pad(np.ones_like(observation.heard[2:]), ((1, 1), (0, 0))))
    found = expect(observation, location, evidence)
    after = maximise(found.moments, location)

    g, u, w, likelihood = literal_posterior(observation, location, evidence)
    mass = g.sum(axis=(1, 2, 3))
    mu = (g * w * u).sum(axis=(1, 2, 3)) / (g * w**2).sum(axis=(1, 2, 3))
    variance = (g * (u - w * mu[:, None, None, None]) ** 2).sum(axis=(1, 2, 3)) / mass
    np.testing.assert_allclose(found.masks[:, 1:-1], g.sum(axis=1), atol=1e-3)  # eq. 14
    np.testing.assert_allclose(after.delays, mu, atol=1e-3)
    np.testing.assert_allclose(after.variances, variance, rtol=5e-3)
    np.testing.assert_allclose(after.weights, mass / mass.sum(), rtol=1e-3)  # eq. 18
    assert -found.cost == pytest.approx(likelihood + logsumexp(evidence[:, [0, -1]], axis=0).sum(), rel=1e-3)


def test_a_spectral_step_equals_the_equations(observation, rng):
    masks = rng.dirichlet([0.3, 0.3], observation.power.shape).transpose(2, 0, 1).astype(np.float32, order="C")
    model = SpectralModel(observation, masks, ())
    rho = model.log_variances.astype(float)
    power = observation.power[: rho.shape[1]].astype(float)
    evidence, _ = model.step(masks)

    for m, prior in enumerate(model.priors):
        z = literal_shares(prior, rho[m])
        precision, pull = (1 / prior.variances).T @ z, (prior.means / prior.variances).T @ z
        for f, n in np.ndindex(power.shape):
            terms = masks[m, f, n] * power[f, n], precision[f, n], pull[f, n]
            rho[m, f, n] = brentq(lambda r, a, b, c: a / np.exp(r) - r * b + c - 1, -60, 60, terms)  # eq. 17
    np.testing.assert_allclose(model.log_variances, rho, atol=2e-3)

    at_zero = -np.log(np.pi) - rho
    spectral = [at_zero[m] - power / np.exp(rho[m]) + at_zero[1 - m] for m in range(2)]  # eq. 6 and 7
    np.testing.assert_allclose(evidence[:, : len(power)], spectral - at_zero.sum(axis=0), rtol=3e-3, atol=1e-6)


def test_the_priors_posterior_equals_eq_16(rng):
    prior = general_prior().on(65, 65)
    rho = (prior.means[rng.integers(64, size=20)].T + rng.standard_normal((65, 20))).astype(np.float32)
    np.testing.assert_allclose(prior.posterior(rho)[0], literal_shares(prior, rho), atol=2e-3)


def test_the_naive_envelope_is_the_likeliest_under_eq_8(rng):
    masks = rng.dirichlet([2, 2], (40, 3)).transpose(2, 0, 1).astype(np.float32)
    power, squares = rng.exponential(size=(40, 3)), np.linspace(0.25, 1, 3001)[:, None, None, None]
    variances = power * squares
    best = squares[(-masks * power / variances - np.log(variances)).sum(axis=2).argmax(axis=0), 0, 0, 0]
    np.testing.assert_allclose(envelope_step(masks)[0], -power / (power * best[:, None]), rtol=1e-3)


def test_sampled_locations_are_recovered(observation, rng):
    truth = Location(np.array([-8.2, 1.5, 6.6]), np.array([0.1, 0.4, 0.2]), np.array([0.5, 0.3, 0.2]))
    who = rng.choice(3, (observation.stft.bins, 400), p=truth.weights)
    unwrapped = rng.normal(observation.frequencies[:, None] * truth.delays[who], np.sqrt(truth.variances[who]))
    phases = np.angle(np.exp(1j * unwrapped)).astype(np.float32)
    sampled = replace(observation, phases=phases, heard=np.ones_like(phases))
    location, costs = Location(truth.delays + np.array([0.3, -0.3, 0.2]), np.ones(3), np.ones(3) / 3), []
    for _ in range(60):
        found = expect(sampled, location, np.zeros((3, *phases.shape), np.float32))
        location = maximise(found.moments, location)
        costs.append(found.cost)
    np.testing.assert_allclose(location.delays, truth.delays, atol=0.02)
    np.testing.assert_allclose(location.variances, truth.variances, rtol=0.1)
    np.testing.assert_allclose(location.weights, truth.weights, atol=0.02)
    assert all(later <= earlier * (1 + 1e-5) for earlier, later in itertools.pairwise(costs))


def test_a_sampled_prior_is_recovered(rng):
    truth = SpectralPrior(np.array([0.3, 0.7]), rng.normal(0, 2, (2, 30)), rng.uniform(0.5, 3, (2, 30)))
    which = rng.choice(2, 4000, p=truth.weights)
    frames = rng.normal(truth.means[which], np.sqrt(truth.variances[which])).T.astype(np.float32)
    prior = finish(prior_steps(frames, 2, seed=0))
    order = np.argsort(prior.weights)
    np.testing.assert_allclose(prior.weights[order], truth.weights, atol=0.03)
    np.testing.assert_allclose(prior.means[order], truth.means, atol=0.2)
    np.testing.assert_allclose(prior.variances[order], truth.variances, rtol=0.2)
