"""The recording's own evidence of direction, which two plots draw behind the fit."""

import functools

from PyQt6.QtCore import QObject, pyqtSignal

from engine.display.cues import Cues
from guiapp.document.document import Document
from guiapp.worker import Worker


class CueFinder(QObject):
    """Measures the part that is fitted, whenever that changes. One channel has no cues."""

    changed = pyqtSignal()

    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self.cues: Cues | None = None
        self._document = document
        self._measured: object = None
        self._worker = Worker(document.report, self)
        document.choices_changed.connect(self._follow)
        self._follow()

    @property
    def excuse(self) -> str:
        """Why there is nothing to draw, if there is nothing."""
        recording = self._document.recording
        return (
            "It takes two microphones to tell where talkers are." if recording and recording.sound.channels < 2 else ""
        )

    def _follow(self) -> None:
        recording, span = self._document.recording, self._document.choices.span
        if recording and (recording, span) != self._measured:
            self._measured, sound = (recording, span), recording.sound
            self._worker.cancel()
            self._take(None)
            if not self.excuse:
                self._worker.call(functools.partial(Cues.of, sound, *(span or (0, sound.length))), self._take)

    def _take(self, cues: Cues | None) -> None:
        self.cues = cues
        self.changed.emit()
