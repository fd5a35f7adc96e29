"""Spectra stacked like ridges over one frequency axis, each with its label."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg
from PyQt6.QtCore import QPointF, QRectF, QSize, Qt
from PyQt6.QtGui import QColor, QPainter, QPaintEvent, QPen, QPolygonF

from engine.arrays import Doubles, Floats
from guiapp.theme import colours, faded, talker_colour
from guiapp.widgets import scaled_font
from guiapp.workbench.cells import RIGHT, Cell, Cells
from guiapp.workbench.naming import percent

_TITLE, _RULER = 22, 17
_NUMBER, _GUTTER, _SHARE = 24, 84, 36  # where the numbers end and the ridges begin, and the room after them


@dataclass(frozen=True, eq=False)
class Ridge:
    label: str
    tip: str
    heights: Floats  # 0 to 1, at each of the frequencies
    share: float
    marks: tuple[float, ...] = ()  # in hertz


class Ridges(Cells):
    """One row for each ridge. Without `Cells.clickable` it only shows them."""

    def __init__(self, title: str, remark: str, least_height: int) -> None:
        super().__init__(title)
        self.ridges: Sequence[Ridge] = ()
        self.lit: Collection[int] = ()
        self._remark, self._least_height = remark, least_height
        self._frequencies: Doubles = np.ones(1)
        self._top_hz = 1.0
        self._talker: int | None = None

    def show_ridges(self, ridges: Sequence[Ridge], frequencies: Doubles, top_hz: float, talker: int | None) -> None:
        self.ridges, self._frequencies, self._talker = ridges, frequencies, talker
        self._top_hz = min(top_hz, frequencies[-1])
        self.set_shape(len(ridges), 1)

    def light(self, rows: Collection[int]) -> None:
        if rows != self.lit:
            self.lit = rows
            self.update()

    def minimumSizeHint(self) -> QSize:
        return QSize(200, _TITLE + _RULER + self._least_height * len(self.ridges))

    def area(self, cell: Cell) -> QRectF:
        height = (self.height() - _TITLE - _RULER) / len(self.ridges)
        return QRectF(0, _TITLE + cell[0] * height, self.width(), height)

    def tip(self, cell: Cell) -> str:
        return self.ridges[cell[0]].tip

    def paintEvent(self, event: QPaintEvent | None) -> None:
        assert event
        with QPainter(self) as painter:
            self.paint_title(painter, _TITLE, self._remark)
            painter.setFont(scaled_font(self, 0.85))
            if self.ridges:
                self._paint_ruler(painter)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for row, ridge in enumerate(self.ridges):
                if self.area((row, 0)).intersects(QRectF(event.rect())):
                    self._paint_row(painter, row, ridge)

    def _x(self, hertz: float | Doubles) -> Doubles:
        return _GUTTER + np.asarray(hertz) / self._top_hz * (self.width() - _GUTTER - _SHARE)

    def _paint_ruler(self, painter: QPainter) -> None:
        theme, bottom = colours(), self.height() - _RULER
        for hertz in range(0, round(self._top_hz) + 1, 1000):
            x = int(self._x(hertz))
            painter.setPen(faded(theme.grid, 0.6))
            painter.drawLine(x, _TITLE, x, bottom + 2)
            painter.setPen(theme.muted)
            painter.drawText(QRectF(x - 20, bottom, 40, _RULER), Qt.AlignmentFlag.AlignCenter, f"{hertz // 1000}")
        painter.drawText(QRectF(0, bottom, _GUTTER - 12, _RULER), RIGHT, "kHz")

    def _paint_row(self, painter: QPainter, row: int, ridge: Ridge) -> None:
        theme, area, lit = colours(), self.area((row, 0)), row in self.lit
        colour = theme.accent if self._talker is None else talker_colour(self._talker)
        if lit:
            painter.fillRect(area, faded(colour, 0.16))
        self.paint_attention(painter, (row, 0))
        top, height = area.top(), area.height()
        painter.setPen(theme.muted)
        painter.drawText(QRectF(0, top, _NUMBER, height), RIGHT, str(row + 1))
        painter.drawText(QRectF(area.right() - _SHARE, top, _SHARE - 6, height), RIGHT, percent(ridge.share))
        painter.setPen(theme.text)
        painter.drawText(QRectF(_NUMBER, top, _GUTTER - _NUMBER - 6, height), RIGHT, ridge.label)

        base, rise = area.bottom() - 1, height - 2.5
        outline = self._outline(ridge.heights, base, rise)
        strength = 0.45 if self.lit and not lit else 1.0
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(faded(colour, 0.6 if lit else 0.3 * strength))
        painter.drawPolygon(outline)
        painter.setPen(QPen(faded(colour, strength), 0))  # a cosmetic pen is many times as fast
        painter.drawPolyline(outline.mid(1, len(outline) - 2))
        self._paint_marks(painter, ridge, base, rise, faded(theme.text, strength))

    def _outline(self, heights: Floats, base: float, rise: float) -> QPolygonF:
        """From the baseline along the ridge and back. Where bins share a pixel, the highest is kept."""
        count = int(np.searchsorted(self._frequencies, self._top_hz, side="right"))
        firsts = np.arange(0, count, max(round(count / (self.width() * self.devicePixelRatioF())), 1))
        outline = pg.functions.create_qpolygonf(len(firsts) + 2)
        points = pg.functions.ndarray_from_qpolygonf(outline)
        points[1:-1, 0] = self._x(self._frequencies[firsts])
        points[1:-1, 1] = base - rise * np.maximum.reduceat(heights[:count], firsts)
        points[0], points[-1] = (points[1, 0], base), (points[-2, 0], base)
        return outline

    def _paint_marks(self, painter: QPainter, ridge: Ridge, base: float, rise: float, colour: QColor) -> None:
        """A dot on each peak. Its number stands within the row, on the side where there is room."""
        marks = [hertz for hertz in ridge.marks if hertz < self._top_hz]
        places = [float(self._x(hertz)) for hertz in marks]
        free, metrics = float(_NUMBER + 8), painter.fontMetrics()
        for hertz, x, following in zip(marks, places, [*places[1:], self.width() - _SHARE + 8], strict=False):
            y = base - rise * float(np.interp(hertz, self._frequencies, ridge.heights))
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colour)
            painter.drawEllipse(QPointF(x, y), 2, 2)
            text, height = f"{hertz:.0f}", metrics.capHeight()
            width = metrics.horizontalAdvance(text)
            left = x - 4 - width if x - 4 - width >= free else x + 4
            if left + width < following - 3:
                painter.setPen(colour)
                painter.drawText(QPointF(left, min(max(y + height / 2, base - rise + height + 1), base - 2)), text)
            free = max(left + width, x) + 5
