"""A spectrogram with one column for each pixel, whatever the length of what it shows."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Doubles, Floats
from engine.audio.sound import Sound
from engine.display.frames import fast_size, spectra_at

_LOWEST_LOG_HZ = 50
_MAX_PASSES = 32
_BATCH_SAMPLES = 2**18
_FLOOR = np.float32(1e-36)


@dataclass(frozen=True)
class FrequencyAxis:
    """Heights run from 0 at the bottom to 1 at `top` hertz."""

    top: float
    logarithmic: bool = False

    def hertz(self, heights: ArrayLike) -> Doubles:
        shares = np.asarray(heights, np.float64)
        return _LOWEST_LOG_HZ * (self.top / _LOWEST_LOG_HZ) ** shares if self.logarithmic else self.top * shares

    def height(self, hertz: float) -> float:
        if self.logarithmic:
            return math.log(max(hertz, _LOWEST_LOG_HZ) / _LOWEST_LOG_HZ, self.top / _LOWEST_LOG_HZ)
        return hertz / self.top


def spectrogram_passes(
    sound: Sound, start: float, stop: float, shape: tuple[int, int], axis: FrequencyAxis, window_ms: float
) -> Iterator[Floats]:
    """Ever better pictures of samples `start` to `stop`, in dB below full scale, shape (rows, columns), lowest first.

    A pixel holds the strongest of the frames and bins within it, so that brief sounds do not fade when zoomed out. The
    first picture looks at one frame per column, and each pass at one more.
    """
    rows, columns = shape
    size, step = fast_size(window_ms, sound.rate), (stop - start) / columns
    edges = axis.hertz(np.linspace(0, 1, rows + 1)) * size / sound.rate
    bins = min(math.ceil(edges[-1]) + 1, size // 2 + 1)
    passes = min(math.ceil(2 * step / size), _MAX_PASSES)
    strongest = np.full((columns, bins), _FLOOR)
    batch = max(_BATCH_SAMPLES // size, 1)
    for offset in sorted((np.arange(passes) + 0.5) / passes, key=lambda share: abs(share - 0.5)):
        centres = np.rint(start + step * (np.arange(columns) + offset)).astype(np.int64)
        for first in range(0, columns, batch):
            power = np.square(np.abs(spectra_at(sound, centres[first : first + batch], size)[..., :bins]))
            np.maximum(strongest[first : first + batch], power.mean(axis=0), out=strongest[first : first + batch])
        yield _in_rows(10 * np.log10(strongest.T, order="C"), edges)


def loudest_level(sound: Sound, window_ms: float) -> float:
    """About the highest level in a sound's spectrogram, in dB below full scale."""
    *_, levels = spectrogram_passes(sound, 0, sound.length, (1, 16), FrequencyAxis(sound.rate / 2), window_ms)
    return float(levels.max())


def _in_rows(levels: Floats, edges: Doubles) -> Floats:
    """Rows between these fractional bins: the strongest bin within each, or between bins a blend of the neighbours."""
    last = len(levels) - 1
    centres = np.minimum((edges[:-1] + edges[1:]) / 2, last)
    below = np.minimum(centres.astype(int), last - 1)
    rows = levels[below] + (levels[below + 1] - levels[below]) * (centres - below).astype(np.float32)[:, None]
    bounds = np.minimum(np.ceil(edges).astype(int), last)
    for row in np.flatnonzero((np.diff(edges) > 1) & (np.diff(bounds) > 0)):
        levels[bounds[row] : bounds[row + 1]].max(axis=0, out=rows[row])
    return rows
