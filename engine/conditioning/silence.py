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
    quiet = _QUIET * np.sort(swing)[-_LOUD_CELLS:][0]
    cells = np.flatnonzero(swing > quiet)
    if not len(cells):
        return Splice(())
    gaps = np.flatnonzero(np.diff(cells) > _GAP_CELLS)
    starts, stops = CELL * cells[np.r_[0, gaps + 1]], CELL * (cells[np.r_[gaps, -1]] + 1)

    def still(cell: Floats) -> int:
        """How many samples after the first are as silent as it is. Cut there, sound that was parted joins up again."""
        return int((np.abs(cell[:, 1:] - cell[:, :1]).max(axis=0) > quiet / 2).argmax())

    gap = _GAP_CELLS * CELL
    splice = Splice(
        tuple(
            (
                a + still(samples[:, a - 1 : a + CELL]) if a > gap else 0,
                b - still(samples[:, b - CELL : b + 1][:, ::-1]) if length - b > gap else length,
            )
            for a, b in zip(starts.tolist(), stops.tolist(), strict=True)
        )
    )
    if splice.length >= RATE:
        return splice
    return Splice(((max(splice.stretches[0][0] - RATE, 0), min(splice.stretches[-1][1] + RATE, length)),))
