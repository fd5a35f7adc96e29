"""The main window. It holds no state of its own: it builds the document, the controls and the views, and joins them."""

import functools
from pathlib import Path

from PyQt6.QtCore import QEvent, QSettings, QSize, Qt
from PyQt6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QKeyEvent
from PyQt6.QtWidgets import (
    QAbstractButton,
    QDialog,
    QDockWidget,
    QFrame,
    QMainWindow,
    QScrollArea,
    QSplitter,
    QStackedWidget,
    QStatusBar,
    QWidget,
)

from engine.errors import OneMicrophoneError
from guiapp.control.assessor import Assessor
from guiapp.control.chore import Chore
from guiapp.control.files import Files
from guiapp.control.fitter import Fitter
from guiapp.control.listening import Listening
from guiapp.control.recovery import Recovery
from guiapp.document.document import Document
from guiapp.panels.model import ModelPanel
from guiapp.panels.notices import Notices
from guiapp.panels.runs import RunsPanel
from guiapp.panels.settings import SettingsPanel
from guiapp.panels.transport import Transport
from guiapp.panels.welcome import Welcome
from guiapp.shell.file_commands import FileCommands
from guiapp.shell.fit_commands import FitCommands
from guiapp.shell.menus import add_menus, add_toolbar
from guiapp.sound.takes import discard_take, unsaved_takes
from guiapp.tracks.view import TracksView
from guiapp.voices.panel import VoicesPanel
from guiapp.widgets import column
from guiapp.worker import stop_workers

