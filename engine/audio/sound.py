"""Audio of any length: in memory while it is short, in a temporary file once it is long."""

import contextlib
import io
import tempfile
import threading
import weakref
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Floats
from engine.audio.scratch import MEMORY_BYTES, scratch_folder, using_scratch


class Sound:
    """float32 samples that only ever grow at the end. One thread may append while others read."""

    def __init__(self, rate: int, channels: int) -> None:
        self.rate = rate
        self.channels = channels
        self.length = 0
        self._lock = threading.Lock()
        self._store: io.BytesIO | io.BufferedRandom = io.BytesIO()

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
        """Add (channels, samples) at the end, or raise `OutputError` if the disk is full."""
        interleaved = np.empty(block.shape[::-1], np.float32)
        for channel, samples in enumerate(block):  # several times as fast as one transposing copy
            interleaved[:, channel] = samples
        with self._lock, using_scratch():
            end = 4 * self.channels * self.length
            if isinstance(self._store, io.BytesIO) and end + interleaved.nbytes > MEMORY_BYTES:
                file = tempfile.TemporaryFile(dir=scratch_folder())  # noqa: SIM115  (closed with this object)
                weakref.finalize(self, _discard, file)
                file.write(self._store.getbuffer())
                self._store = file
            self._store.seek(end)
            self._store.write(interleaved.reshape(-1).data)
            self._store.flush()
            self.length += len(interleaved)

    def read(self, start: int = 0, stop: int | None = None) -> Floats:
        """Samples `start` to `stop`, shape (channels, stop - start). What lies outside the sound is zero."""
        return np.ascontiguousarray(self.read_interleaved(start, self.length if stop is None else stop).T)

    def read_interleaved(self, start: int, stop: int) -> Floats:
        """`read` in the order of files and sound cards: shape (stop - start, channels)."""
        interleaved = np.zeros((max(stop - start, 0), self.channels), np.float32)
        with self._lock:
            first, last = max(start, 0), min(stop, self.length)
            if first < last:
                self._store.seek(4 * self.channels * first)
                self._store.readinto(interleaved[first - start : last - start].reshape(-1).data)
        return interleaved

    def blocks(self, size: int = 2**18) -> Iterator[Floats]:
        """The whole sound in consecutive blocks of at most `size` samples."""
        for start in range(0, self.length, size):
            yield self.read(start, min(start + size, self.length))


def _discard(file: io.BufferedRandom) -> None:
    with contextlib.suppress(OSError):  # on a full disk, closing fails to flush
        file.close()


@dataclass(frozen=True)
class Recording:
    """What gets analysed: one or two channels, and where they came from."""

    sound: Sound
    name: str = "recording"
    picked: tuple[int, ...] = ()  # the file's channels that `sound` holds, counted from 1
    file_channels: int = 0
    notes: tuple[str, ...] = ()  # what the user should know, such as that the file was truncated
    path: Path | None = None  # the file that it was read from, which is never written over
