"""What all dialogs share: a body, a line for messages, a progress bar, buttons and a worker."""

import logging
import time
from collections.abc import Callable
from typing import Any

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QPalette
from PyQt6.QtWidgets import QDialog, QDialogButtonBox, QLabel, QProgressBar, QPushButton, QVBoxLayout, QWidget

from engine.errors import TalkapartError, explained
from engine.remaining import seconds_left, spoken
from guiapp.theme import colours
from guiapp.wording import label
from guiapp.worker import Handler, Job, Worker


class Dialog(QDialog):
    """Subclasses fill `body`, which is disabled while `work` goes on."""

    def __init__(self, title: str, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.worker = Worker(self.show_error, self)
        self.worker.busy_changed.connect(self._end_work)
        self.body = QWidget()
        self.message = label()
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.message.hide()
        self._bar = QProgressBar()
        self._bar.setRange(0, 1000)
        self._bar.setTextVisible(False)
        self._bar.setFixedHeight(6)
        self._bar.hide()
        self._buttons = QDialogButtonBox()
        self._began = 0.0
        self.column = QVBoxLayout(self)
        self.column.setContentsMargins(16, 16, 16, 14)
        self.column.setSpacing(10)
        for widget in (self.body, self.message, self._bar, self._buttons):
            self.column.addWidget(widget)

    @property
    def working(self) -> bool:
        return not self._bar.isHidden()

    def add_button(self, text: str, action: Callable[[], object], main: bool = False) -> QPushButton:
        """Add a button. Enter presses the main one."""
        button, role = QPushButton(text), QDialogButtonBox.ButtonRole
        button.clicked.connect(lambda: action())
        self._buttons.addButton(button, role.AcceptRole if main else role.RejectRole)
        button.setAutoDefault(main)
        button.setDefault(main)
        return button

    def say(self, text: str, alarm: bool = False) -> None:
        """Show a message, or with an empty text none."""
        show_text(self.message, text, alarm)
        self.message.setVisible(bool(text))
        if self.isVisible():
            self.resize(self.width(), max(self.height(), self.column.minimumHeightForWidth(self.width())))

    def show_error(self, error: Exception) -> None:
        if not isinstance(error, TalkapartError):
            logging.getLogger("talkapart").error("In the dialog %r", self.windowTitle(), exc_info=error)
        self.say(explained(error, "this"), alarm=True)

    def work(self, job: Job, on_step: Handler, on_done: Callable[[Any], object]) -> None:
        """Run a job under the progress bar. `on_step` should call `show_progress`."""
        self._began = time.monotonic()
        self._bar.setValue(0)
        self._set_working(True)
        self.say("")
        self.worker.start(job, on_step, on_done)

    def show_progress(self, doing: str, share: float) -> None:
        left = seconds_left(time.monotonic() - self._began, share)
        self._bar.setValue(round(share * self._bar.maximum()))
        self.say(f"{doing}…" + (f" About {spoken(left)} left." if left and left > 1 else ""))

    def working_changed(self) -> None:
        """Subclasses bring their buttons up to date here."""

    def done(self, result: int) -> None:
        self.worker.cancel()
        super().done(result)

    def _end_work(self, busy: bool) -> None:
        if self.working and not busy:
            self.say("")
            self._set_working(False)

    def _set_working(self, working: bool) -> None:
        self._bar.setVisible(working)
        self.body.setEnabled(not working)
        self.working_changed()


def show_text(widget: QLabel, text: str, alarm: bool) -> None:
    """Set a label's text, in red if it must be noticed."""
    palette = widget.palette()
    palette.setColor(QPalette.ColorRole.WindowText, colours().alarm if alarm else colours().text)
    widget.setPalette(palette)
    widget.setText(text)


def side_button(text: str, tip: str, action: Callable[[], object]) -> QPushButton:
    """A button within a dialog's body, which Enter does not press."""
    button = QPushButton(text)
    button.setToolTip(tip)
    button.setAutoDefault(False)
    button.clicked.connect(lambda: action())
    return button
