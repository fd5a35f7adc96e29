"""What the microphones hear right now: a level meter and a scrolling spectrogram."""

import time

import numpy as np
import pyqtgraph as pg
from PyQt6.QtCore import QRectF, Qt, pyqtSignal
from PyQt6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PyQt6.QtWidgets import QWidget

from engine.monitor import SECONDS, TOP_HZ, Monitor
from guiapp.plots.base import Plot
from guiapp.theme import colours
from guiapp.tracks.colourmaps import COLOUR_MAPS, lookup_table

_QUIET_DB = -60.0
_HOT_DB = -6.0
_FALL_DB = 30.0  # per second
_GOOD, _HOT = QColor("#009e73"), QColor("#e69f00")
_SHOWN_DB = (-100, -20)


class Meter(QWidget):
    """One channel's peak level, with a light that stays on once it has clipped."""

    clicked = pyqtSignal()

    def __init__(self) -> None:
        super().__init__()
        self.decibels, self.clipped = _QUIET_DB, False
        self._shown_at = time.monotonic()
        self.setFixedHeight(self.fontMetrics().height() + 4)
        self.setToolTip("Aim for peaks from -24 to -6 dB. After a clip, turn the input down. Click to clear the light.")

    def show_level(self, decibels: float, clipped: bool) -> None:
        """The bar rises at once and falls slowly."""
        now = time.monotonic()
        self.decibels = max(decibels, self.decibels - _FALL_DB * (now - self._shown_at), _QUIET_DB)
        self.clipped, self._shown_at = clipped, now
        self.update()

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        self.clicked.emit()

    def paintEvent(self, event: QPaintEvent | None) -> None:
        theme, unit, height = colours(), self.fontMetrics().horizontalAdvance("< -60 dB") + 12, self.height()
        light = QRectF(self.width() - 0.7 * unit, 0, 0.7 * unit, height)
        figure = QRectF(light.left() - unit, 0, unit - 8, height)
        trough = QRectF(0, height / 2 - 5, figure.left(), 10)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for colour, top in ((theme.grid, 0), (_HOT, self.decibels), (_GOOD, min(self.decibels, _HOT_DB))):
                painter.setBrush(colour)
                painter.drawRoundedRect(trough.adjusted(0, 0, -trough.width() * min(top, 0) / _QUIET_DB, 0), 3, 3)
            painter.setBrush(theme.alarm if self.clipped else theme.grid)
            painter.drawRoundedRect(light, 4, 4)
            painter.setPen(theme.surface if self.clipped else theme.muted)
            painter.drawText(light, Qt.AlignmentFlag.AlignCenter, "Clip")
            painter.setPen(theme.muted)
            text = f"{'< ' if self.decibels <= _QUIET_DB else ''}{round(self.decibels)} dB"
            painter.drawText(figure, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, text)


class LiveSpectrogram(Plot):
    """The last few seconds, with the present at the right."""

    def __init__(self) -> None:
        super().__init__("What the microphones hear", "Time (s)", "Frequency (kHz)")
        self._monitor: Monitor | None = None
        self.image = pg.ImageItem(lut=lookup_table(COLOUR_MAPS[0]))
        self.plotItem.addItem(self.image)
        self.plotItem.setRange(xRange=(-SECONDS, 0), yRange=(0, TOP_HZ / 1000), padding=0)
        self.setMinimumHeight(200)

    def show_monitor(self, monitor: Monitor) -> None:
        self._monitor = monitor
        self.invalidate()

    def redraw(self) -> None:
        if self._monitor:
            shades = np.interp(self._monitor.spectrogram, _SHOWN_DB, (0, 255)).astype(np.uint8)
            self.image.setImage(shades, levels=None, autoLevels=False)
            self.image.setRect(-SECONDS, 0, SECONDS, self._monitor.top_hz / 1000)
