"""Someone in front of the main window, with a mouse and a keyboard."""

import time

from PyQt6 import sip
from PyQt6.QtCore import QCoreApplication, QEvent, QMimeData, QPoint, QPointF, Qt, QUrl
from PyQt6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence, QWheelEvent
from PyQt6.QtTest import QTest
from PyQt6.QtWidgets import QAbstractButton, QApplication, QFileDialog, QLineEdit, QMenu, QMessageBox

from engine.errors import TalkapartError
from guiapp.shell.window import MainWindow
from guiapp.worker import workers_busy
from tests.loopback import PATIENCE

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


class User:
    def __init__(self):
        self.window = MainWindow()
        self.document = self.window.document
        self.faults = faults = []  # errors that the window did not foresee
        self.document.failed.connect(lambda error: isinstance(error, TalkapartError) or faults.append(error))
        self.window.setWindowState(Qt.WindowState.WindowNoState)
        self.window.resize(1280, 690)
        self.window.show()
        self.window.advice.offer_leftovers()
        self.activate()

    def leave(self):
        """Close the window, whatever it asks."""
        if not (window := self.window):
            return
        self.until(lambda: not window.files.saving.busy)
        for question in self.dialogs():
            question.reject()
        if window.isVisible() and not window.close():
            self.answer("Discard")
        assert not window.isVisible()
        sip.delete(window)
        self.window = self.document = None

    # Waiting

    def breathe(self, seconds=0.0):
        QCoreApplication.processEvents()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        time.sleep(seconds)

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not (outcome := condition()):
            assert time.monotonic() < deadline, "waited in vain"
            self.breathe(0.003)
        return outcome

    def settle(self):
        """Wait until nothing is left to fit, draw, read or write."""

        def calm():
            """For several turns in a row, since one piece of work may start the next in the following turn."""
            for _ in range(4):
                if workers_busy() or self.window.fitter.busy:
                    return False
                self.breathe()
            return not workers_busy()

        self.until(calm)

    # Hands

    def activate(self):
        assert not QApplication.activeModalWidget(), "a dialog is in the way"
        self.until(lambda: self.window.activateWindow() or self.window.isActiveWindow())

    def press(self, *keys):
        for each in keys:
            self.activate()
            QTest.keySequence(self.window.windowHandle(), QKeySequence(each))
            self.breathe()

    def click(self, text, within=None):
        """Press the first visible button with this text."""
        buttons = (within or self.window).findChildren(QAbstractButton)
        QTest.mouseClick(next(each for each in buttons if each.text() == text and each.isVisible()), LEFT)
        self.breathe()

    def type(self, field, text):
        field.setFocus()
        field.selectAll()
        QTest.keyClicks(field, text)
        QTest.keyClick(field, Qt.Key.Key_Return)
        self.window.tracks.setFocus()
        self.breathe()

    def pick(self, box, text):
        """Choose an item of a combo box."""
        box.showPopup()
        box.view().setCurrentIndex(box.model().index(box.findText(text), 0))
        QTest.keyClick(box.view(), Qt.Key.Key_Return)
        self.breathe()

    def set(self, name, value):
        """Enter a setting of the task at hand."""
        self.type(self.window.settings.forms[self.document.choices.task].fields[name], str(value))

    def task(self, index):
        tabs = self.window.settings.tasks
        QTest.mouseClick(tabs, LEFT, pos=tabs.tabRect(index).center())
        self.breathe()

    def menu(self, *path):
        """Go through the menus by the beginnings of their texts, and trigger the last item."""
        holder = self.window.menuBar()
        for text in path:
            if isinstance(holder, QMenu):
                holder.aboutToShow.emit()
            item = next(each for each in holder.actions() if each.text().replace("&", "").startswith(text))
            holder = item.menu()
        assert item.isEnabled()
        item.trigger()
        self.breathe()

    def drag(self, widget, *points):
        """Press at the first point, move through the others, and let go."""
        points = [QPointF(point).toPoint() for point in points]
        QTest.mousePress(widget, LEFT, PLAIN, points[0])
        for point in points[1:]:
            QTest.mouseMove(widget, point)
        QTest.mouseRelease(widget, LEFT, PLAIN, points[-1])
        self.breathe()

    def stroke(self, *places, track="mixture"):
        """Drag over a spectrogram, through places in seconds and hertz."""
        view = self.window.tracks.lanes[track].spectrogram
        self.drag(view, *(QPointF(view.x_of(seconds), view.y_of(hertz)) for seconds, hertz in places))

    def select(self, start, stop):
        self.press("V")
        self.stroke((start, 2000), (stop, 2000))

    def wheel(self, widget, point, notches, modifier):
        turn, buttons, phase = QPoint(0, 120 * notches), Qt.MouseButton.NoButton, Qt.ScrollPhase.NoScrollPhase
        QApplication.sendEvent(widget, QWheelEvent(point, point, QPoint(), turn, buttons, modifier, phase, False))

    def drop(self, *paths):
        data, copy = QMimeData(), Qt.DropAction.CopyAction
        data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
        QApplication.sendEvent(self.window, QDragEnterEvent(QPoint(600, 300), copy, data, LEFT, PLAIN))
        QApplication.sendEvent(self.window, QDropEvent(QPointF(600, 300), copy, data, LEFT, PLAIN))

    def open(self, path):
        self.drop(path)
        self.settle()

    # Dialogs

    def dialogs(self, kind=(QMessageBox, QFileDialog)):
        return [dialog for dialog in self.window.findChildren(kind) if dialog.isVisible()]

    def answer(self, text):
        self.click(text, self.until(lambda: self.dialogs(QMessageBox))[0])

    def name_file(self, path):
        dialog = self.until(lambda: self.dialogs(QFileDialog))[0]
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()
        self.breathe()

    # Eyes

    @property
    def notice(self):
        latest = self.window.notices.latest
        return latest.text.text() if latest.isVisible() else ""

    @property
    def status(self):
        return self.window.transport.status.text

    @property
    def names(self):
        return [lane.header.name.text() for lane in self.window.tracks.lanes.values()]

    @property
    def heard(self):
        return {track.key: factor for track, factor in self.window.listening.heard()}
