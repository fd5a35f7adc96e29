"""Recordings that have not been saved yet. Each is a playable WAV file from its first moment."""

import contextlib
import os
import struct
import time
from pathlib import Path

import platformdirs
from PyQt6.QtCore import QLockFile

from engine.arrays import Floats
from engine.audio.atomic import writing
from engine.export.names import numbered

_UNKNOWN = 2**32 - 1  # as a size, this tells readers to go on to the end of the file
_HEADER = struct.Struct("<4sI4s4sIHHIIHH4sI")
_FLOAT = 3
_held: dict[Path, QLockFile] = {}  # this process's takes, which no other may offer


class Take:
    """A take being written. Every block goes straight to the system, so a killed process loses none."""

    def __init__(self, rate: int, channels: int) -> None:
        self.rate, self.channels = rate, channels
        self.length = 0
        with writing(_folder()):
            _folder().mkdir(parents=True, exist_ok=True)
            paths = (_folder() / f"{name}.wav" for name in numbered(time.strftime("Recording %Y-%m-%d %H.%M.%S")))
            self.path = next(path for path in paths if not path.exists())
            self._file = self.path.open("xb", buffering=0)
            self._file.write(self._header(_UNKNOWN))
        hold_take(self.path)

    @property
    def seconds(self) -> float:
        return self.length / self.rate

    def append(self, block: Floats) -> None:
        """Add (samples, channels), or raise `OutputError`."""
        data = block.astype("<f4").tobytes()
        with writing(self.path):
            while data:
                data = data[self._file.write(data) :]
        self.length += len(block)

    def close(self) -> None:
        """State the length in the header. Should that fail, the file is whole all the same."""
        size = 4 * self.channels * self.length
        with contextlib.suppress(OSError), self._file:
            self._file.truncate(_HEADER.size + size)
            self._file.seek(0)
            self._file.write(self._header(size))
            os.fsync(self._file.fileno())

    def _header(self, size: int) -> bytes:
        frame = 4 * self.channels
        whole, data = (size + _HEADER.size - 8, size) if size + _HEADER.size < _UNKNOWN else (_UNKNOWN, _UNKNOWN)
        form = (_FLOAT, self.channels, self.rate, self.rate * frame, frame, 32)
        return _HEADER.pack(b"RIFF", whole, b"WAVE", b"fmt ", 16, *form, b"data", data)


def unsaved_takes() -> list[Path]:
    """The takes that earlier runs left behind, newest first. From now on they are this process's to offer."""
    takes = [path for path in sorted(_folder().glob("*.wav"), reverse=True) if path not in _held and hold_take(path)]
    for path in takes:
        if path.stat().st_size <= _HEADER.size:
            discard_take(path)
    return [path for path in takes if path in _held]


def hold_take(path: Path) -> bool:
    """Claim a take until this process ends. Returns False if another one has it."""
    lock = QLockFile(f"{path}.lock")
    lock.setStaleLockTime(0)  # only its holder's death frees it
    if not lock.tryLock(0) and lock.error() == QLockFile.LockError.LockFailedError:
        return False
    _held[path] = lock
    return True


def is_take(path: Path | None) -> bool:
    return path is not None and path.parent == _folder()


def discard_take(path: Path | None) -> None:
    """Delete a take. Any other file is left alone."""
    if path and is_take(path):
        with contextlib.suppress(OSError):
            path.unlink()
        if lock := _held.pop(path, None):
            lock.unlock()


def _folder() -> Path:
    return platformdirs.user_data_path("talkapart", appauthor=False) / "takes"
