"""256 bands in place of 513 bins: single bins up to 2.5 kHz, where harmonics tell voices apart, then wider ones."""

import numpy as np

from engine.arrays import Doubles, Floats
from engine.mono.dictionary import STFT
from engine.separation.method import RATE
from engine.voices.bandwidth import bins_below

_STARTS = np.r_[0:160, 160:288:2, 288:512:7]
_WIDTHS = np.diff(_STARTS, append=STFT.bins)
BANDS = len(_STARTS)


def summed(values: Floats) -> Floats:
    """The sum within each band: (bins, columns) to (bands, columns)."""
    return np.concatenate([values[:160], values[160:288:2] + values[161:288:2], np.add.reduceat(values, _STARTS[224:])])


def banded(magnitudes: Floats) -> Floats:
    """Magnitudes (bins, columns) as (bands, columns). Sums stay sums, and a flat spectrum keeps its power."""
    return summed(magnitudes) / np.sqrt(_WIDTHS, dtype=np.float32)[:, None]


def unbanded(masks: Floats) -> Floats:
    """Give each bin its band's value: (..., bands, frames) to (..., bins, frames)."""
    return np.repeat(masks, _WIDTHS, axis=-2)


def bands_below(hertz: float) -> int:
    """How many bands lie wholly at or below a frequency."""
    return int(np.count_nonzero(bins_below(hertz, STFT.bins) >= _STARTS + _WIDTHS))


def band_frequencies() -> Doubles:
    """Each band's centre in hertz."""
    return (_STARTS + (_WIDTHS - 1) / 2) * (RATE / STFT.size)
