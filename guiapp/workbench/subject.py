"""The decomposition that the workbench is about."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from engine.separation.result import Separation
from guiapp.document.document import Document

if TYPE_CHECKING:
    from engine.sourcefilter.result import Decomposition

Pair = tuple[int, int]  # an excitation and a filter, counted from 0
Pairs = frozenset[Pair]

NO_MODEL = "Run the source-filter model to see this."


@dataclass(frozen=True)
class Subject:
    """The shown run, if it is a decomposition."""

    number: int
    result: Decomposition
    start: int  # the sample of the recording at which the result's tracks begin
    live: bool

    @classmethod
    def of(cls, document: Document) -> Subject | None:
        run = document.run
        if run is None or isinstance(run.result, Separation):
            return None
        return cls(run.number, run.result, run.start, run.live)

    @property
    def offset(self) -> float:
        """Added to the result's times, this gives the recording's. A studied track may begin late."""
        return (self.start - self.result.start) / self.result.observation.sound.rate

    @property
    def has_model(self) -> bool:
        """Whether it is past its start, or will get no further."""
        return bool(self.result.objective) or not self.live

    @property
    def has_gains(self) -> bool:
        """Whether its gains are at hand. Those of a long recording are fitted last."""
        return self.has_model and not (self.live and self.result.observation.is_long)

    @property
    def pairs(self) -> Pairs:
        settings = self.result.settings
        return frozenset((row, column) for row in range(settings.excitations) for column in range(settings.filters))


def waiting_text(document: Document) -> str:
    """Why a view of the gains is empty."""
    subject = Subject.of(document)
    return "This is drawn once the fit has followed the recording." if subject and subject.live else NO_MODEL
