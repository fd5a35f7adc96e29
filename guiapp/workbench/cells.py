"""A painted table whose cells can be picked with the mouse or the keys."""

import itertools

from PyQt6.QtCore import QEvent, QPointF, QRectF, Qt, pyqtSignal
from PyQt6.QtGui import QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPalette, QPen
from PyQt6.QtWidgets import QScrollArea, QToolTip, QWidget

from guiapp.plots.saving import save_action
from guiapp.theme import colours, faded
from guiapp.widgets import scaled_font

Cell = tuple[int, int]  # a row and a column

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter

_ADDING = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier
_MOVES = {Qt.Key.Key_Up: (-1, 0), Qt.Key.Key_Down: (1, 0), Qt.Key.Key_Left: (0, -1), Qt.Key.Key_Right: (0, 1)}


class Cells(QWidget):
    """A click or Enter picks a cell and a drag a block of them. With Ctrl or Shift they are to be added."""

    picked = pyqtSignal(list, bool)

    def __init__(self, title: str) -> None:
        super().__init__()
        self.clickable = True
        self._rows = self._columns = 0
        self._current: Cell = (0, 0)
        self._anchor: Cell | None = None  # where a drag began
        self._hovered: list[Cell] = []
        self._by_keys = True
        self.setAccessibleName(title)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.addAction(save_action(self))

    def area(self, cell: Cell) -> QRectF:
        """Where a cell is drawn."""
        raise NotImplementedError

    def tip(self, cell: Cell) -> str:
        raise NotImplementedError

    def set_shape(self, rows: int, columns: int) -> None:
        """Have this many cells, and draw them again."""
        if (rows, columns) != (self._rows, self._columns):
            self._rows, self._columns = rows, columns
            self._current, self._anchor, self._hovered = (0, 0), None, []
            self.setMinimumSize(self.minimumSizeHint())
        self.update()

    def paint_title(self, painter: QPainter, height: int, remark: str) -> None:
        area = QRectF(8, 0, self.width() - 14, height)
        painter.setFont(scaled_font(self, 0.95, bold=True))
        painter.setPen(colours().text)
        painter.drawText(area, LEFT, self.accessibleName())
        area.setLeft(area.left() + painter.fontMetrics().horizontalAdvance(self.accessibleName()) + 8)
        painter.setFont(scaled_font(self, 0.85))
        painter.setPen(colours().muted)
        painter.drawText(
            area, LEFT, painter.fontMetrics().elidedText(remark, Qt.TextElideMode.ElideRight, int(area.width()))
        )

    def paint_attention(self, painter: QPainter, cell: Cell) -> None:
        """Mark a cell if the mouse or the keyboard is on it."""
        if cell in self._hovered:
            painter.fillRect(self.area(cell), faded(colours().muted, 0.14))
        if cell == self._current and self._by_keys and self.hasFocus():
            painter.setPen(QPen(colours().accent, 1))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(self.area(cell).adjusted(0.5, 0.5, -0.5, -0.5), 3, 3)

    def event(self, event: QEvent | None) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            cell = self._cell_at(QPointF(event.pos()))
            QToolTip.showText(event.globalPos(), self.tip(cell) if cell else "", self)
            return True
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        if event and event.button() == Qt.MouseButton.LeftButton and self.clickable:
            self._anchor = self._cell_at(event.position())
            self._by_keys = False
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent | None) -> None:
        assert event
        cell = self._cell_at(event.position()) if self.clickable else None
        self.setCursor(Qt.CursorShape.PointingHandCursor if cell else Qt.CursorShape.ArrowCursor)
        if cell:
            ends = zip(self._anchor or cell, cell, strict=True)
            rows, columns = (range(min(both), max(both) + 1) for both in ends)
            self._hover(list(itertools.product(rows, columns)))
        elif not self._anchor:
            self._hover([])

    def mouseReleaseEvent(self, event: QMouseEvent | None) -> None:
        if event and self._anchor:
            self.mouseMoveEvent(event)
            self._current, self._anchor = self._anchor, None
            self.picked.emit(self._hovered, bool(event.modifiers() & _ADDING))
            self.mouseMoveEvent(event)

    def leaveEvent(self, event: QEvent | None) -> None:
        if not self._anchor:
            self._hover([])

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        assert event
        if self._rows and event.key() in _MOVES:
            down, right = _MOVES[Qt.Key(event.key())]
            self._current = (self._current[0] + down) % self._rows, (self._current[1] + right) % self._columns
            self._by_keys = True
            self._reveal(self.area(self._current).center())
            self.setAccessibleDescription(self.tip(self._current))
            self.update()
        elif self._rows and self.clickable and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.picked.emit([self._current], bool(event.modifiers() & _ADDING))
        else:
            super().keyPressEvent(event)

    def _cell_at(self, point: QPointF) -> Cell | None:
        rows = [row for row in range(self._rows) if self.area((row, 0)).top() <= point.y()]
        cells = ((row, column) for row in rows[-1:] for column in range(self._columns))
        return next((cell for cell in cells if self.area(cell).contains(point)), None)

    def _hover(self, cells: list[Cell]) -> None:
        for cell in set(cells) ^ set(self._hovered):
            self.update(self.area(cell).toAlignedRect())
        self._hovered = cells

    def _reveal(self, point: QPointF) -> None:
        area = self.parentWidget()
        while area and not isinstance(area, QScrollArea):
            area = area.parentWidget()
        if isinstance(area, QScrollArea) and (content := area.widget()):
            place = self.mapTo(content, point.toPoint())
            area.ensureVisible(place.x(), place.y(), 20, 30)


def scrolled(content: QWidget) -> QScrollArea:
    """`content`, filling the room that there is and scrolling if it needs more."""
    area = QScrollArea()
    content.setBackgroundRole(QPalette.ColorRole.Base)
    area.setWidget(content)
    area.setWidgetResizable(True)
    area.setFrameShape(QScrollArea.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return area
