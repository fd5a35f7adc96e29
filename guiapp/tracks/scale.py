"""The scale of levels that all spectrograms share."""

import numpy as np
from PyQt6.QtCore import QRect, Qt
from PyQt6.QtGui import QPainter, QPaintEvent
from PyQt6.QtWidgets import QWidget

from guiapp.theme import colours
from guiapp.tracks.colourmaps import coloured
from guiapp.tracks.display import Display
from guiapp.widgets import scaled_font


class Scale(QWidget):
    def __init__(self, display: Display) -> None:
        super().__init__()
        self._display = display
        self.setFont(scaled_font(self, 0.82))
        self.setFixedSize(self.fontMetrics().horizontalAdvance("−000 −00 dB") + 22, self.fontMetrics().height() + 9)
        self.setToolTip("The level that each colour stands for, in decibels below full scale")
        display.changed.connect(self.update)

    def paintEvent(self, event: QPaintEvent | None) -> None:
        with QPainter(self) as painter:
            self.draw(painter)

    def draw(self, painter: QPainter) -> None:
        settings, ceiling = self._display.settings, self._display.ceiling_db
        if ceiling is not None:
            bar = QRect(0, 1, self.width(), 7)
            painter.drawImage(bar, coloured(np.linspace(0, 1, 256, dtype=np.float32)[None], settings.colours))
            painter.setPen(colours().muted)
            for side, text in (
                (Qt.AlignmentFlag.AlignLeft, f"{ceiling - settings.range_db:.0f}"),
                (Qt.AlignmentFlag.AlignRight, f"{ceiling:.0f} dB"),
            ):
                painter.drawText(self.rect(), side | Qt.AlignmentFlag.AlignBottom, text.replace("-", "−"))
