"""Where the talkers are, by delay and level. Their markers can be dragged, added and removed."""

import numpy as np
import pyqtgraph as pg
from PyQt6.QtCore import QLineF, QPointF, Qt
from PyQt6.QtGui import QContextMenuEvent, QFocusEvent, QKeyEvent, QMouseEvent
from PyQt6.QtWidgets import QMenu

from engine.separation.method import Direction
from engine.separation.settings import MAX_TALKERS
from guiapp.document.document import Document
from guiapp.document.markers import Places, current_places, place_markers
from guiapp.plots.base import Plot
from guiapp.plots.cues import CueFinder
from guiapp.theme import colours, faded, talker_colour
from guiapp.widgets import action
from guiapp.wording import menu_text

_REACH = 12  # pixels within which a marker can be grabbed
_HELP = (
    "Each dot is a moment of the recording, and each disc a talker. Drag a disc and the fit follows. Double-click to "
    "add a talker, and right-click to remove one. With the keyboard: Page Up and Page Down choose, the arrows move, "
    "Insert adds and Delete removes."
)
_ARROWS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, -1), Qt.Key.Key_Down: (0, 1)}


class DirectionsPlot(Plot):
    def __init__(self, document: Document, finder: CueFinder) -> None:
        super().__init__("Where the talkers are", x="Delay (ms), from left to right", y="Level (dB)")
        self._document, self._finder = document, finder
        self._drawn: tuple[object, ...] = ()
        self._held: tuple[int, Direction] | None = None  # who is being dragged, and where to
        self._chosen = 0  # whom the keys act on
        self._moments = pg.ScatterPlotItem(size=3, pen=None)
        self._markers = pg.ScatterPlotItem(size=15)
        self._names = [pg.TextItem() for _ in range(MAX_TALKERS)]
        for item in (self._moments, self._markers, *self._names):
            self.addItem(item)
        for name in self._names:
            name.setFont(self.small_font())
            name.textItem.document().setDocumentMargin(1)
        self.disableAutoRange()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setToolTip(f"<p>{_HELP}</p>")
        for signal in (document.run_changed, document.choices_changed, finder.changed):
            signal.connect(self.invalidate)

    @property
    def places(self) -> Places:
        return current_places(self._document) | dict([self._held] if self._held else [])

    def point_of(self, place: Direction) -> QPointF:
        return self.plotItem.vb.mapViewToScene(QPointF(place.delay_ms, place.level_db))

    def redraw(self) -> None:
        cues, places, theme = self._finder.cues, self.places, colours()
        self.set_placeholder(self._finder.excuse)
        names = [self._document.talker_name(identity) for identity in places]
        before, self._drawn = self._drawn, (cues, theme, places, names, self._held, self.hasFocus() and [self._chosen])
        if self._drawn == before:
            return
        if self._drawn[:2] != before[:2]:
            moments = (cues.delays_ms, cues.levels_db) if cues else ([], [])
            self._moments.setData(*moments, brush=faded(theme.muted, 0.5))
        if not self._held:
            across = _extent(cues.delays_ms if cues else [], [place.delay_ms for place in places.values()], 0.1)
            up = _extent(cues.levels_db if cues else [], [place.level_db for place in places.values()], 4)
            self.setRange(xRange=(-across, across), yRange=(-up, up), padding=0)
        rims = [theme.text if self.hasFocus() and each == self._chosen else theme.surface for each in places]
        self._markers.setData(
            [place.delay_ms for place in places.values()],
            [place.level_db for place in places.values()],
            brush=[pg.mkBrush(talker_colour(identity)) for identity in places],
            pen=[self.pen(rim, width=1.5) for rim in rims],
        )
        from_left = sorted(places, key=lambda identity: places[identity].delay_ms)
        for identity, name in enumerate(self._names):
            name.setVisible(identity in places)
            if identity in places:
                name.setText(self._document.talker_name(identity)[:16], theme.text)
                name.fill = pg.mkBrush(faded(theme.surface, 0.8))
                name.setAnchor((0.5, -0.55 if from_left.index(identity) % 2 else 1.55))
                name.setPos(places[identity].delay_ms, places[identity].level_db)

    def menu(self, event: QContextMenuEvent) -> QMenu:
        menu, point = super().menu(event), QPointF(event.pos())
        identity, document = self._marker_at(point), self._document
        if identity is None:
            change = action(menu, "Add a talker here", lambda: self._add(point))
            change.setEnabled(len(self.places) < MAX_TALKERS and not self._finder.excuse)
        else:
            change = action(menu, menu_text(f"Remove {document.talker_name(identity)}"), lambda: self._remove(identity))
            change.setEnabled(len(self.places) > 1)
        reset = action(
            menu, "Find the talkers automatically", lambda: place_markers(document, "Remove the markers", {})
        )
        reset.setEnabled(bool(document.choices.marked))
        menu.insertActions(menu.insertSeparator(menu.actions()[0]), [change, reset])
        return menu

    def mousePressEvent(self, event: QMouseEvent) -> None:
        identity = self._marker_at(event.position())
        if event.button() == Qt.MouseButton.LeftButton and identity is not None:
            self._held, self._chosen = (identity, self.places[identity]), identity
            self.invalidate()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._held:
            self._held = self._held[0], self._place_at(event.position())
            self.redraw()
        near = self._marker_at(event.position()) is not None
        self.viewport().setCursor(Qt.CursorShape.OpenHandCursor if near else Qt.CursorShape.ArrowCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        places, self._held = self.places, None
        if places != self.places:
            place_markers(self._document, "Move a talker", places)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._marker_at(event.position()) is None:
            self._add(event.position())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        places, key = self.places, event.key()
        if key == Qt.Key.Key_Insert:
            self._add(self.point_of(Direction(0)))
        elif self._chosen not in places:
            self._chosen = min(places, default=0)
        elif key in _ARROWS:
            moved = self._place_at(self.point_of(places[self._chosen]) + 4 * QPointF(*_ARROWS[Qt.Key(key)]))
            place_markers(self._document, "Move a talker", places | {self._chosen: moved}, dial=True)
        elif key in (Qt.Key.Key_PageUp, Qt.Key.Key_PageDown):
            order = sorted(places, reverse=key == Qt.Key.Key_PageDown)
            self._chosen = order[order.index(self._chosen) - 1]
        elif key in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self._remove(self._chosen)
        else:
            event.ignore()
        self.invalidate()

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.invalidate()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.invalidate()

    def _add(self, point: QPointF) -> None:
        places = self.places
        if (free := [each for each in range(MAX_TALKERS) if each not in places]) and not self._finder.excuse:
            self._chosen = free[0]
            place_markers(self._document, "Add a talker", places | {free[0]: self._place_at(point)})

    def _remove(self, identity: int) -> None:
        if others := {other: place for other, place in self.places.items() if other != identity}:
            place_markers(self._document, "Remove a talker", others)

    def _place_at(self, point: QPointF) -> Direction:
        inside, (across, up) = self.plotItem.vb.mapSceneToView(point), self.viewRange()
        return Direction(float(np.clip(inside.x(), *across)), float(np.clip(inside.y(), *up)))

    def _marker_at(self, point: QPointF) -> int | None:
        distances = {each: QLineF(point, self.point_of(place)).length() for each, place in self.places.items()}
        nearest = min(distances, key=distances.__getitem__, default=None)
        return nearest if nearest is not None and distances[nearest] <= _REACH else None


def _extent(moments: np.typing.ArrayLike, markers: list[float], least: float) -> float:
    """Half the length of an axis that holds all markers and most moments. It changes only in steps."""
    needed = 1.3 * max(least, np.quantile(np.abs(np.append(moments, 0)), 0.85), *map(abs, markers))
    return float(1.2 ** np.ceil(np.log(needed) / np.log(1.2)))
