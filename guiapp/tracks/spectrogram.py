"""One track's spectrogram, on which hints are painted."""

import math

from PyQt6.QtCore import QLineF, QPointF, QRect, QRectF, Qt
from PyQt6.QtGui import QBrush, QColor, QMouseEvent, QPainter

from engine.display.spectrogram import FrequencyAxis
from engine.separation.hints import Box
from guiapp.document.timeline import Pointer, Timeline
from guiapp.document.track import Track
from guiapp.theme import colours
from guiapp.tracks.colourmaps import lookup_table
from guiapp.tracks.display import Display
from guiapp.tracks.marks import Canvas
from guiapp.tracks.painting import Painting
from guiapp.tracks.pictures import Picture, SpectrogramOrder
from guiapp.tracks.strip import GUTTER, Strip

_BRUSH = 7  # pixels from the middle to the edge
_STEPS_HZ = (100, 200, 500, 1000, 2000, 4000, 5000, 10_000, 20_000, 50_000)


class Spectrogram(Strip):
    def __init__(self, track: Track, timeline: Timeline, display: Display, painting: Painting) -> None:
        super().__init__(timeline, track.name)
        self.track = track
        self.picture: Picture | None = None
        self._display, self._painting = display, painting
        self._trail: list[QPointF] = []  # of the stroke under way
        self._shown: object = None  # of the hints
        painting.changed.connect(self._note_hints)
        display.changed.connect(self.update)

    @property
    def axis(self) -> FrequencyAxis:
        return self._display.settings.axis(self.track.sound.rate)

    def order(self, draft: bool) -> SpectrogramOrder | None:
        display, track, visible = self._display, self.track, self.timeline.visible
        if display.ceiling_db is None:
            return None
        length = min(track.sound.length, math.ceil((visible[1] + 1) * track.sound.rate))
        return SpectrogramOrder(
            visible, self.device_size, track.sound, track.start, length, display.settings, display.ceiling_db, draft
        )

    def show_picture(self, picture: Picture) -> None:
        if picture is not self.picture:
            self.picture = picture
            self.update()

    def y_of(self, hertz: float) -> float:
        return (1 - self.axis.height(hertz)) * self.height()

    def hertz_at(self, y: float) -> float:
        """Beyond the edges lie 0 Hz and the sound's highest frequency, even where those are not shown."""
        if 0 < y < self.height():
            return float(self.axis.hertz(1 - y / self.height()))
        return 0.0 if y > 0 else self.track.sound.rate / 2

    def pointer_at(self, point: QPointF) -> Pointer:
        pointer = Pointer(self.seconds_at(point.x()), self.hertz_at(max(point.y(), 0.01)))
        if not self.picture or self.picture.levels is None:
            return pointer
        levels, (start, stop) = self.picture.levels, self.picture.order.visible
        row = min(int((1 - point.y() / self.height()) * len(levels)), len(levels) - 1)
        column = math.floor((pointer.seconds - start) / (stop - start) * levels.shape[1])
        return pointer._replace(decibels=float(levels[row, column])) if 0 <= column < levels.shape[1] else pointer

    # Drawing

    def draw(self, painter: QPainter) -> None:
        painter.fillRect(self.area, QColor(*lookup_table(self._display.settings.colours)[0].tolist()))
        if self.picture:
            self.draw_picture(painter, self.picture)
        self._blank_the_rest(painter)
        if self._painting.hints or self._painting.stroke:
            self._draw_marks(painter)
        self._draw_axis(painter)

    def playhead_colour(self) -> QColor:
        return colours().alarm if self._display.settings.colours == "grey" else QColor("white")

    def _blank_the_rest(self, painter: QPainter) -> None:
        """Where the track has not begun or has not got to yet, it must not look silent."""
        track, rate = self.track, self.track.sound.rate
        length = track.sound.length
        for stretch in ((0, track.start / rate), ((track.start + length) / rate, self.timeline.seconds)):
            if (rest := self.rect_of(stretch) & self.area).width() >= 1:
                painter.fillRect(rest, colours().window)
                painter.fillRect(rest, QBrush(colours().grid, Qt.BrushStyle.BDiagPattern))

    def _draw_axis(self, painter: QPainter) -> None:
        axis, line = self.axis, self.fontMetrics().height()
        if axis.logarithmic:
            ticks = [hertz for hertz in (100, 300, 1000, 3000, 10_000, 30_000) if hertz < axis.top]
        else:
            step = next((step for step in _STEPS_HZ if step / axis.top * self.height() > 1.4 * line), _STEPS_HZ[-1])
            ticks = list(range(step, math.ceil(axis.top), step))
        painter.setPen(colours().muted)
        right, free = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, self.height() + line / 2
        painter.drawText(QRectF(0, 0, GUTTER - 4, line), right, "kHz")
        for hertz in ticks:
            y = round(self.y_of(hertz))
            if 1.25 * line < y < free - line:
                painter.fillRect(QRect(GUTTER - 3, y, 3, 1), colours().muted)
                painter.drawText(QRectF(0, y - line / 2, GUTTER - 5, line), right, f"{hertz / 1000:g}")
                free = y

    def _draw_marks(self, painter: QPainter) -> None:
        painting, (columns, rows) = self._painting, self.device_size
        rows = 16 * math.ceil(rows / 16)  # so that tracks of nearly the same height share the picture
        canvas = Canvas(self.timeline.visible, self.axis, rows, columns, round(self.devicePixelRatioF()))
        painter.setOpacity(painting.opacity)
        painter.drawImage(self.area, painting.marks.image(painting.hints, painting.stroke, canvas))
        painter.setOpacity(1)

    def _note_hints(self) -> None:
        painting = self._painting
        if (shown := (painting.hints, painting.stroke, painting.opacity)) != self._shown:
            self._shown = shown
            self.update()

    # Painting

    def cursor_at(self, point: QPointF) -> Qt.CursorShape:
        return super().cursor_at(point) if self._painting.tool == "select" else Qt.CursorShape.CrossCursor

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        if event and event.button() == Qt.MouseButton.LeftButton and self._painting.tool != "select":
            self._trail = [event.position()]
            self._sketch(event.position())
        else:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent | None) -> None:
        super().mouseMoveEvent(event)
        if event and self._trail and self._painting.stroke:
            self._sketch(event.position())

    def mouseReleaseEvent(self, event: QMouseEvent | None) -> None:
        super().mouseReleaseEvent(event)
        if event and event.button() == Qt.MouseButton.LeftButton and self._trail:
            self._trail = []
            self._painting.finish()

    def _sketch(self, point: QPointF) -> None:
        dragged = QRectF(self._trail[0], point).normalized()
        if self._painting.tool == "box":
            rects = [dragged]
        elif self._painting.tool == "range":
            rects = [QRectF(dragged.left(), 0, dragged.width(), self.height())]
        else:
            path = QLineF(self._trail[-1], point)
            steps = int(path.length() / (_BRUSH / 2))
            self._trail += [path.pointAt((step + 1) / steps) for step in range(steps)]
            rects = [QRectF(dab.x() - _BRUSH, dab.y() - _BRUSH, 2 * _BRUSH, 2 * _BRUSH) for dab in self._trail]
        self._painting.sketch(self._box_of(rect & self.area) for rect in rects)

    def _box_of(self, rect: QRectF) -> Box:
        start, stop = self.seconds_at(rect.left()), self.seconds_at(rect.right())
        return Box(start, stop, self.hertz_at(rect.bottom()), self.hertz_at(rect.top()))
