"""All-pole filters. A filter is its coefficients a, with A(z) = 1 - a_1 / z - ... - a_P / z^P: eq. 6."""

import functools

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Doubles


@functools.lru_cache(maxsize=32)
def phasors(order: int, bins: int) -> NDArray[np.complex128]:
    """z^-p at each one-sided bin for p from 0 to `order`, shape (order + 1, bins)."""
    table = np.exp(-1j * np.outer(np.arange(order + 1), np.linspace(0, np.pi, bins)))
    table.flags.writeable = False
    return table


def inverse_responses(coefficients: Doubles, bins: int) -> NDArray[np.complex128]:
    """A at each bin, shape (filters, bins)."""
    interleaved = phasors(coefficients.shape[1], bins).view(np.float64)
    return (interleaved[0] - coefficients @ interleaved[1:]).view(np.complex128)


def power_responses(coefficients: Doubles, bins: int) -> Doubles:
    """1 / |A|^2 at each bin, shape (filters, bins)."""
    inverse = inverse_responses(coefficients, bins)
    return 1 / (inverse.real**2 + inverse.imag**2)


@functools.lru_cache(maxsize=32)
def autocorrelator(order: int, bins: int) -> Doubles:
    """The inverse DFT from a one-sided power spectrum to lags 0 to `order`, as a (bins, order + 1) matrix."""
    table = np.ascontiguousarray(phasors(order, bins).real.T) / (bins - 1)
    table[[0, -1]] /= 2
    table.flags.writeable = False
    return table


def levinson(autocorrelations: Doubles, loading: float) -> Doubles:
    """Solve eq. 29 for each row of lags by the Levinson-Durbin recursion, shape (filters, order).

    Lag 0 is raised by the share `loading`, which keeps the filter of a pure tone stable.
    """
    lags = np.ascontiguousarray(autocorrelations.T)
    coefficients = np.zeros_like(lags[1:])
    error = lags[0] * (1 + loading) + 1e-300
    for p in range(len(coefficients)):
        known = coefficients[:p]
        reflection = (lags[p + 1] - np.einsum("pj,pj->j", known, lags[p:0:-1])) / error
        known -= reflection * known[::-1]
        coefficients[p] = reflection
        error *= 1 - reflection**2
    return np.ascontiguousarray(coefficients.T)
