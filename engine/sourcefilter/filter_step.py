"""The filters' part of a multiplicative iteration: one safeguarded Gauss-Newton step."""

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Doubles, Floats
from engine.compute.jit import kernel
from engine.sourcefilter.allpole import inverse_responses, phasors

# No pole is moved beyond this radius. At 16 kHz it is a bandwidth of 25 Hz, narrower than any formant.
MAX_RADIUS = 0.995

# Damping: every bin resists change by this share of the mean, so that quiet bands are not thrown about.
_DAMPING = 0.02

# The direction leans towards smooth envelopes. Without this, filters sharpen on single harmonics until they jam at
# MAX_RADIUS. A step is still taken only if it lowers the cost itself.
_SMOOTHING = 2e-4
_GRID = 257

_STEPS = np.array([1, 0.4, 0.1, 0])


def step_filters(coefficients: Doubles, up: Floats, down: Floats) -> tuple[Doubles, Floats]:
    """Descend sum_k (up / c + down * c), where c is the factor by which a filter's power response changes.

    The pulls have shape (filters, bins). Returns the new coefficients and c.
    """
    (filters, order), bins = coefficients.shape, up.shape[1]
    stiffness = (up + down) / 2
    scale = stiffness.mean(axis=1, keepdims=True, dtype=np.float64) + 1e-30
    gradient, curvature = _bound(coefficients, up - down, stiffness + _DAMPING * scale)
    rough_gradient, rough_curvature = _roughness(coefficients)
    weight = _SMOOTHING * bins * scale
    curvature = (curvature + weight[..., None] * rough_curvature) * (1 + 1e-9 * np.eye(order))
    direction = np.linalg.solve(curvature, -(gradient + weight * rough_gradient)[..., None])[..., 0] / 2

    trials = (coefficients + _STEPS[:, None, None] * direction).reshape(-1, order)
    squares = (np.abs(inverse_responses(trials, bins)) ** 2).reshape(-1, filters, bins)
    changes = squares[-1] / squares
    costs = (up / changes + down * changes).sum(axis=2)
    costs[:-1][too_sharp(trials[:-filters]).reshape(-1, filters)] = np.inf
    best = costs.argmin(axis=0), np.arange(filters)
    return trials.reshape(-1, filters, order)[best], changes[best].astype(np.float32)


def too_sharp(coefficients: Doubles) -> NDArray[np.bool_]:
    """Whether each filter has a pole beyond MAX_RADIUS."""
    sharp = np.zeros(len(coefficients), np.bool_)
    _mark_unstable(coefficients / MAX_RADIUS ** np.arange(1, coefficients.shape[1] + 1), sharp)
    return sharp


def _bound(coefficients: Doubles, excess: Floats, stiffness: Doubles) -> tuple[Doubles, Doubles]:
    """The gradient and half the curvature. As d log c / d a_p is 2 Re(z^-p / A), both come from a few DFT terms."""
    order, bins = coefficients.shape[1], excess.shape[1]
    responses = 1 / inverse_responses(coefficients, bins)
    weighted = stiffness * responses
    spectra = np.stack([excess * responses, weighted * responses.conj(), weighted * responses])
    first, toeplitz, hankel = 2 * spectra.conj().view(np.float64) @ phasors(2 * order, bins).view(np.float64).T
    lags = np.arange(1, order + 1)
    return -first[:, lags], toeplitz[:, abs(lags - lags[:, None])] + hankel[:, lags + lags[:, None]]


def _roughness(coefficients: Doubles) -> tuple[Doubles, Doubles]:
    """The gradient and half the curvature of the summed squared steps of log 1 / |A|^2 along a grid."""
    inverse = inverse_responses(coefficients, _GRID)
    slopes = np.diff((phasors(coefficients.shape[1], _GRID)[1:] * (2 / inverse)[:, None]).real)
    steps = -np.diff(np.log(inverse.real**2 + inverse.imag**2))
    return 2 * (slopes @ steps[..., None])[..., 0], slopes @ slopes.transpose(0, 2, 1)


@kernel
def _mark_unstable(coefficients: Doubles, unstable: NDArray[np.bool_]) -> None:
    """Levinson's recursion in reverse, in place."""
    for row in range(len(unstable)):
        for p in range(coefficients.shape[1] - 1, -1, -1):
            reflection = coefficients[row, p]
            remainder = 1 - reflection * reflection
            if remainder <= 0:
                unstable[row] = True
                break
            for q in range((p + 1) // 2):
                near, far = coefficients[row, q], coefficients[row, p - 1 - q]
                coefficients[row, q] = (near + reflection * far) / remainder
                coefficients[row, p - 1 - q] = (far + reflection * near) / remainder
