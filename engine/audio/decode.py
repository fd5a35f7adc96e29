"""Make a `Recording` from an audio or video file, or from an array."""

import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from engine.audio.channels import ChannelSurvey, checked_channels
from engine.audio.checks import require_numbers
from engine.audio.scratch import require_scratch
from engine.audio.sound import Recording, Sound
from engine.audio.soundtrack import open_soundtrack
from engine.errors import InputError
from engine.limits import check_size
from engine.steps import Progress, Work, finish, part


def read_recording(
    path: str | os.PathLike[str], channels: Sequence[int] | None = None, progress: Progress | None = None
) -> Recording:
    """Decode a file at its own rate, or raise `InputError`.

    `channels` are one or two, counted from 1. `progress` is called often with the share that is done, and stops the
    reading by raising.
    """
    return finish(read_steps(Path(path), channels), progress)


def read_steps(path: Path, channels: Sequence[int] | None = None) -> Work[Recording]:
    """`read_recording` in short steps."""
    with open_soundtrack(path) as track:
        available = track.channels
        if channels or available <= 2:
            picked = checked_channels(channels or range(1, available + 1), available, path.name)
            sound = Sound(track.rate, len(picked))
            require_scratch(track.seconds * track.rate * len(picked), path.name)
            for block in track.blocks():
                kept = block if picked == tuple(range(1, available + 1)) else block[np.subtract(picked, 1)]
                require_numbers(kept, path.name, track.rate, sound.length)
                sound.append(kept)
                check_size(path.name, track.rate, available, sound.seconds)
                yield track.progress
            if not sound.length:
                raise InputError(
                    f"{path.name} is empty: it holds no sound that can be read. Record or export it again."
                )
            notes = [*_choice_note(path.name, picked, available), *track.notes()]
            return Recording(sound, path.name, picked, available, tuple(notes), path.absolute())
        survey = ChannelSurvey(available)
        for block in track.blocks():
            survey.add(block)
            yield track.progress / 2
    return (yield from part(read_steps(path, survey.choice()), 0.5, 1))


def recording_of(
    samples: ArrayLike, rate: int, channels: Sequence[int] | None = None, name: str = "The array"
) -> Recording:
    """Wrap (channels, samples), (samples, channels) or (samples,). The longer axis is time."""
    array = np.atleast_2d(np.asarray(samples))
    if array.ndim > 2 or array.dtype.kind not in "fi":
        raise InputError(
            f"{name} must hold signed real numbers in one or two dimensions, not {array.dtype} {array.shape}."
        )
    if not array.size:
        raise InputError(f"{name} is empty: it holds no samples.")
    if rate != int(rate):
        raise InputError(f"{name} must have a sample rate in whole hertz, not {rate}.")
    array = array.T if len(array) > array.shape[1] else array
    available = len(array)
    check_size(name, int(rate), available, array.shape[1] / max(rate, 1))
    if not channels and available > 2:
        survey = ChannelSurvey(available)
        survey.add(array)
        channels = survey.choice()
    picked = checked_channels(channels or range(1, available + 1), available, name)
    kept = array[np.subtract(picked, 1)]
    require_numbers(kept, name, int(rate))
    return Recording(Sound.of(kept, int(rate)), name, picked, available, _choice_note(name, picked, available))


def _choice_note(name: str, picked: tuple[int, ...], available: int) -> tuple[str, ...]:
    if len(picked) == available:
        return ()
    used = f"channels {picked[0]} and {picked[1]} are" if len(picked) == 2 else f"channel {picked[0]} is"
    return (f"{name} has {available} channels, of which {used} used.",)
