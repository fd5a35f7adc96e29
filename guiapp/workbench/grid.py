"""Every pair of an excitation and a filter, as a table of dots."""

import itertools

from PyQt6.QtCore import QRectF, QSize, Qt
from PyQt6.QtGui import QPainter, QPaintEvent

from engine.sourcefilter.pitch import pitch_label
from guiapp.theme import colours, faded, talker_colour
from guiapp.widgets import scaled_font
from guiapp.workbench.bench import Bench
from guiapp.workbench.cells import RIGHT, Cell, Cells
from guiapp.workbench.naming import excitation_name, filter_text, percent
from guiapp.workbench.subject import NO_MODEL, Pairs

_TITLE, _HEAD, _NUMBER, _GUTTER, _MARGIN = 22, 18, 24, 84, 8
_LEAST_CELL = QSize(16, 14)


class PairGrid(Cells):
    """Row 0 and column 0 hold the headings, which stand for a whole filter or excitation."""

    def __init__(self, bench: Bench) -> None:
        super().__init__("Pairs")
        self._bench = bench
        self._shape = (0, 0)
        self.picked.connect(self._pick)
        bench.changed.connect(self._follow)
        self._follow()

    def minimumSizeHint(self) -> QSize:
        rows, columns = self._shape
        return QSize(
            _GUTTER + _MARGIN + columns * _LEAST_CELL.width(), _TITLE + _HEAD + rows * _LEAST_CELL.height() + 4
        )

    def area(self, cell: Cell) -> QRectF:
        width = (self.width() - _GUTTER - _MARGIN) / self._shape[1]
        height = min((self.height() - _TITLE - _HEAD - 4) / self._shape[0], 44)
        left, width = (_GUTTER + (cell[1] - 1) * width, width) if cell[1] else (0, _GUTTER)
        top, height = (_TITLE + _HEAD + (cell[0] - 1) * height, height) if cell[0] else (_TITLE, _HEAD)
        return QRectF(left, top, width, height)

    def tip(self, cell: Cell) -> str:
        dictionaries, (row, column) = self._bench.dictionaries, cell
        assert dictionaries
        lines = [excitation_name(row - 1, dictionaries)] if row else []
        lines += [filter_text(column - 1, dictionaries)] if column else []
        share = sum(dictionaries.shares[pair] for pair in self._pairs(cell))
        return "\n".join([*lines, f"{percent(share)} of the power"]) if lines else "All pairs"

    def paintEvent(self, event: QPaintEvent | None) -> None:
        assert event
        dictionaries, theme = self._bench.dictionaries, colours()
        with QPainter(self) as painter:
            if dictionaries is None:
                painter.setPen(theme.muted)
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, NO_MODEL)
                return
            self.paint_title(painter, _TITLE, "a dot's area is its share of the power")
            painter.setFont(scaled_font(self, 0.85))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            groups = {pair: group.colour for group in self._bench.groups.shown for pair in group.pairs}
            sizes = (dictionaries.shares / dictionaries.shares.max()) ** 0.5
            exposed = QRectF(event.rect())
            rows = [row for row in range(self._shape[0] + 1) if self._is_level_with(row, exposed)]
            for row, column in itertools.product(rows, range(self._shape[1] + 1)):
                area, pair = self.area((row, column)), (row - 1, column - 1)
                if pair in groups:
                    painter.fillRect(area.adjusted(1, 1, -1, -1), faded(talker_colour(groups[pair]), 0.18))
                if pair in self._bench.audition.picked:
                    painter.fillRect(area, faded(theme.accent, 0.25))
                self.paint_attention(painter, (row, column))
                if row and column:
                    colour = talker_colour(groups[pair]) if pair in groups else theme.accent
                    radius = max(sizes[pair] * (min(area.width(), 1.25 * area.height()) / 2 - 1), 1)
                    painter.setPen(Qt.PenStyle.NoPen)
                    painter.setBrush(colour)
                    painter.drawEllipse(area.center(), radius, radius)
                else:
                    self._paint_heading(painter, area, row, column)

    def _is_level_with(self, row: int, exposed: QRectF) -> bool:
        area = self.area((row, 0))
        return area.top() - area.height() <= exposed.bottom() and area.bottom() + area.height() >= exposed.top()

    def _paint_heading(self, painter: QPainter, area: QRectF, row: int, column: int) -> None:
        assert self._bench.dictionaries
        painter.setPen(colours().muted)
        if row:
            painter.drawText(QRectF(0, area.top(), _NUMBER, area.height()), RIGHT, str(row))
            painter.setPen(colours().text)
            painter.drawText(area.adjusted(0, 0, -6, 0), RIGHT, pitch_label(self._bench.dictionaries.pitches[row - 1]))
        elif column:
            painter.setPen(colours().text)
            painter.drawText(area, Qt.AlignmentFlag.AlignCenter, str(column))
        else:
            painter.drawText(area.adjusted(0, 0, -6, 0), RIGHT, "Filter")

    def _pairs(self, cell: Cell) -> Pairs:
        rows, columns = ([index - 1] if index else range(count) for index, count in zip(cell, self._shape, strict=True))
        return frozenset(itertools.product(rows, columns))

    def _pick(self, cells: list[Cell], add: bool) -> None:
        inner = [cell for cell in cells if all(cell)] or [cell for cell in cells if any(cell)] or cells
        self._bench.audition.pick(frozenset().union(*map(self._pairs, inner)), add)

    def _follow(self) -> None:
        dictionaries = self._bench.dictionaries
        rows, columns = self._shape = dictionaries.shares.shape if dictionaries else (0, 0)
        self.set_shape(rows and rows + 1, columns + 1)
