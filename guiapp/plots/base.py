"""The base of every plot: themed, saveable, and drawn only while it can be seen."""

import pyqtgraph as pg
from PyQt6.QtCore import QEvent, Qt, QTimer
from PyQt6.QtGui import QColor, QContextMenuEvent, QFont, QFontMetrics, QPainter, QPaintEvent, QPen, QShowEvent
from PyQt6.QtWidgets import QMenu, QWidget

from guiapp.plots.saving import save_action
from guiapp.theme import colours
from guiapp.widgets import scaled_font
from guiapp.wording import plain

pg.setConfigOptions(imageAxisOrder="row-major", antialias=True)

_REDRAW_MS = 60  # at least, between two redraws


class Plot(pg.PlotWidget):
    """Subclasses draw in `redraw`, and call `invalidate` when what they show has changed."""

    def __init__(self, title: str, x: str = "", y: str = "", parent: QWidget | None = None) -> None:
        super().__init__(parent, enableMenu=False)
        self._labels = {"bottom": x, "left": y}
        self._placeholder = ""
        self._stale = self._unstyled = True
        self._rest = QTimer(self)
        self._rest.setSingleShot(True)
        self._rest.timeout.connect(self._refresh)
        self.setAccessibleName(title)
        self.setWindowTitle(title)
        self.setMinimumSize(160, 90)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.plotItem.hideButtons()
        self.plotItem.setMouseEnabled(False, False)
        self.plotItem.setContentsMargins(2, 0, 10, 2)
        for side in self._labels:
            self.plotItem.getAxis(side).enableAutoSIPrefix(False)
        self.destroyed.connect(self.plotItem.ctrlMenu.deleteLater)  # pyqtgraph gives it no parent
        self.addAction(save_action(self))

    def redraw(self) -> None:
        """Bring the items up to date, in the present theme's colours."""

    def invalidate(self) -> None:
        """Have `redraw` called soon, or when the plot is next shown."""
        self._stale = True
        if not self._rest.isActive():
            self._rest.start(0)

    def set_placeholder(self, text: str) -> None:
        """Show `text` in place of the plot, or with an empty one the plot again."""
        if text != self._placeholder:
            self._placeholder = text
            self.plotItem.setVisible(not text)
            self.viewport().update()

    def set_labels(self, title: str | None = None, x: str | None = None, y: str | None = None) -> None:
        """Change the title or an axis's label."""
        old = self._labels
        labels = {"bottom": old["bottom"] if x is None else x, "left": old["left"] if y is None else y}
        if labels != old or title not in (None, self.accessibleName()):
            self._labels = labels
            self.setAccessibleName(self.accessibleName() if title is None else title)
            self._restyle()

    def small_font(self) -> QFont:
        """The font of ticks and of labels within the plot."""
        return scaled_font(self)

    def pen(self, colour: QColor, width: float = 1, style: Qt.PenStyle = Qt.PenStyle.SolidLine) -> QPen:
        """A pen that is as bold at any scale. pyqtgraph's own count the screen's pixels."""
        return pg.mkPen(colour, width=width * self.devicePixelRatioF(), style=style)

    def menu(self, event: QContextMenuEvent) -> QMenu:
        """The menu for a right click. Subclasses may add to it."""
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addActions(self.actions())
        return menu

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.menu(event).popup(event.globalPos())

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._refresh()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and "_rest" in vars(self):
            self._unstyled = True
            self.invalidate()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._placeholder:
            with QPainter(self.viewport()) as painter:
                painter.setPen(colours().muted)
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.rect().adjusted(24, 0, -24, 0), flags, self._placeholder)

    def _refresh(self) -> None:
        if self._stale and self.isVisible():
            if self._unstyled:
                self._restyle()
            self._stale = False
            self.redraw()
            self._rest.start(_REDRAW_MS)

    def _restyle(self) -> None:
        theme, font = colours(), self.small_font()
        self._unstyled = False
        self.setBackground(theme.surface)
        self.plotItem.setTitle(
            plain(self.accessibleName()), color=theme.text, size=f"{font.pointSize() + 1}pt", bold=True
        )
        self.plotItem.titleLabel.setMaximumHeight(24)
        self.plotItem.layout.setRowFixedHeight(0, 24)
        for side, text in self._labels.items():
            axis = self.plotItem.getAxis(side)
            axis.setPen(self.pen(theme.grid))
            axis.setTextPen(theme.muted)
            axis.setStyle(tickFont=font, tickLength=4, maxTickLevel=1)
            axis.setLabel(text or None, **{"color": theme.muted.name(), "font-size": f"{font.pointSize()}pt"})
        line = QFontMetrics(font).height()
        self.plotItem.getAxis("bottom").setHeight(2 * line + 2 if self._labels["bottom"] else None)
