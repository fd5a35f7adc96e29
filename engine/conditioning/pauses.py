"""Find long pauses: stretches well below the speech in which no band rises above the steady noise."""

import numpy as np

from engine.arrays import Floats
from engine.audio.stft import Stft
from engine.conditioning.cells import CELL, cell_powers, runs
from engine.conditioning.survey import survey, to_unit_peak

_STFT = Stft(512, overlap=1)
_BANDS = [3, 11, 19, 28, 40, 56, 80, 112, 160, 208]  # their first bins
_SHORTEST = 60  # frames
_MARGIN = 12  # frames that stay on either side: echoes end there, and a method learns the noise from them
_BELOW = 10 ** (-12 / 10)  # of the loud passages' power
_LOUD_FRAMES = 16
_RISES = 4  # times the band's lower quartile in the quiet stretch


def find_pauses(samples: Floats) -> list[slice]:
    """The middle of each pause of two seconds or more in (channels, samples), at the methods' rate."""
    cells, per_frame = cell_powers(samples), _STFT.size // CELL
    power = cells[: len(cells) // per_frame * per_frame].reshape(-1, per_frame).sum(axis=1)
    if len(power) < _SHORTEST:
        return []
    pauses = []
    for start, stop in runs((power > 0) & (power < _BELOW * np.sort(power)[-_LOUD_FRAMES]), _SHORTEST):
        spectrum = survey(to_unit_peak(samples[:, start * _STFT.size : stop * _STFT.size])[0], _STFT)
        bands = np.add.reduceat((spectrum.real**2 + spectrum.imag**2).sum(axis=0), _BANDS)
        bands = bands[:, :-2] + bands[:, 1:-1] + bands[:, 2:]
        steady = (bands <= _RISES * np.quantile(bands, 0.25, axis=1, keepdims=True)).all(axis=0)
        for first, last in runs(steady, _SHORTEST - 2):
            first, last = start + first, start + last + 2
            first, last = first + _MARGIN * (first > 0), last - _MARGIN * (last < len(power))
            pauses.append(slice(first * _STFT.size, last * _STFT.size))
    return pauses
