"""The fast code against the equations as they are printed, on the full DFT and in float64."""

import numpy as np
import pytest
from scipy.linalg import toeplitz

from engine.sourcefilter import blocks
from engine.sourcefilter.allpole import levinson
from engine.sourcefilter.divergence import pulls
from engine.sourcefilter.em import em_steps
from engine.sourcefilter.fast import fast_steps, iterate, prior_cost, prior_weights
from engine.sourcefilter.filter_step import MAX_RADIUS, step_filters, too_sharp
from engine.sourcefilter.measures import energies, snr_db, sparseness
from engine.sourcefilter.model import SourceFilterModel
from engine.sourcefilter.momentum import extrapolated
from engine.sourcefilter.prior import SparsityPrior
from engine.sourcefilter.tether import Tether
from engine.steps import finish

ORDERS = {"itakura-saito": 0, "listening": 0.75}


def both_sides(values, axis):
    bins = values.shape[axis]
    return values.astype(float).take([*range(bins), *range(bins - 2, 0, -1)], axis)


def squared_a(a, K):
    """Eq. 6."""
    z = np.exp(2j * np.pi * np.arange(K) / K)
    return np.array([np.abs(1 - sum(a_p * z ** -(p + 1) for p, a_p in enumerate(row)) + 0 * z) ** 2 for row in a])


def lambdas(F, a, U):
    """Eq. 5, with the axes i, j, k, n."""
    return F[:, None, :, None] * U[:, :, None, :] / squared_a(a, F.shape[1])[None, :, :, None]


def divergence(Y2, phi, order):
    if order == 0:
        return Y2 / phi - np.log(Y2 / phi) - 1
    return (Y2**order + (order - 1) * phi**order - order * Y2 * phi ** (order - 1)) / (order * (order - 1))


