"""Sparse non-negative factorization: magnitudes (bins, frames) as spectra (bins, pairs) times gains (pairs, frames).

The cost is the Kullback-Leibler divergence plus a multiple of the gains' sum, for spectra of unit norm.
"""

import numpy as np

from engine.arrays import Floats

SPARSITY = np.float32(5)
FLOOR = np.float32(1e-5)  # added to magnitudes, whose mean power is one
TINY = np.float32(1e-10)  # nothing falls below it, since subnormal numbers are slow


def unit_norm(spectra: Floats) -> Floats:
    """The same spectra, each scaled to a Euclidean norm of one."""
    return np.maximum(spectra / np.sqrt(np.einsum("bp,bp->p", spectra, spectra)), TINY)


def pulls(spectra: Floats, gains: Floats, magnitudes: Floats) -> Floats:
    """The magnitudes over the model's."""
    model = spectra @ gains
    return np.divide(magnitudes, model, out=model)


def updated_gains(spectra: Floats, gains: Floats, magnitudes: Floats, sparsity: Floats | np.float32) -> Floats:
    """One multiplicative step. `sparsity` is one number, or one for each pair."""
    updated = (spectra / (spectra.sum(axis=0) + sparsity)).T @ pulls(spectra, gains, magnitudes)
    updated *= gains
    return np.maximum(updated, TINY, out=updated)


def updated_spectra(spectra: Floats, wanted: Floats, totals: Floats) -> Floats:
    """One multiplicative step along the unit sphere, from `pulls @ gains.T` and each pair's sum of gains."""
    up = wanted + spectra * (spectra.sum(axis=0) * totals)
    return unit_norm(spectra * up / (totals + spectra * np.einsum("bp,bp->p", spectra, wanted)))
