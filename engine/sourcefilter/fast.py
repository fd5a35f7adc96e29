"""Method `fast`: multiplicative updates. Any number of threads may call these functions at once.

A power spectrogram is contiguous float32, shape (bins, frames), with a mean within a few powers of ten of one.
"""

from typing import Literal

import numpy as np

from engine.arrays import Floats
from engine.sourcefilter.blocks import over_blocks
from engine.sourcefilter.divergence import CRITERIA, POWER_FLOOR, pulls
from engine.sourcefilter.filter_step import step_filters
from engine.sourcefilter.model import LEAST_EXCITATION, LEAST_GAIN, SourceFilterModel
from engine.sourcefilter.prior import SparsityPrior
from engine.sourcefilter.tether import Tether
from engine.steps import Work, finish

# The prior's weight against `listening`, whose values are far smaller than Itakura-Saito's.
_LISTENING_PRIOR = 0.03


def iterate(
    model: SourceFilterModel,
    power: Floats,
    criterion: str = "itakura-saito",
    prior: SparsityPrior | None = None,
    update: Literal["all", "gains"] = "all",
) -> tuple[SourceFilterModel, float]:
    """Update the gains, then the filters and the excitations. Also returns the given model's cost per bin."""
    return finish(fast_steps(model, power, criterion, prior, update != "gains"))


def fast_steps(
    model: SourceFilterModel,
    power: Floats,
    criterion: str,
    prior: SparsityPrior | None,
    dictionaries: bool,
    tether: Tether | None = None,
    least_power: float = 0,
) -> Work[tuple[SourceFilterModel, float]]:
    """`iterate` in steps. No gain is taken below that which gives its pair `least_power`."""
    spectra, old_gains = model.pair_spectra(), model.pair_gains()
    gains = np.empty_like(old_gains, order="C")
    # The prior is on each pair's mean power, which no trade of scale between the three factors can change.
    means = spectra.mean(axis=1, keepdims=True)
    least = np.maximum(least_power / means, LEAST_GAIN)

    def visit(block: slice) -> tuple[float, Floats | None]:
        old = old_gains[:, block]
        both, cost = pulls(spectra, old, power, criterion, block.start)
        up, down = spectra @ both
        if prior:
            weights, powers = prior_weights(power[:, block], criterion), old * means
            cost += float(prior.cost(powers) @ weights)
            inverse = weights / old
            up += prior.beta / powers * inverse
            down += (prior.alpha + 1) * inverse
        up /= down
        up *= old
        new = np.maximum(up, least, out=gains[:, block])
        if not dictionaries:
            return cost, None
        both, _ = pulls(spectra, new, power, criterion, block.start, costed=False)
        pair_pulls = new @ both.transpose(0, 2, 1)
        if prior:
            pair_pulls[0] += (prior.beta / (new * means) @ weights)[:, None] / (means * model.bins)
            pair_pulls[1] += (prior.alpha + 1) * weights.sum() / (means * model.bins)
        return cost, pair_pulls

    costs, pair_pulls = zip(*(yield from over_blocks(visit, model)), strict=True)
    cost = sum(costs) / ((model.bins - 1) * model.frames)
    model = model.with_gains(gains)
    if dictionaries:
        shares = sum(pair_pulls[1:], pair_pulls[0]) * spectra
        held, strain = tether.pulls(model) if tether else (np.float32(0), 0)
        model = _update_dictionaries(model, shares.reshape(2, *model.gains.shape[:2], -1), held)
        cost += strain
    return model, cost


def prior_cost(model: SourceFilterModel, prior: SparsityPrior, weights: Floats) -> float:
    """The prior's part of the cost per bin, from the frames' `prior_weights`."""
    powers = model.pair_powers().reshape(model.pairs, -1)
    return float(prior.cost(powers) @ weights) / ((model.bins - 1) * model.frames)


def prior_weights(power: Floats, criterion: str) -> Floats:
    """The prior's weight in each frame: a half, since one side of the spectrum is half of the paper's bins.

    `listening` counts a frame by its level, so the prior does too, or it would silence the quiet frames.
    """
    if not CRITERIA[criterion]:
        return np.full(power.shape[1], 0.5, np.float32)
    return 0.5 * _LISTENING_PRIOR * (power.mean(axis=0) + POWER_FLOOR) ** CRITERIA[criterion]


def _update_dictionaries(model: SourceFilterModel, shares: Floats, held: Floats | np.float32) -> SourceFilterModel:
    """Descend sum (up / c + down * c), which lies above the cost when each pair's spectrum changes by a factor c.

    `shares` are up and down, shape (2, excitations, filters, bins). One bound serves both dictionaries in turn.
    `held` adds to them for the filters alone.
    """
    coefficients = model.ar_coefficients
    if coefficients.size:
        coefficients, change = step_filters(coefficients, *(shares.sum(axis=1) + held))
        shares[0] /= change
        shares[1] *= change
    up, down = shares.sum(axis=2) + 1e-30
    excitations = np.maximum(model.excitations * (up / down), LEAST_EXCITATION)
    return SourceFilterModel(excitations, coefficients, model.gains).normalised()
