"""The page of one frame: its spectrum against the model's, and the pairs that sound in it."""

from __future__ import annotations

import functools
import itertools
import math
from typing import TYPE_CHECKING

import pyqtgraph as pg
from PyQt6.QtCore import Qt
from PyQt6.QtGui import QIcon
from PyQt6.QtWidgets import QSizePolicy, QWidget

from engine.sourcefilter.pitch import pitch_label
from guiapp.document.document import Document
from guiapp.plots.base import Plot
from guiapp.theme import colours, faded, talker_colour
from guiapp.widgets import action, button, column, scaled_font, swatch
from guiapp.wording import clock
from guiapp.workbench.bars import PickBar
from guiapp.workbench.bench import Bench
from guiapp.workbench.follower import Follower
from guiapp.workbench.naming import percent
from guiapp.workbench.subject import Subject, waiting_text
from guiapp.worker import Job

if TYPE_CHECKING:
    from engine.sourcefilter.views import ActivePair, Moment

_MOST_PAIRS = 4
_RANGE_DB = 65
_SPEECH_HZ = 4000


class SpectrumPlot(Plot):
    def __init__(self, document: Document) -> None:
        super().__init__("Frame", x="Frequency (Hz)", y="Level (dB)")
        self.moment: Moment | None = None
        self._document = document
        self.observed, self.modelled = pg.PlotCurveItem(), pg.PlotCurveItem()
        self._pairs = [pg.PlotCurveItem() for _ in range(_MOST_PAIRS)]
        self._legend = pg.TextItem(anchor=(1, 0))
        self._legend.setFont(self.small_font())
        for item in (self.observed, *self._pairs[::-1], self.modelled, self._legend):
            self.addItem(item)
        self.disableAutoRange()
        self.whole_band = action(self, "Show all frequencies", lambda _: self.invalidate(), checkable=True)
        self.addAction(self.whole_band)
        self.setToolTip("The frame under the cursor, or else at the playhead. 0 dB is the recording's mean.")

    def redraw(self) -> None:
        moment, theme = self.moment, colours()
        self.set_placeholder("" if moment else waiting_text(self._document))
        if moment is None:
            return
        self.set_labels(title=f"Frame at {clock(moment.seconds, 2)}")
        top = 10 * math.ceil(max(moment.observed_db.max(), moment.model_db.max(), -30) / 10 + 0.3)
        top_hz = moment.frequencies[-1] if self.whole_band.isChecked() else min(moment.frequencies[-1], _SPEECH_HZ)
        self.setRange(xRange=(0, top_hz), yRange=(top - _RANGE_DB, top), padding=0)
        shown = moment.frequencies <= top_hz
        hertz, grey = moment.frequencies[shown], faded(theme.muted, 0.3)
        self.observed.setData(hertz, moment.observed_db[shown], pen=None, brush=grey, fillLevel=top - _RANGE_DB)
        self.modelled.setData(hertz, moment.model_db[shown], pen=pg.mkPen(theme.text))
        for place, (curve, active) in enumerate(itertools.zip_longest(self._pairs, moment.active)):
            curve.setVisible(active is not None)
            if active:
                curve.setData(hertz, active.spectrum_db[shown], pen=pg.mkPen(faded(talker_colour(place), 0.8)))
        self._legend.setHtml(
            f"<span style='color: {theme.muted.name()}'>■ Recording</span> &nbsp; "
            f"<span style='color: {theme.text.name()}'>― Model</span>"
        )
        self._legend.setPos(top_hz, top)


class MomentPage(QWidget):
    def __init__(self, bench: Bench) -> None:
        super().__init__()
        self._bench, self._document = bench, bench.document
        self.plot = SpectrumPlot(bench.document)
        tip = "Hear this pair's part of the recording"
        self.pairs = [action(self, "", functools.partial(self._pick, place), tip=tip) for place in range(_MOST_PAIRS)]
        self._dots = [swatch(talker_colour(place)) for place in range(_MOST_PAIRS)]
        buttons = [button(each) for each in self.pairs]
        for each in buttons:
            each.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
            each.setFont(scaled_font(self, 0.92))
            each.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            each.setProperty("quiet", True)
            each.setFixedHeight(20)
        bar = PickBar(bench, "Point at a spectrogram.")
        layout = column(self.plot, column(*buttons, margins=(4, 0, 4, 2), spacing=0), bar, spacing=0)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        follower = Follower(bench.document, self._order, self._take, self)
        bench.document.timeline.pointer_changed.connect(follower.refresh)
        bench.document.timeline.position_changed.connect(follower.refresh)
        self._take(None)
        follower.watch(self)

    def _order(self) -> Job | None:
        subject, timeline = Subject.of(self._document), self._document.timeline
        if not (subject and subject.has_gains):
            return None
        from engine.sourcefilter.views import moment_steps

        seconds = timeline.pointer.seconds if timeline.pointer else timeline.position
        return lambda: moment_steps(subject.result, seconds, _MOST_PAIRS, subject.offset)

    def _take(self, moment: Moment | None) -> None:
        self.plot.moment = moment
        self.plot.invalidate()
        for each, dot, active in itertools.zip_longest(self.pairs, self._dots, moment.active if moment else ()):
            each.setEnabled(active is not None)
            each.setIcon(dot if active else QIcon())
            each.setText(_text(active) if active else "")

    def _pick(self, place: int) -> None:
        if self.plot.moment:
            self._bench.audition.pick(frozenset([self.plot.moment.active[place].pair]))


def _text(active: ActivePair) -> str:
    row, column = active.pair
    return f"{percent(active.share)}  Excitation {row + 1} ({pitch_label(active.pitch)}) through filter {column + 1}"


build = MomentPage
