"""Background work that the user waits for, such as opening or saving."""

import time
from collections.abc import Callable
from typing import Any

from PyQt6.QtCore import QObject, pyqtSignal

from engine.remaining import seconds_left
from engine.steps import Work
from guiapp.document.document import Document
from guiapp.worker import Handler, Worker


class Chore(QObject):
    """A worker with a text and a progress to show."""

    changed = pyqtSignal()

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.text = ""
        self.progress = 0.0
        self._began = 0.0
        self._worker = Worker(document.report, self)
        self._worker.busy_changed.connect(self.changed)

    @property
    def busy(self) -> bool:
        return self._worker.busy

    @property
    def seconds_left(self) -> float | None:
        return seconds_left(time.monotonic() - self._began, self.progress)

    def start(self, text: str, job: Callable[[], Work[Any]], on_done: Handler | None = None) -> None:
        self.text, self.progress, self._began = text, 0.0, time.monotonic()
        self._worker.start(job, self._advance, on_done)
        self.changed.emit()

    def cancel(self) -> None:
        self._worker.cancel()

    def _advance(self, progress: float) -> None:
        self.progress = progress
        self.changed.emit()
