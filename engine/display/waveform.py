"""A waveform as the lowest and the highest sample in each column of pixels."""

import math
from collections.abc import Iterator

import numpy as np

from engine.arrays import Floats
from engine.audio.sound import Sound

_CELL = 512  # samples
_STEP = 4096  # cells


class Outline:
    """The extremes of each short cell of a sound, so that hours of it need to be read only once."""

    def __init__(self, sound: Sound) -> None:
        self.sound = sound
        self._cells = np.zeros((2, math.ceil(sound.length / _CELL)), np.float32)
        self._done = 0

    @property
    def peak(self) -> float:
        """The largest magnitude so far."""
        return float(np.abs(self._cells).max())

    def passes(self, start: float, stop: float, columns: int) -> Iterator[Floats]:
        """Ever more complete lows and highs of samples `start` to `stop`, shape (2, columns), over both channels."""
        while self._done < self._cells.shape[1]:
            last = min(self._done + _STEP, self._cells.shape[1])
            cells = self.sound.read_interleaved(self._done * _CELL, last * _CELL).reshape(last - self._done, -1)
            self._cells[:, self._done : last] = cells.min(axis=1), cells.max(axis=1)
            self._done = last
            if last < self._cells.shape[1]:
                yield self._extremes(start, stop, columns)
        yield self._extremes(start, stop, columns)

    def _extremes(self, start: float, stop: float, columns: int) -> Floats:
        edges = np.linspace(start, stop, columns + 1)
        if stop - start >= 2 * _CELL * columns:
            firsts = (edges[:-1] / _CELL).astype(int)
            lows, highs = self._cells[:, : math.ceil(stop / _CELL)]
            return np.array([np.minimum.reduceat(lows, firsts), np.maximum.reduceat(highs, firsts)])
        first = int(start)
        samples, edges = self.sound.read(first, math.ceil(stop) + 1), edges - first
        at_edges = np.array([np.interp(edges, np.arange(len(channel)), channel) for channel in samples])
        values = [at_edges[:, :-1], at_edges[:, 1:]]
        if stop - start > columns:
            values += [each.reduceat(samples, np.ceil(edges[:-1]).astype(int), 1) for each in (np.minimum, np.maximum)]
        return np.array([np.min(values, axis=(0, 1)), np.max(values, axis=(0, 1))], np.float32)
