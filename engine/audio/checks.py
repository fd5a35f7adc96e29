"""What any sound must be before it is analysed."""

import numpy as np

from engine.arrays import Floats
from engine.audio.sound import Recording
from engine.errors import InputError
from engine.limits import MIN_SECONDS

MUTED_ADVICE = "Check that the microphone was connected and not muted."

_LOUDEST = 1e15  # the square of a sample must fit a float32
_QUIETEST = 1e-15


def require_numbers(block: Floats, name: str, rate: int, start: int = 0) -> None:
    """Raise `InputError` unless (channels, samples), which begin at sample `start` of `name`, are usable numbers."""
    if block.size and not (block.min() > -_LOUDEST and block.max() < _LOUDEST):
        first = start + int(np.argmin((np.abs(block) < _LOUDEST).all(axis=0)))
        raise InputError(
            f"{name} has samples that are not valid numbers (NaN, infinite or absurdly large), the first at "
            f"{first / rate:.3f} s. Export it again from the program that made it."
        )


def require_length(
    recording: Recording, span: tuple[int, int] | None = None, shortest: float = MIN_SECONDS
) -> tuple[int, int]:
    """The part of `span` that lies in the recording, or all of it. Raises `InputError` if that is too short."""
    sound = recording.sound
    start, stop = (max(span[0], 0), min(span[1], sound.length)) if span else (0, sound.length)
    if sound.length == 0:
        raise InputError(f"{recording.name} is empty: it holds no samples. Record or export it again.")
    if stop - start < round(shortest * sound.rate):
        raise InputError(
            f"{_subject(recording, span)} is too short: it lasts {max(stop - start, 0) / sound.rate:.3f} s. "
            f"Use at least {shortest} s, and better a few seconds."
        )
    return start, stop


def require_sound(recording: Recording, span: tuple[int, int] | None = None) -> None:
    """Raise `InputError` if the recording, or its `span` in samples, is empty, too short or silent."""
    start, stop = require_length(recording, span)
    for first in range(start, stop, 2**15):
        block = recording.sound.read(first, min(first + 2**15, stop))
        require_numbers(block, recording.name, recording.sound.rate, first)
        if not is_silent(block):
            return
    raise silence_error(recording, span)


def is_silent(samples: Floats) -> bool:
    """Whether (channels, samples) hold nothing but a constant."""
    return not samples.size or bool(np.ptp(samples, axis=-1).max() < _QUIETEST)


def silence_error(recording: Recording, span: tuple[int, int] | None) -> InputError:
    """What to tell the user about a recording, or a span of it, with nothing in it."""
    advice = "Select a part where someone speaks." if span else MUTED_ADVICE
    return InputError(f"{_subject(recording, span)} is silent. {advice}")


def _subject(recording: Recording, span: tuple[int, int] | None) -> str:
    return f"The selected part of {recording.name}" if span else recording.name
