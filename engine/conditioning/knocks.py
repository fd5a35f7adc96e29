"""Find knocks on the recorder or the table: far louder than the speech, sudden, brief and without a pitch."""

import numpy as np

from engine.arrays import Doubles, Floats
from engine.conditioning.cells import CELL, cell_powers, runs

_SPEECH_CELLS = 125  # the speech's level is that of its loudest second, which no few knocks can fill
_LIVELY = 10  # times the quiet cells' power: less is noise, against which any short word would look like a knock
_LOUDER = 25  # times the speech's power
_RISE, _LONGEST = 3, 40  # cells
_PERIODS = slice(32, 230)  # samples: the pitches of voices
_VOICED = 0.35  # autocorrelation


def find_knocks(samples: Floats) -> list[slice]:
    """The stretches of (channels, samples), at the methods' rate, that a knock drowns."""
    power = cell_powers(samples)
    heard = np.sort(power[power > 0])
    if len(heard) < 2 * _SPEECH_CELLS or (speech := heard[-_SPEECH_CELLS]) < _LIVELY * heard[len(heard) // 20]:
        return []
    knocks = []
    for first, last in runs(power > speech) if heard[-1] > _LOUDER * speech else ():
        peak = power[first:last].max()
        sudden = power[first : first + _RISE].max() > peak / 2
        if peak > _LOUDER * speech and sudden and last - first <= _LONGEST and not _is_voiced(samples, first, last):
            knocks.append(slice(max(first - 1, 0) * CELL, _end_of_ringing(power, last, speech) * CELL))
    return knocks


def _end_of_ringing(power: Doubles, last: int, speech: float) -> int:
    """The cell at which the knock has died away, or something else has taken over."""
    while last + 4 < len(power) and speech / 1000 < power[last + 2 : last + 4].sum() < power[last - 2 : last].sum() / 2:
        last += 2
    return last + 2


def _is_voiced(samples: Floats, first: int, last: int) -> bool:
    slopes = np.diff(samples[:, first * CELL : last * CELL].astype(np.float64))
    correlation = np.fft.irfft((np.abs(np.fft.rfft(slopes, slopes.shape[1] + _PERIODS.stop)) ** 2).sum(axis=0))
    return bool(correlation[_PERIODS].max() > _VOICED * correlation[0])
