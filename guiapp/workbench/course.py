"""The page of the gains and the sparseness over the visible stretch of time."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np
import pyqtgraph as pg
from PyQt6.QtCore import QRectF, Qt
from PyQt6.QtGui import QFontMetrics, QMouseEvent, QResizeEvent
from PyQt6.QtWidgets import QWidget

from engine.sourcefilter.pitch import pitch_label
from guiapp.document.document import Document
from guiapp.plots.base import Plot
from guiapp.theme import colours, faded
from guiapp.tracks.colourmaps import lookup_table
from guiapp.widgets import column
from guiapp.workbench.bench import Bench
from guiapp.workbench.follower import Follower
from guiapp.workbench.subject import Subject, waiting_text
from guiapp.worker import Job

if TYPE_CHECKING:
    from engine.sourcefilter.views import Course

_LEVELS_DB = (-40, 10)
_AXIS_WIDTH = 62


class _TimePlot(Plot):
    """It shows what the tracks show, with their playhead. A click moves that."""

    def __init__(self, document: Document, title: str, x: str = "") -> None:
        super().__init__(title, x=x)
        self.course: Course | None = None
        self._document, self._timeline = document, document.timeline
        self._playhead = pg.InfiniteLine()
        self._playhead.setZValue(1)
        self.addItem(self._playhead)
        self.disableAutoRange()
        self.getAxis("left").setWidth(_AXIS_WIDTH)
        self._timeline.position_changed.connect(self._move_playhead)
        self._timeline.visible_changed.connect(self.invalidate)

    def show_course(self, course: Course | None) -> None:
        self.course = course
        self.invalidate()

    def redraw(self) -> None:
        self.setXRange(*self._timeline.visible, padding=0)
        self._move_playhead()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.course and event.button() == Qt.MouseButton.LeftButton:
            self._timeline.seek(self.plotItem.vb.mapSceneToView(event.position()).x())

    def _move_playhead(self) -> None:
        if self.isVisible():
            self._playhead.setPos(self._timeline.position)
        else:
            self.invalidate()


class GainsPlot(_TimePlot):
    """The excitations from the top down, a gap, then the filters."""

    def __init__(self, document: Document) -> None:
        super().__init__(document, "Gains")
        self.images = [pg.ImageItem(), pg.ImageItem()]
        for image in self.images:
            self.addItem(image)
        self.invertY(True)
        self._playhead.setPen(pg.mkPen("#5fd4ff"))
        low, high = _LEVELS_DB
        self.setToolTip(f"Each part's power, from {low} dB (black) to +{high} dB (white) of the recording's mean.")

    def redraw(self) -> None:
        super().redraw()
        course = self.course
        self.set_placeholder("" if course else waiting_text(self._document))
        if course is None:
            return
        labels = [pitch_label(pitch) for pitch in course.pitches]
        labels += ["", *(f"Filter {number}" for number in range(1, len(course.filters_db) + 1))]
        tops = (0, len(course.excitations_db) + 1)
        for image, levels, top in zip(self.images, (course.excitations_db, course.filters_db), tops, strict=True):
            image.setImage(levels, levels=_LEVELS_DB, lut=lookup_table("magma"))
            image.setRect(QRectF(course.seconds[0], top, course.seconds[1] - course.seconds[0], len(levels)))
        self.setYRange(0, len(labels), padding=0)
        stride = math.ceil(len(labels) * 0.75 * QFontMetrics(self.small_font()).height() / max(self.height() - 50, 1))
        ticks = [(row + 0.5, text) for row, text in enumerate(labels) if text and row % stride == 0]
        self.getAxis("left").setTicks([ticks])

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if "images" in vars(self):
            self.invalidate()


class SparsenessPlot(_TimePlot):
    def __init__(self, document: Document) -> None:
        super().__init__(document, "Sparseness", x="Time (s)")
        self.curve = pg.PlotCurveItem(fillLevel=0)
        self.addItem(self.curve)
        self.setYRange(0, 1.05, padding=0)
        self.getAxis("left").setTicks([[(0, "all alike 0"), (0.5, "0.5"), (1, "one pair 1")]])
        self.setToolTip("The paper's score for each frame: 1 where a single pair sounds, 0 where all sound alike.")

    def redraw(self) -> None:
        super().redraw()
        course, theme = self.course, colours()
        self.set_placeholder("" if course else " ")
        if course:
            edges = np.linspace(*course.seconds, len(course.sparseness) + 1)
            pen, brush = pg.mkPen(theme.accent), faded(theme.accent, 0.2)
            self.curve.setData((edges[:-1] + edges[1:]) / 2, course.sparseness, pen=pen, brush=brush)
            self._playhead.setPen(pg.mkPen(theme.text))


class CoursePage(QWidget):
    def __init__(self, bench: Bench) -> None:
        super().__init__()
        self._document = document = bench.document
        self.gains, self.sparseness = GainsPlot(document), SparsenessPlot(document)
        layout = column(self.gains, self.sparseness, spacing=0)
        layout.setStretch(0, 5)
        layout.setStretch(1, 2)
        self.setLayout(layout)
        follower = Follower(document, self._order, self._take, self)
        document.timeline.visible_changed.connect(follower.refresh)
        follower.watch(self)

    def _order(self) -> Job | None:
        subject = Subject.of(self._document)
        if not (subject and subject.has_gains):
            return None
        from engine.sourcefilter.views import course_steps

        columns = round(max(self.width() - _AXIS_WIDTH, 300) * self.devicePixelRatioF())
        start, stop = self._document.timeline.visible
        return lambda: course_steps(subject.result, start, stop, columns, subject.offset)

    def _take(self, course: Course | None) -> None:
        self.gains.show_course(course)
        self.sparseness.show_course(course)


build = CoursePage
