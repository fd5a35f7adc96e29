"""Which sounds are heard, and how loud."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats
from engine.audio.sound import Sound


@dataclass(frozen=True)
class Part:
    """One sound in a mix. It may still be growing."""

    sound: Sound
    gain: float = 1.0
    start: int = 0  # the sample of the timeline at which it begins


@dataclass(frozen=True)
class Fader:
    """A track's listening controls."""

    solo: bool = False
    mute: bool = False
    gain_db: float = 0.0


def gains(faders: Sequence[Fader]) -> list[float]:
    """Each track's factor. While any track is solo, just those are heard, muted or not."""
    any_solo = any(fader.solo for fader in faders)
    return [10 ** (fader.gain_db / 20) if (fader.solo if any_solo else not fader.mute) else 0.0 for fader in faders]


def read_mix(parts: Sequence[Part], start: int, count: int) -> Floats:
    """`count` samples of the timeline, shape (count, 2). One channel is heard on both sides."""
    total = np.zeros((count, 2), np.float32)
    for part in parts:
        if part.gain:
            block = part.sound.read_interleaved(start - part.start, start - part.start + count)
            total += block if part.gain == 1 else block * np.float32(part.gain)
    return total
