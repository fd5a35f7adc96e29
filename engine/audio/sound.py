"""Audio of any length: in memory while it is short, in a temporary file once it is long."""

import tempfile
import threading
import weakref
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Floats

_MEMORY_BYTES = 32 * 2**20


class Sound:
    """float32 samples that only ever grow at the end. One thread may append while others read."""

    def __init__(self, rate: int, channels: int) -> None:
        self.rate = rate
        self.channels = channels
        self.length = 0
        self._lock = threading.Lock()
        self._store = tempfile.SpooledTemporaryFile(_MEMORY_BYTES)  # noqa: SIM115  (closed with this object)
        weakref.finalize(self, self._store.close)

    @classmethod
    def of(cls, samples: ArrayLike, rate: int) -> "Sound":
        """A sound holding `samples`, shape (channels, samples) or (samples,)."""
        block = np.atleast_2d(np.asarray(samples, np.float32))
        sound = cls(rate, len(block))
        sound.append(block)
        return sound

    @property
    def seconds(self) -> float:
        return self.length / self.rate

    def append(self, block: Floats) -> None:
        """Add (channels, samples) at the end."""
        interleaved = np.ascontiguousarray(block.T, np.float32)
        with self._lock:
            self._store.seek(4 * self.channels * self.length)
            self._store.write(interleaved.reshape(-1).data)
            self.length += len(interleaved)

    def read(self, start: int = 0, stop: int | None = None) -> Floats:
        """Samples `start` to `stop`, shape (channels, stop - start). What lies outside the sound is zero."""
        stop = self.length if stop is None else stop
        interleaved = np.zeros((max(stop - start, 0), self.channels), np.float32)
        with self._lock:
            first, last = max(start, 0), min(stop, self.length)
            if first < last:
                self._store.seek(4 * self.channels * first)
                self._store.readinto(interleaved[first - start : last - start].reshape(-1).data)
        return np.ascontiguousarray(interleaved.T)

    def blocks(self, size: int = 2**18) -> Iterator[Floats]:
        """The whole sound in consecutive blocks of at most `size` samples."""
        for start in range(0, self.length, size):
            yield self.read(start, min(start + size, self.length))


@dataclass(frozen=True)
class Recording:
    """What gets analysed: one or two channels, and where they came from."""

    sound: Sound
    name: str = "recording"
    picked: tuple[int, ...] = ()  # the file's channels that `sound` holds, counted from 1
    file_channels: int = 0
    notes: tuple[str, ...] = ()  # what the user should know, such as that the file was truncated
