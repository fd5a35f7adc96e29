"""Messages above the tracks. None takes the keyboard or waits for an answer."""

import functools
from collections.abc import Callable, Mapping

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QPainter, QPaintEvent
from PyQt6.QtWidgets import QPushButton, QWidget

from guiapp.theme import colours, faded
from guiapp.widgets import action, button, column, row
from guiapp.wording import label

Answers = Mapping[str, Callable[[], object]]  # by the text of their buttons


class Notice(QWidget):
    """A text, and a button for each answer."""

    def __init__(self) -> None:
        super().__init__()
        self.alarming = False
        self.until_run = False  # it no longer holds once a fit starts
        self.text = label()
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.buttons: list[QPushButton] = []
        self._answers = row()
        close = action(self, "Close", self.hide, tip="Close this message", picture="close")
        layout = row(self.text, self._answers, button(close), margins=(12, 4, 4, 4), spacing=6)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.hide()

    def say(self, text: str, answers: Answers | None = None, alarming: bool = False, until_run: bool = False) -> None:
        """Show this in place of what was said before. An empty text hides the notice."""
        self.alarming, self.until_run = alarming, until_run
        self.text.setText(text)
        for old in self.buttons:
            old.hide()
            old.deleteLater()
        self.buttons = []
        for name, answer in (answers or {}).items():
            self.buttons.append(QPushButton(name))
            self.buttons[-1].setFocusPolicy(Qt.FocusPolicy.TabFocus)
            self.buttons[-1].clicked.connect(functools.partial(self._answer, answer))
            self._answers.addWidget(self.buttons[-1])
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

    def __init__(self) -> None:
        super().__init__()
        self.latest = Notice()
        self.offers: list[Notice] = []
        self._column = column(self.latest, spacing=1)
        self.setLayout(self._column)

    def offer(self, text: str, answers: Answers) -> Notice:
        self.offers.append(Notice())
        self._column.addWidget(self.offers[-1])
        self.offers[-1].say(text, answers)
        return self.offers[-1]
