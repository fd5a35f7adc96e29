"""What all pages of the workbench share. Like the document, it has no widgets."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING

from PyQt6.QtCore import QObject, pyqtSignal

from guiapp.document.document import Document
from guiapp.document.track import Track
from guiapp.workbench.audition import Audition
from guiapp.workbench.follower import Follower
from guiapp.workbench.groups import Groups
from guiapp.workbench.subject import Subject
from guiapp.worker import Job

if TYPE_CHECKING:
    from engine.sourcefilter.dictionaries import Dictionaries


class Bench(QObject):
    """The shown model's dictionaries, what is picked from them, and how they are grouped."""

    changed = pyqtSignal()

    def __init__(self, document: Document, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.document = document
        self.dictionaries: Dictionaries | None = None  # during a fit, those of a slightly older snapshot
        self.audition, self.groups = Audition(document, self), Groups(document, self)
        self.follower = Follower(document, self._order, self._take, self)
        self._extras: tuple[Track, ...] = ()
        for signal in (self.audition.changed, self.groups.changed):
            signal.connect(self._publish)
            signal.connect(self.changed)

    def pick_whole(self, side: int, indices: set[int], add: bool) -> None:
        """Pick whole excitations, which are side 0 of a pair, or whole filters."""
        if subject := Subject.of(self.document):
            self.audition.pick(frozenset(pair for pair in subject.pairs if pair[side] in indices), add)

    def lit(self) -> tuple[set[int], set[int]]:
        """The excitations and the filters to mark as picked: those picked whole or, failing any, those involved."""
        picked = self.audition.picked
        if not (picked and self.dictionaries):
            return set(), set()
        excitations, filters = self.dictionaries.shares.shape
        rows, columns = (Counter(side) for side in zip(*picked, strict=True))
        whole_rows = {row for row, count in rows.items() if count == filters}
        whole_columns = {column for column, count in columns.items() if count == excitations}
        return (whole_rows, whole_columns) if whole_rows or whole_columns else (set(rows), set(columns))

    def _order(self) -> Job | None:
        subject, earlier = Subject.of(self.document), self.dictionaries
        if subject is None:
            return None
        return lambda: iter([subject.result.dictionaries if subject.has_model else earlier])

    def _take(self, dictionaries: Dictionaries | None) -> None:
        if dictionaries is not self.dictionaries:
            self.dictionaries = dictionaries
            self.changed.emit()

    def _publish(self) -> None:
        extras = (*filter(None, [self.audition.track]), *self.groups.tracks)
        if extras != self._extras:
            self._extras = extras
            self.document.show_extras(extras)
