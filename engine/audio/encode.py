"""Write a sound to a file."""

import contextlib
import errno
import io
import os
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import soundfile
import soxr

from engine.arrays import Floats
from engine.audio.formats import Format
from engine.audio.sound import Sound
from engine.steps import Work

_BLOCK = 2**15  # libsndfile's Vorbis encoder crashes on long ones
_BLOCKS_PER_SYNC = 64  # so that no step waits for a whole long file to reach the disk
_LARGEST_WAV = 2**32 - 2**16  # bytes
_SET_ADD_PEAK_CHUNK = 0x1050


def gain_steps(sounds: list[Sound], format: Format) -> Work[float]:
    """Find the one gain, at most 1, with which none of the sounds clips in this format."""
    if format.ceiling is None:
        return 1.0
    peak, done, total = format.ceiling, 0, sum(sound.length for sound in sounds)
    for sound in sounds:
        for block in sound.blocks():
            peak = max(peak, float(np.abs(block).max()))
            done += block.shape[1]
            yield done / total
    return format.ceiling / peak


def encode_steps(path: Path, sound: Sound, format: Format, gain: float = 1.0) -> Work[None]:
    """Write `gain * sound` straight to `path`. A refusal by the disk is raised as the `OSError` that it is."""
    rate = format.rate_for(sound.rate)
    too_large = format.container == "WAV" and 4 * sound.channels * sound.length > _LARGEST_WAV
    container = "RF64" if too_large else format.container
    with (
        path.open("wb+", buffering=0) as raw,
        _with_true_cause(raw),
        soundfile.SoundFile(
            raw.fileno(), "w", rate, sound.channels, format.subtype, format=container, closefd=False
        ) as file,
    ):
        # That chunk holds the time of writing, and the same result should be the same file.
        soundfile._snd.sf_command(file._file, _SET_ADD_PEAK_CHUNK, soundfile._ffi.NULL, 0)
        for index, block in enumerate(_interleaved(sound, rate)):
            file.write(block if gain == 1 else block * np.float32(gain))
            if index % _BLOCKS_PER_SYNC == _BLOCKS_PER_SYNC - 1:
                os.fsync(raw.fileno())
            yield min((index + 1) * _BLOCK / sound.length, 1)


def _interleaved(sound: Sound, rate: int) -> Iterator[Floats]:
    stream = None if rate == sound.rate else soxr.ResampleStream(sound.rate, rate, sound.channels)
    for start in range(0, sound.length, _BLOCK):
        block = sound.read_interleaved(start, min(start + _BLOCK, sound.length))
        yield stream.resample_chunk(block, last=start + _BLOCK >= sound.length) if stream else block


@contextlib.contextmanager
def _with_true_cause(file: io.FileIO) -> Iterator[None]:
    """libsndfile calls a full disk "System error", and its encoders may not notice it at all. So ask the disk."""

    def probe() -> None:
        size = file.seek(0, os.SEEK_END)
        for _ in range(2):  # the first write may succeed in part
            file.write(bytes(2**13))
        file.truncate(size)
        os.fsync(file.fileno())

    try:
        yield
    except (soundfile.LibsndfileError, AssertionError) as error:  # soundfile asserts that all was written
        probe()
        raise OSError(errno.EIO, f"the encoder failed ({error})") from error
    probe()
