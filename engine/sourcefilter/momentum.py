"""Carry a fit on in the direction that it is taking. Multiplicative updates creep, and this makes them run."""

import numpy as np

from engine.arrays import Floats
from engine.compute.elementary import exp, f32, log
from engine.compute.jit import kernel
from engine.sourcefilter.filter_step import too_sharp
from engine.sourcefilter.model import LEAST_EXCITATION, LEAST_GAIN, SourceFilterModel

_MOST_CHANGE = 1.6  # of a parameter's logarithm


def extrapolated(before: SourceFilterModel, after: SourceFilterModel, momentum: float) -> SourceFilterModel:
    """`after`, moved on by the share `momentum` of the step from `before`."""
    coefficients = after.ar_coefficients + momentum * (after.ar_coefficients - before.ar_coefficients)
    coefficients = np.where(too_sharp(coefficients)[:, None], after.ar_coefficients, coefficients)
    excitations, gains = np.empty_like(after.excitations, order="C"), np.empty_like(after.gains, order="C")
    _carry_on(before.excitations.ravel(), after.excitations.ravel(), momentum, LEAST_EXCITATION, excitations.ravel())
    _carry_on(before.gains.ravel(), after.gains.ravel(), momentum, LEAST_GAIN, gains.ravel())
    return SourceFilterModel(excitations, coefficients, gains)


@kernel
def _carry_on(before: Floats, after: Floats, momentum: float, least: float, beyond: Floats) -> None:
    for index in range(len(beyond)):
        change = min(max(log(after[index] / before[index]), f32(-_MOST_CHANGE)), f32(_MOST_CHANGE))
        beyond[index] = max(after[index] * exp(f32(momentum) * change), f32(least))
