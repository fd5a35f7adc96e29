"""Where the panels stand in the window. It is remembered from one launch to the next."""

from PyQt6.QtCore import QSettings, QSize, Qt
from PyQt6.QtGui import QGuiApplication
from PyQt6.QtWidgets import (
    QDockWidget,
    QFrame,
    QMainWindow,
    QScrollArea,
    QSplitter,
    QStackedWidget,
    QStatusBar,
    QWidget,
)

from guiapp.widgets import column

_SIZE = QSize(1440, 860)  # at the first launch; on a smaller screen the window fills it
_SIDE = Qt.DockWidgetArea


class Layout:
    """Only `welcome` is shown until there is something to work on."""

    def __init__(
        self,
        window: QMainWindow,
        *,
        notices: QWidget,
        welcome: QWidget,
        tracks: QWidget,
        settings: QWidget,
        runs: QWidget,
        plots: QSplitter,
        transport: QWidget,
    ) -> None:
        self._window = window
        self._pages = QStackedWidget()
        self._pages.addWidget(welcome)
        self._pages.addWidget(tracks)
        centre = QWidget()
        centre.setLayout(column(notices, self._pages, spacing=0))
        window.setCentralWidget(centre)

        left = QSplitter(Qt.Orientation.Vertical)
        left.setHandleWidth(1)
        left.setChildrenCollapsible(False)
        left.addWidget(_scrolling(settings))
        left.addWidget(runs)
        left.setSizes([440, 165])
        self._splitters = {"window/left": left, "window/right": plots}
        self.docks = [
            self._dock("&Settings and runs", left, _SIDE.LeftDockWidgetArea),
            self._dock("&Plots", plots, _SIDE.RightDockWidgetArea),
        ]

        bar = QStatusBar()
        bar.setSizeGripEnabled(False)
        bar.addPermanentWidget(transport, 1)
        window.setStatusBar(bar)

        screen = QGuiApplication.primaryScreen()
        if not window.restoreGeometry(QSettings().value("window/geometry", b"")) and screen:
            window.resize(_SIZE.boundedTo(0.9 * screen.availableSize()))
            if window.size() != _SIZE:
                window.setWindowState(Qt.WindowState.WindowMaximized)

    def show_work(self) -> None:
        """Replace the welcome by the tracks and the panels around them."""
        if self._pages.currentIndex():
            return
        self._pages.setCurrentIndex(1)
        for dock in self.docks:
            dock.toggleViewAction().setEnabled(True)  # type: ignore[union-attr]
            dock.show()
        widths = [244, max(round(0.29 * self._window.width()), 360)]
        self._window.resizeDocks(self.docks, widths, Qt.Orientation.Horizontal)
        self._window.restoreState(QSettings().value("window/docks", b""))
        for key, splitter in self._splitters.items():
            splitter.restoreState(QSettings().value(key, b""))

    def remember(self) -> None:
        settings = QSettings()
        settings.setValue("window/geometry", self._window.saveGeometry())
        if self._pages.currentIndex():
            settings.setValue("window/docks", self._window.saveState())
            for key, splitter in self._splitters.items():
                settings.setValue(key, splitter.saveState())

    def _dock(self, title: str, content: QWidget, side: Qt.DockWidgetArea) -> QDockWidget:
        dock = QDockWidget(title)
        dock.setObjectName(side.name)
        dock.setWidget(content)
        dock.setTitleBarWidget(QWidget())
        dock.toggleViewAction().setEnabled(False)  # type: ignore[union-attr]
        self._window.addDockWidget(side, dock)
        dock.hide()
        return dock


def _scrolling(content: QWidget) -> QScrollArea:
    area = QScrollArea()
    area.setWidget(content)
    area.setWidgetResizable(True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setMinimumWidth(content.minimumSizeHint().width() + 16)
    return area