_SIZE = QSize(1440, 860)  # at the first launch; on a smaller screen the window fills it


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        document = self.document = Document(self)
        self.fitter, self.listening, self.files = Fitter(document), Listening(document), Files(document)
        self.warmup, self.recovery = Chore(document), Recovery(document, self.files)
        Assessor(document)

        self.voices = VoicesPanel(document)
        self.settings, self.runs = SettingsPanel(document, self.voices), RunsPanel(document)
        self.tracks, self.model = TracksView(document, self.listening), ModelPanel(document)
        self.notices = Notices(document)
        chores = (self.files.opening, self.files.saving)
        self.transport = Transport(document, self.listening, self.fitter, chores, self.warmup)
        self.files.panels["workbench"] = self.model.workbench

        self.file_commands = commands = FileCommands(self, document, self.files)
        self.fit_commands = FitCommands(document, self.fitter, chores[0], self.tracks.painting, self._learn_selection)
        self.welcome = Welcome(
            [
                (commands.example, "Three people talk at once.\nHear them one by one."),
                (commands.open, "Any sound or video file,\nof any length."),
                (commands.record, "Best with two\nmicrophones."),
            ]
        )
        self._may_close = False
        self._tabbed_to: QWidget | None = self.welcome.cards[0]
        self._lay_out()
        add_menus(self)
        add_toolbar(self)
        self._restore_layout()
        self.setAcceptDrops(True)

        document.recording_changed.connect(self._show_recording)
        document.work_changed.connect(self._show_title)
        document.failed.connect(self._explain_one_microphone)
        self.fitter.started.connect(self._withdraw_complaints)
        self._show_title()

    def offer_leftovers(self) -> None:
        """Offer back what a crash, or closing in the middle of a recording, has left unsaved."""
        guarded = self.file_commands.guard
        for leftover in self.recovery.leftovers():
            recover = functools.partial(guarded, functools.partial(self.recovery.recover, leftover))
            text = f"Talkapart ended before your work on {leftover.name} was saved."
            self.notices.offer(text, {"Recover": recover, "Delete": leftover.discard})
        for take in unsaved_takes():
            opening = functools.partial(self.file_commands.open_paths, [take])
            text = f"{take.stem} has not been saved."
            self.notices.offer(text, {"Open": opening, "Delete": functools.partial(discard_take, take)})

    def dragEnterEvent(self, event: QDragEnterEvent | None) -> None:
        if event and _dropped(event):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent | None) -> None:
        if event and (paths := _dropped(event)):
            self.file_commands.open_paths(paths)

    def event(self, event: QEvent | None) -> bool:
        """The space bar plays and pauses, unless the user has gone to a button by keyboard in order to press it."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            on_button = isinstance(self.focusWidget(), QAbstractButton)
            if event.key() == Qt.Key.Key_Space and on_button and self._tabbed_to is self.focusWidget():
                event.accept()
                return True
        return super().event(event)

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
        QSettings().setValue("window/geometry", self.saveGeometry())
        if self.document.recording:
            QSettings().setValue("window/docks", self.saveState())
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

    def _lay_out(self) -> None:
        self._pages = QStackedWidget()
        self._pages.addWidget(self.welcome)
        self._pages.addWidget(self.tracks)
        centre = QWidget()
        centre.setLayout(column(self.notices, self._pages, spacing=0))
        self.setCentralWidget(centre)

        self._settings_area = QScrollArea()
        self._settings_area.setWidget(self.settings)
        self._settings_area.setWidgetResizable(True)
        self._settings_area.setFrameShape(QFrame.Shape.NoFrame)
        self._settings_area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._settings_area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._settings_area.setMinimumWidth(self.settings.minimumSizeHint().width() + 16)
        left = QSplitter(Qt.Orientation.Vertical)
        left.setHandleWidth(1)
        left.addWidget(self._settings_area)
        left.addWidget(self.runs)
        left.setSizes([420, 190])
        self._docks = [
            self._dock("Settings and runs", left, Qt.DockWidgetArea.LeftDockWidgetArea),
            self._dock("Plots", self.model, Qt.DockWidgetArea.RightDockWidgetArea),
        ]
        bar = QStatusBar()
        bar.setSizeGripEnabled(False)
        bar.addPermanentWidget(self.transport, 1)
        self.setStatusBar(bar)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)

    def _dock(self, title: str, content: QWidget, side: Qt.DockWidgetArea) -> QDockWidget:
        dock = QDockWidget(title)
        dock.setObjectName(title)
        dock.setWidget(content)
        dock.setTitleBarWidget(QWidget())
        self.addDockWidget(side, dock)
        dock.hide()
        return dock

    def _restore_layout(self) -> None:
        screen = QGuiApplication.primaryScreen()
        if not self.restoreGeometry(QSettings().value("window/geometry", b"")) and screen:
            self.resize(_SIZE.boundedTo(0.9 * screen.availableSize()))
            if self.size() != _SIZE:
                self.setWindowState(Qt.WindowState.WindowMaximized)

    def _show_recording(self) -> None:
        if self._pages.currentWidget() is self.welcome:
            self._pages.setCurrentWidget(self.tracks)
            if not self.restoreState(QSettings().value("window/docks", b"")):
                for dock in self._docks:
                    dock.show()
                self.resizeDocks(self._docks, [240, max(round(0.29 * self.width()), 360)], Qt.Orientation.Horizontal)
        self.tracks.setFocus()
        self.voices.explain("")

    def _show_title(self) -> None:
        document = self.document
        name = document.path.name if document.path else document.recording.name if document.recording else ""
        self.setWindowTitle(f"{name.replace('[*]', '[*][*]')}[*] – Talkapart" if name else "Talkapart[*]")
        self.setWindowModified(document.modified)

    def _learn_selection(self, noise: bool) -> None:
        self.document.edit("Change the task", task="separate")
        self._reveal_voices()
        self.voices.learn_selection(noise)

    def _explain_one_microphone(self, error: Exception) -> None:
        if isinstance(error, OneMicrophoneError):
            self.voices.explain(str(error))
            self._reveal_voices()

    def _reveal_voices(self) -> None:
        self._docks[0].show()
        self.settings.voices.set_open(True)

    def _withdraw_complaints(self) -> None:
        self.notices.withdraw_error()
        self.voices.explain("")


def _dropped(event: QDropEvent) -> list[Path]:
    data = event.mimeData()
    return [Path(url.toLocalFile()) for url in (data.urls() if data else []) if url.isLocalFile()]
