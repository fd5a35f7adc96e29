"""Strips as a figure to save: with their names, and without their controls."""

from collections.abc import Sequence

from PyQt6.QtCore import QRect, Qt
from PyQt6.QtGui import QPainter, QPaintEvent
from PyQt6.QtWidgets import QWidget

from guiapp.theme import colours
from guiapp.tracks.scale import Scale
from guiapp.tracks.strip import Strip

_MARGIN, _GAP = 8, 3


class Figure(QWidget):
    """The scale stands beside the first strip, which is the ruler."""

    def __init__(self, strips: Sequence[Strip], scale: Scale) -> None:
        super().__init__()
        self._strips, self._scale = strips, scale
        self._names = scale.width() + 2 * _MARGIN
        self.setAccessibleName(strips[1].accessibleName() if len(strips) == 2 else "Tracks")
        height = sum(strip.height() + _GAP for strip in strips)
        self.resize(self._names + strips[0].width() + _MARGIN, height + 2 * _MARGIN)

    def paintEvent(self, event: QPaintEvent | None) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), colours().surface)
            painter.translate(_MARGIN, _MARGIN)
            painter.setFont(self._scale.font())
            self._scale.draw(painter)
            painter.translate(self._names - _MARGIN, 0)
            for strip in self._strips:
                if strip is not self._strips[0]:
                    place = QRect(_MARGIN - self._names, 0, self._scale.width(), strip.height())
                    painter.setFont(self.font())
                    painter.setPen(colours().text)
                    painter.drawText(
                        place, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextWordWrap, strip.accessibleName()
                    )
                painter.setFont(strip.font())
                strip.draw(painter)
                painter.translate(0, strip.height() + _GAP)
