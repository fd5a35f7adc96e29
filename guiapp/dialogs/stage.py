"""Talkers around two microphones, seen from above."""

import math
from collections.abc import Sequence

from PyQt6.QtCore import QPointF, QRectF, Qt, pyqtSignal
from PyQt6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PyQt6.QtWidgets import QWidget

from guiapp.theme import colours, talker_colour

_DOT = 11  # pixels of radius
_MARGIN = 40


class Stage(QWidget):
    """Each talker is a numbered dot that can be dragged along the arc."""

    moved = pyqtSignal(int, float)  # which talker, and to how many degrees

    def __init__(self) -> None:
        super().__init__()
        self._angles: list[float] = []
        self._held: int | None = None
        self.setMinimumSize(360, 190)
        self.setToolTip("Drag a talker along the arc.")
        self.setAccessibleName("Where the talkers stand")

    def set_angles(self, angles: Sequence[float]) -> None:
        self._angles = list(angles)
        self.update()

    def place_of(self, degrees: float, beyond: float = 0) -> QPointF:
        """The point at this angle, on the arc or some pixels beyond it."""
        radius, angle = self._radius() + beyond, math.radians(degrees)
        return self._centre() - QPointF(radius * math.cos(angle), radius * math.sin(angle))

    def paintEvent(self, event: QPaintEvent | None) -> None:
        theme, centre, radius = colours(), self._centre(), self._radius()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(theme.grid)
            painter.setBrush(theme.surface)
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)
            painter.setPen(QPen(theme.grid, 2))
            painter.drawArc(_around(centre, radius, radius), 0, 180 * 16)
            for index, degrees in enumerate(self._angles):
                painter.setPen(QPen(talker_colour(index), 1, Qt.PenStyle.DashLine))
                painter.drawLine(centre, self.place_of(degrees))
            painter.setPen(theme.muted)
            for degrees in range(0, 181, 45):
                spot = self.place_of(degrees, 22 if degrees == 90 else 30)
                painter.drawText(_around(spot, 30, 10), Qt.AlignmentFlag.AlignCenter, f"{degrees}°")
            painter.drawText(_around(centre + QPointF(0, 17), 80, 10), Qt.AlignmentFlag.AlignCenter, "Microphones")
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.text)
            for side in (-1, 1):
                painter.drawRoundedRect(_around(centre + QPointF(10 * side, 0), 3.5, 6), 3.5, 3.5)
            for index, degrees in enumerate(self._angles):
                dot = _around(self.place_of(degrees), _DOT, _DOT)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(talker_colour(index))
                painter.drawEllipse(dot)
                painter.setPen(QColor("white" if talker_colour(index).lightness() < 110 else "black"))
                painter.drawText(dot, Qt.AlignmentFlag.AlignCenter, str(index + 1))

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        if event:
            gaps = [(self.place_of(degrees) - event.position()).manhattanLength() for degrees in self._angles]
            self._held = gaps.index(min(gaps)) if gaps and min(gaps) < 3 * _DOT else None

    def mouseMoveEvent(self, event: QMouseEvent | None) -> None:
        if event and self._held is not None:
            offset = self._centre() - event.position()
            self.moved.emit(self._held, round(math.degrees(math.atan2(max(0.0, offset.y()), offset.x()))))

    def _centre(self) -> QPointF:
        return QPointF(self.width() / 2, self.height() - 0.8 * _MARGIN)

    def _radius(self) -> float:
        return min(self.width() / 2 - 1.4 * _MARGIN, self.height() - 1.7 * _MARGIN)


def _around(centre: QPointF, across: float, up: float) -> QRectF:
    return QRectF(centre.x() - across, centre.y() - up, 2 * across, 2 * up)
