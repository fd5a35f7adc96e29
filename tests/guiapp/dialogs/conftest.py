import pytest
from PyQt6 import sip
from PyQt6.QtWidgets import QApplication, QMessageBox

from tests.loopback import PATIENCE


@pytest.fixture
def until(qtbot):
    return lambda condition: qtbot.waitUntil(lambda: bool(condition()), timeout=1000 * PATIENCE)


@pytest.fixture
def opened():
    """Open a dialog, which is closed after the test if it is still there."""
    dialogs = []

    def open_dialog(dialog):
        dialogs.append(dialog)
        dialog.open()
        return dialog

    yield open_dialog
    for dialog in dialogs:
        if not sip.isdeleted(dialog):
            dialog.done(0)


@pytest.fixture
def answer(until):
    """Wait for a question, and press the button with this text."""

    def questions():
        return [box for box in QApplication.topLevelWidgets() if isinstance(box, QMessageBox) and box.isVisible()]

    def press(text):
        until(questions)
        next(button for button in questions()[0].buttons() if button.text() == text).click()

    return press
