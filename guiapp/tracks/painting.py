"""Painting hints: the tool in hand, and the stroke under way."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Literal

from PyQt6.QtCore import QObject, pyqtSignal

from engine.separation.hints import Box, Hint
from guiapp.document.document import Document
from guiapp.tracks.marks import Marks

Tool = Literal["select", "brush", "box", "range", "eraser"]

_UNDO_TEXTS = {"is": "Paint a hint", "not": "Paint a hint", "erase": "Erase hints"}


class Painting(QObject):
    """A stroke is shown on every spectrogram while it is drawn, and enters the document when it ends."""

    changed = pyqtSignal()

    def __init__(self, document: Document, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.tool: Tool = "select"
        self.kind: Literal["is", "not"] = "is"
        self.talker = 0
        self.stroke: Hint | None = None
        self.marks = Marks()
        self._document = document
        document.choices_changed.connect(self.changed)
        document.runs_changed.connect(self.changed)

    @property
    def hints(self) -> tuple[Hint, ...]:
        """The finished strokes to show: none while the task is one that hints do not guide."""
        choices = self._document.choices
        return choices.guidance.hints if choices.task == "separate" else ()

    @property
    def opacity(self) -> float:
        """Hints fade while the run that is shown was made without them."""
        run = self._document.run
        return 1 if self.stroke or not run or run.choices.guidance.hints == self.hints else 0.45

    def take_up(self, tool: Tool) -> None:
        self.tool, self.stroke = tool, None
        self.changed.emit()

    def sketch(self, boxes: Iterable[Box]) -> None:
        """Make these boxes the stroke under way."""
        self.stroke = Hint(self.talker, "erase" if self.tool == "eraser" else self.kind, tuple(boxes))
        self.changed.emit()

    def finish(self) -> None:
        stroke, self.stroke = self.stroke, None
        if stroke:
            self.add(stroke)
        self.changed.emit()

    def add(self, hint: Hint) -> None:
        """Put a hint into the document, unless it covers nothing or erases nothing."""
        hints = self._document.choices.guidance.hints
        boxes = tuple(box for box in hint.boxes if box.stop > box.start and box.high > box.low)
        if boxes and (hints or hint.kind != "erase"):
            self._document.guide(_UNDO_TEXTS[hint.kind], hints=(*hints, replace(hint, boxes=boxes)))
