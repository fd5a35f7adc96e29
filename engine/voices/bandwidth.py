"""How far up a sound reaches. A telephone call, say, tells nothing about a voice above 4 kHz."""

import numpy as np

from engine.arrays import Floats
from engine.separation.method import RATE

TOP = RATE / 2
LEAST = 1000.0  # hertz
_CORE = (200, 2000)  # hertz that every recording of speech holds
_EMPTY = 10 ** (-45 / 10)  # of the core's median power


def bandwidth_of(power: Floats) -> float:
    """The hertz above which a power spectrogram from 0 Hz to `TOP`, shape (bins, frames), is empty."""
    mean, hertz = power.mean(axis=1), np.linspace(0, TOP, len(power))
    core = np.median(mean[(hertz >= _CORE[0]) & (hertz <= _CORE[1])])
    return max(float(hertz[mean >= _EMPTY * core][-1]), LEAST)


def bins_below(hertz: float, bins: int) -> int:
    """How many of `bins` bins, from 0 Hz to `TOP`, lie at or below a frequency."""
    return int(hertz / TOP * (bins - 1)) + 1
