"""Method `em`: the published algorithm, eq. 24 to 29, without ever building Psi.

With W the pairs' spectra and D = (|Y|^2 - phi) / phi^2, eq. 24 is Psi = W U (1 + W U D), so its sums over frames and
over bins are matrix products with D. Sums over the paper's K bins are twice those over one side.
"""

import numpy as np

from engine.arrays import Doubles, Floats
from engine.sourcefilter.allpole import autocorrelator, levinson, power_responses
from engine.sourcefilter.blocks import over_blocks
from engine.sourcefilter.divergence import pulls
from engine.sourcefilter.filter_step import too_sharp
from engine.sourcefilter.model import LEAST_EXCITATION, LEAST_GAIN, SourceFilterModel
from engine.sourcefilter.prior import SparsityPrior
from engine.steps import Work

_LOADING = 1e-7
_LEAST_SHARE = 1e-5  # sums of Psi are differences, which rounding must not take below zero


def em_steps(
    model: SourceFilterModel, power: Floats, prior: SparsityPrior | None = None, dictionaries: bool = True
) -> Work[tuple[SourceFilterModel, float]]:
    """One iteration: the excitations, the filters, then the gains. Also returns the given model's cost per bin."""
    spectra, old_gains = model.pair_spectra(), model.pair_gains()
    errors = np.empty_like(power)  # D, halved at DC and Nyquist
    halves = np.ones(model.bins, np.float32)
    halves[[0, -1]] = 0.5

    def expect(block: slice) -> tuple[float, Floats]:
        (up, down), cost = pulls(spectra, old_gains[:, block], power, "itakura-saito", block.start)
        np.subtract(up, down, out=errors[:, block])
        if prior:
            cost += float(prior.cost(old_gains[:, block]).sum()) / 2
        return cost, old_gains[:, block] @ errors[:, block].T

    costs, products = zip(*(yield from over_blocks(expect, model)), strict=True)
    if dictionaries:
        means = spectra * np.maximum(1 + spectra * sum(products) / (halves * model.frames), _LEAST_SHARE)
        model = _maximise_dictionaries(model, means.reshape(*model.gains.shape[:2], -1), prior)

    ratios = spectra / model.pair_spectra()
    constant, slopes = (ratios @ halves)[:, None], ratios * spectra
    alpha, beta = (prior.alpha, prior.beta) if prior else (-1, 0)
    gains = np.empty_like(old_gains, order="C")

    def maximise(block: slice) -> None:
        """Eq. 26."""
        old = old_gains[:, block]
        sums = 2 * old * np.maximum(constant + old * (slopes @ errors[:, block]), _LEAST_SHARE * constant)
        np.maximum((beta + sums) / (2 * (model.bins - 1) + alpha + 1), LEAST_GAIN, out=gains[:, block])

    yield from over_blocks(maximise, model)
    return model.with_gains(gains), sum(costs) / ((model.bins - 1) * model.frames)


def _maximise_dictionaries(model: SourceFilterModel, means: Floats, prior: SparsityPrior | None) -> SourceFilterModel:
    """Eq. 25, 28 and 29 from the mean over frames of Psi / U, shape (excitations, filters, bins).

    The unit norm comes last, right before the gains are solved afresh, where it cannot lower the likelihood.
    """
    if prior and prior.alpha > 1:
        means = _held_down(model, means, prior)
    excitations = (means / model.envelopes()).mean(axis=1)
    coefficients = _maximise_filters(model.ar_coefficients, (means / excitations[:, None]).mean(axis=0))
    excitations /= np.linalg.norm(excitations, axis=1, keepdims=True)
    return SourceFilterModel(np.maximum(excitations, LEAST_EXCITATION), coefficients, model.gains)


def _held_down(model: SourceFilterModel, means: Floats, prior: SparsityPrior) -> Floats:
    """Eq. 12 sees only the gains, so under a strong prior spectra grow towering peaks, which let the gains be small.

    As far as alpha exceeds 1, the prior is therefore taken to be on each pair's power. This is its pull on the spectra.
    """
    spectra = model.pair_spectra().reshape(means.shape)
    awake = np.maximum(1 - prior.beta / (prior.alpha + 1) / model.gains, 0).mean(axis=2, keepdims=True)
    pull = (prior.alpha - 1) / 2 * awake / spectra.sum(axis=2, keepdims=True)
    return means / (0.5 + np.sqrt(0.25 + pull * means))


def _maximise_filters(old: Doubles, envelopes: Floats) -> Doubles:
    """Eq. 28 and 29 for the mean envelopes, shape (filters, bins).

    Eq. 23 takes the sum of log |A| over the bins for zero, which fails once a pole is sharper than a bin: the pole
    then runs into the unit circle. So a filter is kept as it is where the full Q would fall.
    """
    bins = envelopes.shape[1]
    to_lags = autocorrelator(old.shape[1], bins)
    new = levinson(envelopes @ to_lags, _LOADING)

    def cost(coefficients: Doubles) -> Doubles:
        responses = power_responses(coefficients, bins)
        return (np.log(responses) + envelopes / responses) @ to_lags[:, 0]

    return np.where(((cost(new) > cost(old)) | too_sharp(new))[:, None], old, new)
