"""One fit, under way or over, with what is known about it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from engine.audio.sound import Sound
from engine.separation.method import Direction
from engine.separation.result import Separation
from guiapp.document.choices import Choices, Task

if TYPE_CHECKING:
    from engine.activity.turns import Turn
    from engine.scoring import Score
    from engine.sourcefilter.result import Decomposition

_COSTLY_SECONDS = 10


@dataclass(frozen=True, eq=False)
class Run:
    """While a fit goes on, its run is replaced by ever newer ones of the same number."""

    number: int
    choices: Choices
    result: Separation | Decomposition
    seconds: float  # spent on fitting
    state: Literal["live", "stopped", "done"] = "live"
    identities: tuple[int, ...] = ()  # who each of the result's talkers is
    sounds: tuple[Sound, ...] = ()  # the result's tracks; while live, those of a slightly older snapshot, or none yet
    scores: tuple[Score, ...] = ()  # one per reference, where the truth is known
    turns: tuple[Turn, ...] = ()  # who speaks when, counted like the result's talkers
    snr_db: float | None = None  # of a decomposition
    sparseness: float | None = None

    @property
    def task(self) -> Task:
        return self.choices.task

    @property
    def live(self) -> bool:
        return self.state == "live"

    @property
    def costly(self) -> bool:
        """Whether it is work that the user would not want to lose."""
        return self.seconds > _COSTLY_SECONDS

    @property
    def has_substance(self) -> bool:
        """Whether there is anything to hear yet: talkers, or a model after its first iteration."""
        return bool(self.identities if self.task == "separate" else self.result.objective)

    @property
    def start(self) -> int:
        """The sample of the recording at which the tracks begin."""
        subject = self.choices.subject if self.task == "decompose" else None
        return self.result.start + (subject.start if subject else 0)

    @property
    def places(self) -> dict[int, Direction]:
        """Where each talker is, by identity."""
        directions = self.result.directions if isinstance(self.result, Separation) else ()
        return dict(zip(self.identities, directions, strict=False))

    def score_of(self, identity: int) -> Score | None:
        """How well a talker was recovered."""
        index = self.identities.index(identity) if identity in self.identities else -1
        return next((score for score in self.scores if score.estimate == index), None)
