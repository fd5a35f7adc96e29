"""The filters' part of a multiplicative iteration: one safeguarded Gauss-Newton step."""

import numpy as np

from engine.arrays import Doubles, Floats
from engine.compute.jit import kernel
from engine.sourcefilter.allpole import inverse_responses, phasors

# No pole is moved beyond this radius. At 16 kHz it is a bandwidth of 25 Hz, narrower than any formant.
MAX_RADIUS = 0.995

# Damping: every bin resists change by this share of the mean, so that quiet bands are not thrown about.
_DAMPING = 0.02
_STEPS = np.array([1, 0.4, 0.1, 0])


def step_filters(coefficients: Doubles, up: Floats, down: Floats) -> tuple[Doubles, Floats]:
    """Descend sum_k (up / c + down * c), where c is the factor by which a filter's power response changes.

    The pulls have shape (filters, bins). Returns the new coefficients and c.
    """
    (filters, order), bins = coefficients.shape, up.shape[1]
    delays = phasors(order, bins)[1:]
    slopes = (delays * (2 / inverse_responses(coefficients, bins))[:, None]).real  # d log c / d a
    stiffness = (up + down) / 2
    stiffness += _DAMPING * stiffness.mean(axis=1, keepdims=True) + 1e-30
    curvature = (slopes * stiffness[:, None]) @ slopes.transpose(0, 2, 1)
    curvature *= 1 + 1e-9 * np.eye(order)
    direction = np.linalg.solve(curvature, slopes @ (up - down)[..., None].astype(np.float64))[..., 0] / 2

    trials = (coefficients + _STEPS[:, None, None] * direction).reshape(-1, order)
    squares = (np.abs(inverse_responses(trials, bins)) ** 2).reshape(-1, filters, bins)
    changes = squares[-1] / squares
    costs = (up / changes + down * changes).sum(axis=2)
    _rule_out_sharp(trials, costs.reshape(-1)[:-filters])
    best = costs.argmin(axis=0), np.arange(filters)
    return trials.reshape(-1, filters, order)[best], changes[best].astype(np.float32)


@kernel
def _rule_out_sharp(trials: Doubles, costs: Doubles) -> None:
    """Give a prohibitive cost to each filter with a pole beyond MAX_RADIUS, by Levinson's recursion in reverse."""
    order = trials.shape[1]
    scaled = np.empty(order)
    for trial in range(len(costs)):
        scale = 1.0
        for p in range(order):
            scale /= MAX_RADIUS
            scaled[p] = trials[trial, p] * scale
        for p in range(order - 1, -1, -1):
            reflection = scaled[p]
            remainder = 1 - reflection * reflection
            if remainder <= 0:
                costs[trial] = 1e300
                break
            for q in range((p + 1) // 2):
                near, far = scaled[q], scaled[p - 1 - q]
                scaled[q] = (near + reflection * far) / remainder
                scaled[p - 1 - q] = (far + reflection * near) / remainder
