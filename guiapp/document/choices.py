"""Everything that the user chooses and can undo, as one value."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Literal

from PyQt6.QtGui import QUndoCommand

from engine.separation.method import Guidance
from engine.separation.settings import MAX_TALKERS, SeparationSettings
from engine.sourcefilter.settings import DecompositionSettings
from guiapp.document.track import Track

Task = Literal["separate", "decompose"]

_MERGE_SECONDS = 0.8


@dataclass(frozen=True)
class Choices:
    """A talker has an identity, from 0, that lasts from run to run. Hints and names refer to talkers by it."""

    task: Task = "separate"
    separation: SeparationSettings = field(default_factory=SeparationSettings)
    decomposition: DecompositionSettings = field(default_factory=DecompositionSettings)
    guidance: Guidance = field(default_factory=Guidance)
    marked: tuple[int, ...] = ()  # who stands at each of the guidance's markers
    names: tuple[str, ...] = ("",) * MAX_TALKERS  # empty where the user has given none
    span: tuple[int, int] | None = None  # the samples to which the fit is limited
    subject: Track | None = None  # what is decomposed in place of the recording

    @property
    def settings(self) -> SeparationSettings | DecompositionSettings:
        """The settings of the task at hand."""
        return self.separation if self.task == "separate" else self.decomposition

    def for_another_recording(self, separating: bool = False) -> "Choices":
        """The task and the settings, without what is true only of this recording, such as its number of talkers."""
        method = SeparationSettings().method if self.separation.method == "mono" else self.separation.method
        task = "separate" if separating or self.subject else self.task
        return Choices(task, replace(self.separation, talkers=None, method=method), self.decomposition)

    def fits_like(self, other: "Choices") -> bool:
        """Whether both lead to the same result."""
        same_input = self.guidance == other.guidance if self.task == "separate" else self.subject == other.subject
        return same_input and (self.settings, self.span) == (other.settings, other.span)


class Edit(QUndoCommand):
    """One step from some choices to others. Quick turns of the same dial become one step."""

    def __init__(
        self, text: str, before: Choices, after: Choices, adopt: Callable[[Choices], None], dial: bool
    ) -> None:
        super().__init__(text)
        self._before, self._after, self._adopt, self._dial = before, after, adopt, dial
        self._time = time.monotonic()

    def redo(self) -> None:
        self._adopt(self._after)

    def undo(self) -> None:
        self._adopt(self._before)

    def id(self) -> int:
        return 1 if self._dial else -1

    def mergeWith(self, other: QUndoCommand | None) -> bool:
        if not isinstance(other, Edit) or other.text() != self.text() or other._time - self._time > _MERGE_SECONDS:
            return False
        self._after, self._time = other._after, other._time
        self.setObsolete(self._after == self._before)
        return True
