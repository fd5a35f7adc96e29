"""Carry a fit on in the direction that it is taking. Multiplicative updates creep, and this makes them run."""

import numpy as np

from engine.arrays import Floats
from engine.compute.elementary import exp, f32, log
from engine.compute.jit import kernel
from engine.sourcefilter.filter_step import too_sharp
from engine.sourcefilter.model import LEAST_EXCITATION, LEAST_GAIN, SourceFilterModel

_MOST_CHANGE = 1.6  # of a parameter's logarithm


def extrapolated(
    before: SourceFilterModel, after: SourceFilterModel, momentum: float, lift: float = 0.0
) -> SourceFilterModel:
    """`after`, moved on by the share `momentum` of the step from `before`.

    What has sunk towards zero takes hundreds of updates to come back. So no pair is left below the share `lift` of its
    frame's power, and no excitation below that share of the excitations' mean.
    """
    coefficients = after.ar_coefficients + momentum * (after.ar_coefficients - before.ar_coefficients)
    coefficients = np.where(too_sharp(coefficients)[:, None], after.ar_coefficients, coefficients)
    lifts, mean = np.full(len(after.excitations), lift, np.float32), after.excitations.mean(axis=0)
    excitations = _carried_on(before.excitations, after.excitations, momentum, lifts, mean, LEAST_EXCITATION)
    powers = after.pair_means().ravel()
    gains = after.pair_gains()
    gains = _carried_on(before.pair_gains(), gains, momentum, lift / powers, powers @ gains, LEAST_GAIN)
    return SourceFilterModel(excitations, coefficients, gains.reshape(after.gains.shape))


def _carried_on(before: Floats, after: Floats, momentum: float, rows: Floats, columns: Floats, least: float) -> Floats:
    """Nothing ends below `least`, or below the outer product of `rows` and `columns`."""
    beyond = np.empty(after.shape, np.float32)
    _carry_on(
        np.ascontiguousarray(before), np.ascontiguousarray(after), f32(momentum), rows, columns, f32(least), beyond
    )
    return beyond


@kernel
def _carry_on(
    before: Floats,
    after: Floats,
    momentum: np.float32,
    rows: Floats,
    columns: Floats,
    least: np.float32,
    beyond: Floats,
) -> None:
    for i in range(len(rows)):
        row = rows[i]
        for j in range(len(columns)):
            change = min(max(log(after[i, j] / before[i, j]), f32(-_MOST_CHANGE)), f32(_MOST_CHANGE))
            beyond[i, j] = max(after[i, j] * exp(momentum * change), max(row * columns[j], least))
