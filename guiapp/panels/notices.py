"""Messages above the tracks. None takes the keyboard or waits for an answer."""

import functools
from collections.abc import Callable, Mapping

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QPainter, QPaintEvent
from PyQt6.QtWidgets import QPushButton, QWidget

from engine.errors import TalkapartError, explained
from guiapp.document.document import Document
from guiapp.faults import log_fault
from guiapp.theme import colours, faded
from guiapp.widgets import action, button, column, row
from guiapp.wording import label


class Notice(QWidget):
    """A text, and a button for each answer."""

    def __init__(self, answers: Mapping[str, Callable[[], object]]) -> None:
        super().__init__()
        self.alarming = False
        self.text = label()
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.buttons = {text: QPushButton(text) for text in answers}
        for text, answer in answers.items():
            self.buttons[text].clicked.connect(functools.partial(self._answer, answer))
        close = action(self, "Close", self.hide, tip="Close this message", picture="close")
        layout = row(self.text, *self.buttons.values(), button(close), margins=(12, 4, 4, 4), spacing=6)
        layout.setStretch(0, 1)
        self.setLayout(layout)

    def say(self, text: str, alarming: bool = False) -> None:
        self.alarming = alarming
        self.text.setText(text)
        self.setHidden(not text)
        self.update()

    def paintEvent(self, event: QPaintEvent | None) -> None:
        colour = colours().alarm if self.alarming else colours().accent
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), faded(colour, 0.13))
            painter.fillRect(0, 0, 4, self.height(), colour)

    def _answer(self, answer: Callable[[], object], _: bool) -> None:
        self.hide()
        answer()


class Notices(QWidget):
    """The latest message, and below it any offers that are still open."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.latest = Notice({})
        self.offers: list[Notice] = []
        self._column = column(self.latest, spacing=1)
        self.setLayout(self._column)
        self.latest.say("")
        document.said.connect(self.latest.say)
        document.failed.connect(self._show_error)
        document.recording_changed.connect(self.latest.hide)

    def offer(self, text: str, answers: Mapping[str, Callable[[], object]]) -> None:
        self.offers.append(Notice(answers))
        self._column.addWidget(self.offers[-1])
        self.offers[-1].say(text)

    def withdraw_error(self) -> None:
        """Take back a complaint, now that the user is trying again."""
        if self.latest.alarming:
            self.latest.hide()

    def _show_error(self, error: Exception) -> None:
        text = explained(error, "this step")
        if not isinstance(error, TalkapartError):
            text += f" Your work is still here. {log_fault(error)}"
        self.latest.say(text, alarming=True)
