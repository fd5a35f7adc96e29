"""A band across the shared time axis, with the selection, the playhead and the mouse's common meanings."""

from PyQt6.QtCore import QPointF, QRect, QRectF, Qt
from PyQt6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PyQt6.QtWidgets import QApplication, QSizePolicy, QWidget

from guiapp.document.timeline import Pointer, Stretch, Timeline
from guiapp.theme import colours, faded
from guiapp.tracks.pictures import Picture
from guiapp.widgets import scaled_font

GUTTER = 30  # pixels at the left, for the frequency axis

_EDGE = 5  # pixels within which an edge of the selection can be grabbed


class Strip(QWidget):
    """Click to seek, drag to select, Ctrl+wheel to zoom and Shift+wheel to scroll. Subclasses fill it in `draw`."""

    def __init__(self, timeline: Timeline, name: str) -> None:
        super().__init__()
        self.timeline = timeline
        self._playhead = 0  # where it was last drawn
        self._pressed: QPointF | None = None
        self._anchor: float | None = None  # the end of the selection that stays while dragging
        self.setAccessibleName(name)
        self.setFont(scaled_font(self, 0.82))
        self.setMouseTracking(True)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        timeline.visible_changed.connect(self.update)
        timeline.selection_changed.connect(self.update)
        timeline.position_changed.connect(self._move_playhead)

    @property
    def area(self) -> QRectF:
        """The part that the visible stretch of time fills."""
        return QRectF(GUTTER, 0, max(self.width() - GUTTER, 1), max(self.height(), 1))

    @property
    def device_size(self) -> tuple[int, int]:
        size = (self.area.size() * self.devicePixelRatioF()).toSize()
        return size.width(), size.height()

    def x_of(self, seconds: float) -> float:
        start, stop = self.timeline.visible
        return GUTTER + (seconds - start) / (stop - start) * self.area.width()

    def seconds_at(self, x: float) -> float:
        start, stop = self.timeline.visible
        return start + (x - GUTTER) / self.area.width() * (stop - start)

    def rect_of(self, stretch: Stretch) -> QRectF:
        """Where a stretch of time lies. It may reach far outside."""
        left, right = map(self.x_of, stretch)
        return QRectF(left, 0, right - left, self.height())

    def draw(self, painter: QPainter) -> None:
        """Paint the strip's own content."""

    def draw_picture(self, painter: QPainter, picture: Picture) -> None:
        """Paint a picture where it belongs in time. One made for another view stands in until the new one comes."""
        whole = self.rect_of(picture.order.visible)
        part, scale = whole & self.area, picture.image.width() / whole.width()
        if part.isValid():
            source = QRectF(scale * (part.left() - whole.left()), 0, scale * part.width(), picture.image.height())
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(part, picture.image, source)

    def playhead_colour(self) -> QColor:
        return colours().text

    def pointer_at(self, point: QPointF) -> Pointer:
        return Pointer(self.seconds_at(point.x()))

    def paintEvent(self, event: QPaintEvent | None) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), colours().surface)
            self.draw(painter)
            painter.setClipRect(self.area)
            if self.timeline.selection:
                selected = self.rect_of(self.timeline.selection) & self.area.adjusted(-2, 0, 2, 0)
                painter.fillRect(selected, faded(colours().accent.lighter(125), 0.22))
                for x in (selected.left(), selected.right() - 1) if selected.isValid() else ():
                    painter.fillRect(QRectF(x, 0, 1, self.height()), colours().accent.lighter(125))
            painter.fillRect(QRect(self._playhead_x(), 0, 1, self.height()), self.playhead_colour())
        self._playhead = self._playhead_x()

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        if event and event.button() == Qt.MouseButton.LeftButton:
            self._pressed, self._anchor = event.position(), self._far_edge(event.position().x())
            if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
                self._anchor = self.timeline.position
                self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent | None) -> None:
        assert event
        point = event.position()
        self.timeline.point(self.pointer_at(point) if self.area.contains(point) else None)
        if self._pressed is None:
            self.setCursor(self.cursor_at(point))
            return
        if self._anchor is None and abs(point.x() - self._pressed.x()) >= QApplication.startDragDistance() / 2:
            self._anchor = self.seconds_at(self._pressed.x())
        if self._anchor is not None:
            self.timeline.select((self._anchor, self.seconds_at(point.x())))

    def mouseReleaseEvent(self, event: QMouseEvent | None) -> None:
        if not event or event.button() != Qt.MouseButton.LeftButton or self._pressed is None:
            return
        self._pressed, selection = None, self.timeline.selection
        if self._anchor is None:
            seconds = self.seconds_at(max(event.position().x(), GUTTER))
            if selection and not selection[0] <= seconds <= selection[1]:
                self.timeline.select(None)
            self.timeline.seek(seconds)
        elif selection:
            self.timeline.seek(selection[0])

    def cursor_at(self, point: QPointF) -> Qt.CursorShape:
        return Qt.CursorShape.IBeamCursor if self._far_edge(point.x()) is None else Qt.CursorShape.SizeHorCursor

    def leaveEvent(self, event: object) -> None:
        self.timeline.point(None)

    def wheelEvent(self, event: QWheelEvent | None) -> None:
        assert event
        across, up = event.angleDelta().x() / 120, event.angleDelta().y() / 120
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.timeline.zoom(1.3**up, self.seconds_at(event.position().x()))
        elif event.modifiers() & Qt.KeyboardModifier.ShiftModifier or abs(across) > abs(up):
            self.timeline.scroll(-0.1 * (across or up))
        else:
            event.ignore()

    def _far_edge(self, x: float) -> float | None:
        """If `x` is on one edge of the selection, the time of the other."""
        selection = self.timeline.selection
        edges = (selection, selection[::-1]) if selection else ()
        return next((far for near, far in edges if abs(self.x_of(near) - x) <= _EDGE), None)

    def _playhead_x(self) -> int:
        x = self.x_of(self.timeline.position)
        return min(round(x), self.width() - 1) if GUTTER <= x <= self.width() else -1

    def _move_playhead(self) -> None:
        if self._playhead_x() != self._playhead:
            for x in (self._playhead, self._playhead_x()):
                self.update(x - 1, 0, 3, self.height())
