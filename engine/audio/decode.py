"""Read the sound of any audio or video file."""

import contextlib
import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import BinaryIO

import av
import numpy as np

from engine.arrays import Floats
from engine.audio.channels import checked_channels, default_channels
from engine.audio.sound import Recording, Sound
from engine.errors import InputError
from engine.limits import check_size

Progress = Callable[[float], object]

_BLOCK = 2**16


def read_recording(
    path: str | os.PathLike[str], channels: Sequence[int] | None = None, progress: Progress | None = None
) -> Recording:
    """Decode a file at its own rate, or raise `InputError`.

    `channels` are one or two, counted from 1. `progress` is called often with the share that is done, and stops the
    reading by raising.
    """
    path = Path(path)
    with _opened(path) as track:
        available = track.channels
        picked = (
            checked_channels(channels, available, path.name)
            if channels
            else default_channels(track.blocks(), available)
        )
    with _opened(path) as track:
        sound = Sound(track.rate, len(picked))
        for block in track.blocks():
            sound.append(block[[channel - 1 for channel in picked]])
            if progress:
                progress(min(sound.seconds / max(track.seconds, 1e-3), 1))
    return Recording(sound, path.name, picked, available)


class _Track:
    def __init__(self, container: av.container.InputContainer, name: str) -> None:
        self._container = container
        self._stream = container.streams.audio[0]
        self.rate, self.channels = self._stream.rate, self._stream.channels
        self.seconds = (container.duration or 0) / av.time_base
        check_size(name, self.rate, self.channels, self.seconds)

    def blocks(self) -> Iterator[Floats]:
        resampler = av.AudioResampler("flt", frame_size=_BLOCK)
        for frame in self._container.decode(self._stream):
            for out in resampler.resample(frame):
                yield out.to_ndarray().reshape(-1, self.channels).T
        for out in resampler.resample(None):
            yield out.to_ndarray().reshape(-1, self.channels).T


@contextlib.contextmanager
def _opened(path: Path) -> Iterator[_Track]:
    try:
        with path.open("rb") as file, av.open(file, "r", metadata_errors="ignore") as container:
            yield _Track(container, path.name)
    except (OSError, av.FFmpegError, IndexError) as error:
        raise InputError(f"{path.name} cannot be read as audio: {error}") from error
