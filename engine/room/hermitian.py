"""2 x 2 Hermitian matrices as four real numbers on the first axis (their Stokes parameters).

(a0, a1, a2, a3) stands for [[a0 - a1, a2 - j a3], [a2 + j a3, a0 + a1]]. For a covariance, a0 is the channels' mean
power, a1 tells how much louder the second is, and a2 + j a3 how far its phase leads.
"""

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Doubles


def dot(a: Doubles, b: Doubles) -> Doubles:
    """Half the trace of AB."""
    return np.einsum("i...,i...->...", a, b)


def adjugate(a: Doubles) -> Doubles:
    """The inverse times the determinant."""
    flipped = -a
    flipped[0] = a[0]
    return flipped


def determinant(a: Doubles) -> Doubles:
    """That of a covariance, kept above zero against rounding."""
    square = a[0] * a[0]
    return np.maximum(2 * square - dot(a, a), 1e-12 * square + 1e-200)


def sandwich(a: Doubles, x: Doubles) -> Doubles:
    """AXA."""
    return 2 * dot(a, x) * a - determinant(a) * adjugate(x)


def root(a: Doubles) -> Doubles:
    """The positive definite square root."""
    shifted = a.copy()
    shifted[0] += np.sqrt(determinant(a))
    return shifted / np.sqrt(2 * shifted[0])


def midpoint(a: Doubles, b: Doubles) -> Doubles:
    """The matrix geometric mean, up to a factor."""
    return a / np.sqrt(determinant(a)) + b / np.sqrt(determinant(b))


def loaded(a: Doubles, loading: float) -> Doubles:
    """Scaled to a mean power of one, of which the share `loading` is made uncorrelated."""
    unit = a * ((1 - loading) / np.maximum(a[0], np.sqrt(dot(a[1:], a[1:])) + 1e-100))
    unit[0] = 1
    return unit


def turned(a: Doubles, phasors: NDArray[np.complex128]) -> Doubles:
    """With the second channel multiplied by `phasors`, which have modulus one."""
    cross = (a[2] + 1j * a[3]) * phasors
    return np.array([a[0], a[1], cross.real, cross.imag])


def as_matrices(a: Doubles) -> NDArray[np.complex128]:
    """Shape (2, 2, ...)."""
    cross = a[2] + 1j * a[3]
    return np.array([[a[0] - a[1], cross.conj()], [cross, a[0] + a[1]]])
