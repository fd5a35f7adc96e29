"""Sounds of any length as members of an archive: `.npy` arrays of shape (samples, channels), in short steps."""

from collections.abc import Iterator
from typing import IO

import numpy as np

from engine.archive import ArchiveReader, ArchiveWriter
from engine.audio.sound import Sound

_BLOCK = 2**18  # samples
_TYPE = np.dtype("<f4")


def write_samples(archive: ArchiveWriter, name: str, sound: Sound, length: int) -> Iterator[int]:
    """Add the first `length` samples, yielding how many numbers each step wrote."""
    with archive.stream(f"{name}.npy") as member:
        header = {"descr": _TYPE.str, "fortran_order": False, "shape": (length, sound.channels)}
        np.lib.format.write_array_header_1_0(member, header)
        for first in range(0, length, _BLOCK):
            block = sound.read_interleaved(first, min(first + _BLOCK, length)).astype(_TYPE, copy=False)
            member.write(block.reshape(-1).view(np.uint8).data)
            yield block.size


def read_samples(archive: ArchiveReader, name: str, sound: Sound, length: int) -> Iterator[int]:
    """Fill an empty sound, yielding how many numbers each step read. Raises `ValueError` if they are not right."""
    with archive.stream(f"{name}.npy") as member:
        _require_header(member, (length, sound.channels))
        for first in range(0, length, _BLOCK):
            count = min(_BLOCK, length - first)
            data = member.read(count * sound.channels * _TYPE.itemsize)
            block = np.frombuffer(data, _TYPE).reshape(count, sound.channels)
            if not np.isfinite(block).all():
                raise ValueError(f"{name} is not finite")
            sound.append(block.T)
            yield block.size
        if member.read(1):  # reaching the end also verifies the checksum
            raise ValueError(f"{name} is too long")


def _require_header(member: IO[bytes], shape: tuple[int, int]) -> None:
    np.lib.format.read_magic(member)
    if np.lib.format.read_array_header_1_0(member) != (shape, False, _TYPE):
        raise ValueError("a sound is not the array that the manifest describes")
