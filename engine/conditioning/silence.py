"""Find digital silence, which would cost a fit time and teach it nothing."""

import numpy as np

from engine.arrays import Floats
from engine.conditioning.cells import CELL
from engine.conditioning.splice import Splice
from engine.separation.method import RATE

_QUIET = 10 ** (-70 / 20)  # of the loud passages: dither, or what a codec makes of zeros
_LOUD_CELLS = RATE // 4 // CELL  # how many it takes to make a loud passage
_GAP_CELLS = RATE // 2 // CELL  # shorter gaps stay


def sounding(samples: Floats) -> Splice:
    """The stretches of (channels, samples) that are not silent: none, or at least a second where there is one."""
    length = samples.shape[1]
    edges = np.arange(0, length, CELL)
    swing = (np.maximum.reduceat(samples, edges, axis=1) - np.minimum.reduceat(samples, edges, axis=1)).max(axis=0)
    cells = np.flatnonzero(swing > _QUIET * np.sort(swing)[-_LOUD_CELLS:][0])
    if not len(cells):
        return Splice(())
    gaps = np.flatnonzero(np.diff(cells) > _GAP_CELLS)
    starts, stops = cells[np.r_[0, gaps + 1]], cells[np.r_[gaps, -1]] + 1
    starts[0] *= starts[0] > _GAP_CELLS
    stops[-1] += _GAP_CELLS * (len(edges) - stops[-1] <= _GAP_CELLS)
    splice = Splice(tuple((int(a) * CELL, min(int(b) * CELL, length)) for a, b in zip(starts, stops, strict=True)))
    if splice.length >= RATE:
        return splice
    return Splice(((max(splice.stretches[0][0] - RATE, 0), min(splice.stretches[-1][1] + RATE, length)),))
