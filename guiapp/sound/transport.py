"""Turn a programme that may change at any moment into one unbroken run of samples."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats
from guiapp.sound.mix import Part, read_mix

FADE_SECONDS = 0.01


@dataclass(frozen=True, eq=False)
class Cue:
    """A place to play from. Each new cue is a jump, even to the same place."""

    seconds: float


@dataclass(frozen=True)
class Programme:
    """What should be heard."""

    parts: tuple[Part, ...]
    rate: int
    cue: Cue
    loop: tuple[float, float] | None = None  # seconds


class Transport:
    """Plays programmes of one rate. At a change, a jump or a loop's end, what was playing fades into what follows."""

    def __init__(self, rate: int) -> None:
        self.rate = rate
        self._parts: tuple[Part, ...] = ()
        self._cue: Cue | None = None
        self._position = 0
        size = round(FADE_SECONDS * rate)
        self._ramp = (np.cos(np.pi / 2 * (np.arange(size) + 0.5) / size)[:, None] ** 2).astype(np.float32)
        self._fading = np.zeros((0, 2), np.float32)  # what is still to be added to the mix to finish a fade

    def advance(self, programme: Programme | None, count: int) -> tuple[float, Floats]:
        """The next samples, shape (at most count, 2), after their place in seconds. None is silence."""
        parts, cue = (programme.parts, programme.cue) if programme else ((), None)
        position = round(cue.seconds * self.rate) if cue and cue is not self._cue else self._position
        if programme and programme.loop:
            start, stop = (round(seconds * self.rate) for seconds in programme.loop)
            position = start if position >= stop else position
            count = min(count, max(stop - position, 1))
        from_the_top = position == 0 and not self._parts and not len(self._fading)
        if (parts != self._parts or position != self._position) and not from_the_top:
            size = len(self._ramp)
            self._fading = (self._upcoming(size) - read_mix(parts, position, size)) * self._ramp
        self._parts, self._cue, self._position = parts, cue, position
        block = self._upcoming(count)
        self._fading = self._fading[count:]
        self._position += count
        return position / self.rate, block

    def _upcoming(self, count: int) -> Floats:
        block = read_mix(self._parts, self._position, count)
        block[: len(self._fading)] += self._fading[:count]
        return block


class Limiter:
    """Turns sound that would clip down at once, and slowly up again. Anything else passes untouched."""

    _RECOVERY_DB = 6  # per second

    def __init__(self, rate: int) -> None:
        self._rate = rate
        self._gain = 1.0

    def limited(self, block: Floats) -> Floats:
        """(samples, channels) within full scale."""
        allowed = 1 / float(np.abs(block).max(initial=1))
        if self._gain == allowed == 1:
            return block
        first = min(self._gain, allowed)
        self._gain = min(self._gain * 10 ** (self._RECOVERY_DB / 20 * len(block) / self._rate), allowed)
        return block * np.linspace(first, self._gain, len(block), dtype=np.float32)[:, None]
