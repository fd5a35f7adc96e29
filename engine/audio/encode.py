"""Write a sound to a file."""

import os
from collections.abc import Iterator
from pathlib import Path

import soundfile

from engine.audio.atomic import atomic_path
from engine.audio.formats import FORMATS, Format
from engine.audio.sound import Sound


def write_sound(path: str | os.PathLike[str], sound: Sound, format: str = "wav") -> None:
    """Write one file atomically, in one of `FORMATS`."""
    with atomic_path(path) as draft:
        for _ in encode_steps(draft, sound, FORMATS[format]):
            pass


def encode_steps(path: Path, sound: Sound, format: Format, gain: float = 1.0) -> Iterator[int]:
    with soundfile.SoundFile(path, "w", sound.rate, sound.channels, format.subtype, format=format.container) as file:
        for block in sound.blocks(2**15):
            file.write(block.T * gain)
            yield block.shape[1]