def published_iteration(model, power, alpha, beta):
    F, a, U, Y2 = both_sides(model.excitations, 1), model.ar_coefficients, model.gains, both_sides(power, 0)
    (K, N), (J, P) = Y2.shape, a.shape
    lam, U = lambdas(F, a, U), U[:, :, None, :]
    phi = lam.sum(axis=(0, 1))  # eq. 10
    Psi = lam * (1 + lam * (Y2 - phi) / phi**2)  # eq. 24
    F = (Psi * squared_a(a, K)[None, :, :, None] / U).sum(axis=(1, 3)) / (N * J)  # eq. 25
    r = np.fft.ifft((Psi / (F[:, None, :, None] * U)).sum(axis=(0, 3))).real  # eq. 28
    a = np.array([np.linalg.solve(toeplitz(row[:P]), row[1 : P + 1]) for row in r])  # eq. 29
    F = F / np.sqrt((F[:, : K // 2 + 1] ** 2).sum(axis=1, keepdims=True))
    U = (beta + (Psi * squared_a(a, K)[None, :, :, None] / F[:, None, :, None]).sum(axis=2)) / (K + alpha + 1)  # eq. 26
    return F[:, : K // 2 + 1], a, U, divergence(Y2, phi, 0).mean()


@pytest.mark.parametrize("prior", [None, SparsityPrior(0, 1e-7), SparsityPrior(1, 0.3)])
def test_an_em_iteration_is_eq_24_to_29(small, prior):
    F, a, U, cost = published_iteration(*small, *((prior.alpha, prior.beta) if prior else (-1, 0)))
    model, found = finish(em_steps(*small, prior))
    np.testing.assert_allclose(model.excitations, F, rtol=1e-4)
    np.testing.assert_allclose(model.ar_coefficients, a, atol=1e-5)
    np.testing.assert_allclose(model.gains, U, rtol=1e-4)
    if prior:
        shape, gains = prior.alpha + 1, small[0].gains
        mode = prior.beta / shape
        cost += (shape * np.log(gains / mode) + prior.beta / gains - shape).sum() / (64 * 20)  # eq. 12, from its peak
    assert found == pytest.approx(cost, rel=1e-4)


def test_em_with_one_flat_filter_is_eq_30(small):
    model, power = small
    model = SourceFilterModel(model.excitations, np.zeros((1, 0)), model.gains[:, :1])
    F, U, Y2 = both_sides(model.excitations, 1)[:, :, None], model.gains, both_sides(power, 0)
    phi = (F * U).sum(axis=0)
    Psi = F * U * (1 + F * U * (Y2 - phi) / phi**2)
    F = (Psi / U).mean(axis=2, keepdims=True)
    U = (Psi / F).mean(axis=1, keepdims=True)
    np.testing.assert_allclose(finish(em_steps(model, power))[0].power(), (F * U).sum(axis=0)[:33], rtol=1e-4)


@pytest.mark.parametrize("criterion", ORDERS)
def test_a_fast_iteration_is_the_multiplicative_update(small, criterion):
    (model, power), order = small, ORDERS[criterion]
    F, a, U, Y2 = both_sides(model.excitations, 1), model.ar_coefficients, model.gains, both_sides(power, 0)
    found, cost = iterate(model, power, criterion)

    lam = lambdas(F, a, U)
    phi = lam.sum(axis=(0, 1))
    assert cost == pytest.approx(divergence(Y2, phi, order).mean(), rel=1e-4)
    U = U * (lam * Y2 * phi ** (order - 2)).sum(axis=2) / (lam * phi ** (order - 1)).sum(axis=2)
    np.testing.assert_allclose(iterate(model, power, criterion, update="gains")[0].gains, U, rtol=1e-4)

    lam = lambdas(F, a, U)
    phi = lam.sum(axis=(0, 1))
    up, down = (lam * Y2 * phi ** (order - 2)).sum(axis=3), (lam * phi ** (order - 1)).sum(axis=3)
    change = squared_a(a, 64) / squared_a(found.ar_coefficients, 64)
    assert ((up / change + down * change).sum(axis=(0, 2)) < (up + down).sum(axis=(0, 2))).all()
    F = F * (up / change).sum(axis=1) / (down * change).sum(axis=1)
    np.testing.assert_allclose(found.power(), lambdas(F, found.ar_coefficients, U).sum(axis=(0, 1))[:33], rtol=1e-4)


@pytest.mark.parametrize("criterion", ORDERS)
def test_the_pulls_differ_by_the_gradient(small, criterion):
    model, power = small
    phi, step, order = model.power().astype(float), 1e-6, ORDERS[criterion]
    gradient = (divergence(power, phi + step, order) - divergence(power, phi - step, order)) / (2 * step)
    gradient[[0, -1]] /= 2
    (up, down), _ = pulls(model.pair_spectra(), model.pair_gains(), power, criterion)
    np.testing.assert_allclose(down - up, gradient, atol=1e-4)


@pytest.mark.parametrize("criterion", ORDERS)
def test_fast_descends_with_a_prior_and_a_tether(small, criterion):
    (model, power), prior = small, SparsityPrior(3, 1e-3)
    tether, costs = Tether(model.envelopes()), []
    for _ in range(30):
        parts = iterate(model, power, criterion)[1] + prior_cost(model, prior, prior_weights(power, criterion))
        parts += tether.pulls(model)[1]
        model, cost = finish(fast_steps(model, power, criterion, prior, True, tether))
        assert cost == pytest.approx(parts, rel=1e-4)
        costs.append(cost)
    assert (np.diff(costs) < 0).all()


@pytest.mark.parametrize("step", [lambda *given: iterate(*given), lambda *given: finish(em_steps(*given))])
def test_blocks_of_frames_do_not_change_an_iteration(small, monkeypatch, step):
    whole, cost = step(*small)
    monkeypatch.setattr(blocks, "_BLOCK_FRAMES", 7)
    pieces, pieces_cost = step(*small)
    np.testing.assert_allclose(pieces.power(), whole.power(), rtol=1e-4)
    assert pieces_cost == pytest.approx(cost, rel=1e-5)


def test_filter_steps_reach_the_filter_that_the_pulls_ask_for(rng):
    wanted, a = 1 / squared_a([[1.2, -0.8]], 512)[:, :257], np.zeros((1, 2))
    for _ in range(30):
        ratio = (wanted * squared_a(a, 512)[:, :257]).astype(np.float32)
        a, _ = step_filters(a, ratio, 1 / ratio)
    np.testing.assert_allclose(a, [[1.2, -0.8]], atol=1e-3)


def test_levinson_solves_eq_29(rng):
    lags = np.fft.irfft(rng.uniform(0.1, 1, (4, 65)))[:, :13]
    wanted = [np.linalg.solve(toeplitz(row[:-1]), row[1:]) for row in lags]
    np.testing.assert_allclose(levinson(lags, 0), wanted, atol=1e-10)


def test_sharpness_is_the_largest_pole(rng):
    a = rng.normal(0, 0.3, (200, 7))
    wanted = [np.abs(np.roots([1, *-row])).max() > MAX_RADIUS for row in a]
    assert 20 < sum(wanted) < 180
    assert too_sharp(a).tolist() == wanted


def test_momentum_goes_on_in_logarithms_and_lifts_what_has_sunk(small):
    before, power = small
    after, _ = iterate(before, power)
    trial = extrapolated(before, after, 0.5)
    change = np.clip(np.log(after.gains / before.gains), -1.6, 1.6)
    np.testing.assert_allclose(trial.gains, after.gains * np.exp(0.5 * change), rtol=1e-4)

    after.gains[0, 0] = 1e-12
    powers = extrapolated(after, after, 0.5, lift=0.01).pair_powers()
    np.testing.assert_allclose(powers[0, 0], 0.01 * after.pair_powers().sum(axis=(0, 1)), rtol=1e-4)


def test_the_measures_are_the_papers(small):
    model, power = small
    Y, root = np.sqrt(both_sides(power, 0)), np.sqrt(both_sides(model.power(), 0))
    eq_31 = 10 * np.log10((Y**2).sum() / ((Y - root) ** 2).sum())
    assert snr_db(*energies(power, model.power())) == pytest.approx(eq_31, abs=1e-4)
    U, even = model.pair_gains(), 6**0.5
    np.testing.assert_allclose(
        sparseness(U), (U.sum(axis=0) / (U**2).sum(axis=0) ** 0.5 - even) / (1 - even), atol=1e-5
    )
    np.testing.assert_allclose(sparseness(np.array([[1, 2], [0, 2], [0, 2]], np.float32)), [1, 0], atol=1e-6)
