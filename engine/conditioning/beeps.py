"""Find where a recorder's beep or a line-up tone is all there is to hear."""

import numpy as np

from engine.arrays import Floats
from engine.conditioning.cells import CELL, cell_powers, runs
from engine.separation.method import RATE

_SHORTEST = 20  # cells
_LEVEL = 0.08  # how much the power may change from one cell to the next
_LOWEST = 350  # hertz: below lie hum, and voices that are nearly one sine wave
_PURE = 0.99  # the share of the power in the tone


def find_beeps(samples: Floats) -> list[slice]:
    """The stretches of (channels, samples), at the methods' rate, that hold one steady tone and nothing else."""
    power = cell_powers(samples)
    return [
        slice(max(first - 1, 0) * CELL, (last + 2) * CELL)
        for first, last in runs(np.abs(np.diff(power)) < _LEVEL * power[1:], _SHORTEST)
        if _is_pure(samples[:, (first + 1) * CELL : last * CELL])
    ]


def _is_pure(samples: Floats) -> bool:
    length = samples.shape[1]
    power = (np.abs(np.fft.rfft(samples * np.hanning(length))) ** 2).sum(axis=0)
    peak = int(power.argmax())
    return peak * RATE > _LOWEST * length and bool(power[peak - 2 : peak + 3].sum() > _PURE * power.sum())
