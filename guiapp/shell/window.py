"""The main window. It holds no state of its own: it builds the document, the controls and the views, and joins them."""

from PyQt6.QtCore import QEvent, Qt
from PyQt6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent
from PyQt6.QtWidgets import QAbstractButton, QDialog, QMainWindow, QWidget

from guiapp.control.assessor import Assessor
from guiapp.control.chore import Chore
from guiapp.control.disposal import dispose_in_background
from guiapp.control.files import Files
from guiapp.control.fitter import Fitter
from guiapp.control.listening import Listening
from guiapp.control.recovery import Recovery
from guiapp.dialogs.drops import dropped
from guiapp.document.document import Document
from guiapp.panels.model import ModelPanel
from guiapp.panels.notices import Notices
from guiapp.panels.runs import RunsPanel
from guiapp.panels.settings import SettingsPanel
from guiapp.panels.transport import Transport
from guiapp.panels.welcome import Welcome
from guiapp.shell.advice import Advice
from guiapp.shell.file_commands import FileCommands
from guiapp.shell.fit_commands import FitCommands
from guiapp.shell.layout import Layout
from guiapp.shell.menus import add_menus
from guiapp.shell.toolbar import add_toolbar
from guiapp.tracks.view import TracksView
from guiapp.voices.panel import VoicesPanel
from guiapp.worker import stop_workers


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        document = self.document = Document(self)
        self.fitter, self.listening, self.files = Fitter(document), Listening(document), Files(document)
        self.warmup, self.recovery = Chore(document), Recovery(document, self.files)
        Assessor(document)
        dispose_in_background(document)

        self.voices = VoicesPanel(document)
        self.settings, self.runs = SettingsPanel(document, self.voices), RunsPanel(document)
        self.tracks, self.model = TracksView(document, self.listening), ModelPanel(document)
        self.notices = Notices()
        chores = (self.files.opening, self.files.saving, *self.model.workbench.chores)
        self.transport = Transport(document, self.listening, self.fitter, chores, self.warmup)
        self.files.panels["workbench"] = self.model.workbench

        self.file_commands = commands = FileCommands(self, document, self.files, self.fitter)
        self.fit_commands = FitCommands(document, self.fitter, chores[0], self.tracks.painting, self._learn_selection)
        self.welcome = Welcome(
            [
                (commands.example, "Three people talk at once.\nHear them one by one."),
                (commands.open, "Any sound or video file,\nof any length."),
                (commands.record, "Best with two\nmicrophones."),
            ],
            self.files.recent,
            commands.open_paths,
        )
        self._may_close = False
        self._tabbed_to: QWidget | None = self.welcome.cards[0]
        self.places = Layout(
            self,
            notices=self.notices,
            welcome=self.welcome,
            tracks=self.tracks,
            settings=self.settings,
            runs=self.runs,
            plots=self.model,
            transport=self.transport,
        )
        self.advice = Advice(self)
        add_menus(self)
        add_toolbar(self)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.setAcceptDrops(True)

        document.recording_changed.connect(self._show_recording)
        document.work_changed.connect(self._show_title)
        commands.recording_began.connect(self.listening.player.pause)
        self._show_title()

    def show_voices(self) -> None:
        self.places.docks[0].show()
        self.settings.voices.set_open(True)

    def dragEnterEvent(self, event: QDragEnterEvent | None) -> None:
        if event and dropped(event):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent | None) -> None:
        if event and (paths := dropped(event)):
            self.file_commands.open_paths(paths)

    def event(self, event: QEvent | None) -> bool:
        """The space bar plays and pauses, unless the user has gone to a button by keyboard in order to press it."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            on_button = isinstance(self.focusWidget(), QAbstractButton)
            if event.key() == Qt.Key.Key_Space and on_button and self._tabbed_to is self.focusWidget():
                event.accept()
                return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        button = self.focusWidget()
        if event and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and isinstance(button, QAbstractButton):
            button.click()
        else:
            super().keyPressEvent(event)

    def focusNextPrevChild(self, forwards: bool) -> bool:
        moved = super().focusNextPrevChild(forwards)
        self._tabbed_to = self.focusWidget()
        return moved

    def closeEvent(self, event: QCloseEvent | None) -> None:
        assert event
        if self.document.modified and not self._may_close:
            event.ignore()
            self.file_commands.guard(self._close_anyway)
            return
        self.places.remember()
        for dialog in self.findChildren(QDialog):
            dialog.close()
        self.hide()
        self.listening.player.shutdown()
        self.fitter.stop()
        stop_workers()
        self.recovery.discard()
        self.files.release_take()

    def _close_anyway(self) -> None:
        self._may_close = True
        self.close()

    def _show_recording(self) -> None:
        self.places.show_work()
        self.tracks.setFocus()

    def _show_title(self) -> None:
        document = self.document
        name = document.path.name if document.path else document.recording.name if document.recording else ""
        self.setWindowTitle(f"{name.replace('[*]', '[*][*]')}[*] – Talkapart" if name else "Talkapart[*]")
        self.setWindowModified(document.modified)

    def _learn_selection(self, noise: bool) -> None:
        self.document.edit("Change the task", task="separate")
        self.show_voices()
        self.voices.learn_selection(noise)
