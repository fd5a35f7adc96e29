"""Painting hints: the tool in hand, the stroke under way, and the marks that strokes leave."""

import functools
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Literal

from PyQt6.QtCore import QObject, QRect, Qt, pyqtSignal
from PyQt6.QtGui import QBrush, QColor, QPainter, QRegion

from engine.separation.hints import Box, Hint
from guiapp.document.document import Document
from guiapp.theme import faded, talker_colour

Tool = Literal["select", "brush", "box", "range", "eraser"]
Marks = dict[tuple[str, int], QRegion]  # by kind and talker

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
        self._document = document
        document.choices_changed.connect(self.changed)
        document.runs_changed.connect(self.changed)

    @property
    def hints(self) -> tuple[Hint, ...]:
        """What to show: nothing while the task is one that hints do not guide."""
        choices = self._document.choices
        hints = choices.guidance.hints if choices.task == "separate" else ()
        return (*hints, self.stroke) if self.stroke else hints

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


def marked(marks: Marks, hint: Hint, rect_of: Callable[[Box], QRect]) -> Marks:
    """The marks after one more stroke. As in the fit, later strokes win."""
    region = functools.reduce(QRegion.united, map(rect_of, hint.boxes), QRegion())
    covered = {
        key: old if hint.kind == "not" and key != ("is", hint.talker) else old - region for key, old in marks.items()
    }
    if hint.kind != "erase":
        covered[hint.kind, hint.talker] = covered.get((hint.kind, hint.talker), QRegion()) | region
    return covered


def draw_marks(painter: QPainter, marks: Marks, opacity: float) -> None:
    """Outlined in the talker's colour: tinted where they speak, and hatched where they do not."""
    painter.save()
    painter.setOpacity(opacity)
    for (kind, talker), region in marks.items():
        colour, inner = talker_colour(talker), _shrunk(region)
        fill = QBrush(faded(colour, 0.28)) if kind == "is" else QBrush(colour.lighter(130), Qt.BrushStyle.BDiagPattern)
        for part, brush in (
            (inner, fill),
            (inner - _shrunk(inner), QBrush(colour)),
            (region - inner, QBrush(QColor("white"))),
        ):
            painter.setClipRegion(part)
            painter.fillRect(part.boundingRect(), brush)
    painter.restore()


def _shrunk(region: QRegion) -> QRegion:
    return functools.reduce(QRegion.intersected, (region.translated(x, y) for x in (-1, 1) for y in (-1, 1)))
