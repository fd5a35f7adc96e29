"""The contract between the pipeline and a separation method.

A method is a module with `fit(samples, settings, guidance) -> Iterator[Estimate]`. It gets at most about a minute of
audio, shape (channels, samples), at `RATE` and at a mean power of one. Bands or stretches of it may be empty. The
pipeline does the rest: checks, other rates, long recordings and the order of talkers.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from engine.arrays import Floats
from engine.separation.hints import Hint

if TYPE_CHECKING:
    from engine.sourcefilter.model import SourceFilterModel
    from engine.voices.voice import Voice

RATE = 16_000


@dataclass(frozen=True)
class Direction:
    """Where a talker is. Both numbers are negative on the left (the first channel's side)."""

    delay_ms: float  # how much earlier the sound reaches the second channel
    level_db: float = 0.0  # how much louder it is in the second channel


@dataclass(frozen=True)
class Guidance:
    """What the user knows about a recording, beyond the settings."""

    hints: tuple[Hint, ...] = ()
    markers: tuple[Direction, ...] = ()  # if given, there is one talker at each, in this order
    voices: tuple[Voice, ...] = ()  # if given, the first talkers are these, in this order
    noise: Voice | None = None


@dataclass(frozen=True)
class Estimate:
    """The state of a fit after one iteration. It never changes, so any thread may render it later."""

    stage: str  # in the user's words
    progress: float  # 0 to 1
    cost: float  # what this stage minimises, per time-frequency bin
    talkers: int
    render: Callable[
        [], Floats
    ]  # (tracks, channels, samples), summing to the input; a track after the talkers' is the background
    directions: tuple[Direction, ...] = ()  # one per talker, left to right unless guided; empty for one microphone
    models: tuple[SourceFilterModel, ...] = ()  # one per talker, where the method has them
    # On the last estimate: separate other audio from the same scene, with the same tracks in the same order.
    follow: Callable[[Floats, tuple[Hint, ...]], Iterator[Estimate]] | None = None
