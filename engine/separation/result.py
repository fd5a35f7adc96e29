"""What a separation hands to plots, the player and export."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from engine.audio.sound import Sound
from engine.separation.method import Direction
from engine.separation.settings import SeparationSettings
from engine.steps import Work, finish

if TYPE_CHECKING:
    from engine.sourcefilter.model import SourceFilterModel

Render = Callable[[], tuple[Sound, ...] | Work[tuple[Sound, ...]]]  # gives the tracks, or the work of making them


@dataclass(frozen=True)
class Separation:
    """A snapshot of a separation. The last one that a fit yields is its result."""

    settings: SeparationSettings
    stage: str
    progress: float = 0  # 0 to 1
    objective: tuple[float, ...] = ()  # the cost after each iteration so far
    stages: tuple[tuple[str, int], ...] = ()  # each stage so far, with its first iteration
    talkers: int = 0
    directions: tuple[Direction, ...] = ()
    models: tuple[SourceFilterModel, ...] = ()
    render: Render = tuple
    start: int = 0  # the sample of the recording at which the tracks begin
    notes: tuple[str, ...] = ()  # what the user should know, such as that hum went to the background
    _made: list[tuple[Sound, ...]] = field(default_factory=list, init=False, repr=False, compare=False)

    @property
    def tracks(self) -> tuple[Sound, ...]:
        """The talkers, then the background if there is one. They sum to the recording and have its rate.

        While a long recording is being separated, they hold the finished part and keep growing. Until its talkers have
        been found, there are none.
        """
        return finish(self.tracks_steps())

    def tracks_steps(self) -> Work[tuple[Sound, ...]]:
        """Make `tracks` in short steps, unless they have been made."""
        if not self._made:
            made = self.render()
            self._made.append(made if isinstance(made, tuple) else (yield from made))
        return self._made[0]
