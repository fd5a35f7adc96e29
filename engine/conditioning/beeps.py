"""Find where a recorder's beep or a line-up tone is all there is to hear."""

import numpy as np

from engine.arrays import Floats
from engine.separation.method import RATE

_CELL = 128
_SHORTEST = 20  # cells
_LEVEL = 0.08  # how much the power may change from one cell to the next
_LOWEST = 350  # hertz: below lie hum, and voices that are nearly one sine wave
_PURE = 0.99  # the share of the power in the tone


def find_beeps(samples: Floats) -> list[slice]:
    """The stretches of (channels, samples), at the methods' rate, that hold one steady tone and nothing else."""
    cells = samples[:, : samples.shape[1] // _CELL * _CELL].reshape(len(samples), -1, _CELL)
    power = np.einsum("cks,cks->k", cells, cells, dtype=np.float64)
    level = np.abs(np.diff(power)) < _LEVEL * power[1:]
    runs = np.flatnonzero(np.diff(level, prepend=False, append=False)).reshape(-1, 2)
    return [
        slice(max(first - 1, 0) * _CELL, (last + 2) * _CELL)
        for first, last in runs[runs[:, 1] - runs[:, 0] >= _SHORTEST].tolist()
        if _is_pure(samples[:, (first + 1) * _CELL : last * _CELL])
    ]


def _is_pure(samples: Floats) -> bool:
    length = samples.shape[1]
    power = (np.abs(np.fft.rfft(samples * np.hanning(length))) ** 2).sum(axis=0)
    peak = int(power.argmax())
    return peak * RATE > _LOWEST * length and bool(power[peak - 2 : peak + 3].sum() > _PURE * power.sum())
