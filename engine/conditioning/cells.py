"""A sound's loudness over time, in cells of 8 ms."""

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Doubles, Floats

CELL = 128  # samples at the methods' rate


def cell_powers(samples: Floats) -> Doubles:
    """The energy of (channels, samples) in each whole cell."""
    cells = samples[:, : samples.shape[1] // CELL * CELL].reshape(len(samples), -1, CELL)
    return np.einsum("cks,cks->k", cells, cells, dtype=np.float64)


def runs(flags: NDArray[np.bool_], shortest: int = 1) -> list[list[int]]:
    """The start and stop of each run of at least so many true values."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2)
    return edges[edges[:, 1] - edges[:, 0] >= shortest].tolist()
