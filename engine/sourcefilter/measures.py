"""The paper's two measures of a fit."""

import math

import numpy as np

from engine.arrays import Floats


def energies(observed: Floats, modelled: Floats) -> tuple[float, float]:
    """The numerator and the denominator of eq. 31, from two powers of shape (bins, frames)."""

    def over_both_sides(values: Floats) -> float:
        rows = values.sum(axis=1, dtype=np.float64)
        return float(2 * rows.sum() - rows[0] - rows[-1])

    return over_both_sides(observed), over_both_sides((np.sqrt(observed) - np.sqrt(modelled)) ** 2)


def snr_db(signal: float, error: float) -> float:
    """Eq. 31 from its `energies`."""
    return 10 * math.log10((signal + 1e-30) / (error + 1e-30))


def sparseness(gains: Floats) -> Floats:
    """The paper's score with d = 1 of each frame of (pairs, frames): 1 if one pair sounds, 0 if all do alike."""
    if len(gains) == 1:
        return np.ones(gains.shape[1], np.float32)
    scaled = gains / gains.max(axis=0)
    root = math.sqrt(len(gains))
    return np.clip((root - scaled.sum(axis=0) / np.sqrt((scaled**2).sum(axis=0))) / (root - 1), 0, 1)
