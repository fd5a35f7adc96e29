"""The page of the F1-F2 chart."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
import pyqtgraph as pg
from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QWidget

from guiapp.plots.base import Plot
from guiapp.theme import colours, faded
from guiapp.widgets import column, scaled_font
from guiapp.wording import label
from guiapp.workbench.bars import PickBar
from guiapp.workbench.bench import Bench
from guiapp.workbench.follower import Follower
from guiapp.workbench.naming import filter_text
from guiapp.workbench.subject import NO_MODEL, Subject
from guiapp.worker import Job

if TYPE_CHECKING:
    from engine.sourcefilter.views import Vowels

_F1_HZ, _F2_HZ = (200, 1100), (500, 3400)
_MOST_FRAMES = 600
_NEAR_SECONDS = 0.03

# Roughly where an adult's vowels lie, as F1 and F2. Men's are lower, and children's higher.
_GUIDES = {
    "i": (290, 2500), "e": (430, 2250), "ɛ": (590, 2000), "a": (850, 1500), "ɑ": (760, 1100),
    "ɔ": (580, 880), "o": (440, 820), "u": (310, 850), "ə": (510, 1520),
}  # fmt: skip
_OUTLINE = "ieɛaɑɔoui"


class VowelChart(Plot):
    """Both axes run backwards, as phoneticians draw them: the chart is then a picture of the tongue's place."""

    def __init__(self, bench: Bench) -> None:
        super().__init__("Vowels", x="Second formant, F2 (Hz)", y="First formant, F1 (Hz)")
        self._bench = bench
        self.setToolTip("The letters show roughly where an adult's vowels lie. The ring follows the cursor.")
        self.invertX(True)
        self.invertY(True)
        self.setRange(xRange=_F2_HZ, yRange=_F1_HZ, padding=0)
        self._outline = pg.PlotCurveItem([_GUIDES[v][1] for v in _OUTLINE], [_GUIDES[v][0] for v in _OUTLINE])
        self.addItem(self._outline)
        self._guides = {vowel: self._text(1.25) for vowel in _GUIDES}
        self.vowels: Vowels | None = None
        self.cloud, self._lit_cloud = pg.ScatterPlotItem(size=4, pen=None), pg.ScatterPlotItem(size=6, pen=None)
        self.cursor_ring = pg.ScatterPlotItem(size=11, brush=None)
        self.cursor_ring.setZValue(1)
        for item in (self.cloud, self._lit_cloud, self.cursor_ring):
            self.addItem(item)
        self.dots = pg.ScatterPlotItem(hoverable=True, tip=self._tip)
        self.addItem(self.dots)
        self._numbers: list[pg.TextItem] = []
        self.dots.sigClicked.connect(self._pick)
        bench.changed.connect(self.invalidate)
        timeline, follower = bench.document.timeline, Follower(bench.document, self._order, self._take, self)
        for signal in (timeline.visible_changed, timeline.selection_changed):
            signal.connect(follower.refresh)
        for signal in (timeline.pointer_changed, timeline.position_changed):
            signal.connect(self._move_ring)
        follower.watch(self)

    def charted(self) -> dict[int, tuple[float, float]]:
        """F1 and F2 of the filters that have both within the chart."""
        dictionaries = self._bench.dictionaries
        return {
            index: (found[0].frequency, found[1].frequency)
            for index, found in enumerate(dictionaries.formants if dictionaries else ())
            if len(found) > 1 and found[0].frequency < _F1_HZ[1] and _F2_HZ[0] < found[1].frequency < _F2_HZ[1]
        }

    def redraw(self) -> None:
        dictionaries, theme, charted = self._bench.dictionaries, colours(), self.charted()
        self.set_placeholder("" if dictionaries else NO_MODEL)
        if dictionaries is None:
            return
        self._outline.setPen(pg.mkPen(theme.grid))
        for vowel, text in self._guides.items():
            text.fill = pg.mkBrush(theme.surface)
            text.setText(vowel, faded(theme.muted, 0.8))
            text.setPos(*_GUIDES[vowel][::-1])
        shares, lit = dictionaries.shares.sum(axis=0), self._bench.lit()[1]
        places = self.vowels.formants[::-1] if self.vowels else np.empty((2, 0))
        among_lit = np.isin(self.vowels.filters if self.vowels else [], list(lit))
        self.cloud.setData(*places[:, ~among_lit], brush=faded(theme.muted, 0.45))
        self._lit_cloud.setData(*places[:, among_lit], brush=faded(theme.accent, 0.7))
        self._move_ring()
        spots = [
            {
                "pos": (f2, f1),
                "data": index,
                "size": 18 + 22 * shares[index] ** 0.5,
                "brush": faded(theme.accent, 0.45 if lit and index not in lit else 0.9),
                "pen": pg.mkPen(theme.text if index in lit else theme.surface, width=2 if index in lit else 1),
            }
            for index, (f1, f2) in charted.items()
        ]
        self.dots.setData(spots)
        while len(self._numbers) < len(shares):
            self._numbers.append(self._text(0.9, bold=True))
        for index, text in enumerate(self._numbers):
            text.setVisible(index in charted)
            if index in charted:
                text.setText(str(index + 1), "white")
                text.setPos(*charted[index][::-1])

    def _order(self) -> Job | None:
        subject, timeline = Subject.of(self._bench.document), self._bench.document.timeline
        if not (subject and subject.has_gains):
            return None
        from engine.sourcefilter.views import vowels_steps

        start, stop = timeline.selection or timeline.visible
        return lambda: vowels_steps(subject.result, start, stop, _MOST_FRAMES, subject.offset)

    def _take(self, vowels: Vowels | None) -> None:
        self.vowels = vowels
        self.invalidate()

    def _move_ring(self) -> None:
        """To the vowel under the cursor, or else at the playhead."""
        if not self.isVisible():
            self.invalidate()
            return
        timeline, place = self._bench.document.timeline, np.empty((2, 0))
        if self.vowels and len(self.vowels.seconds):
            away = np.abs(self.vowels.seconds - (timeline.pointer.seconds if timeline.pointer else timeline.position))
            place = self.vowels.formants[::-1, [away.argmin()] if away.min() < _NEAR_SECONDS else []]
        self.cursor_ring.setData(*place, pen=pg.mkPen(colours().text, width=2))

    def _text(self, scale: float, bold: bool = False) -> pg.TextItem:
        text = pg.TextItem(anchor=(0.5, 0.5))
        text.setFont(scaled_font(self, scale, bold))
        self.addItem(text)
        return text

    def _tip(self, x: float, y: float, data: int) -> str:
        dictionaries = self._bench.dictionaries
        return filter_text(data, dictionaries) if dictionaries and data < len(dictionaries.formants) else ""

    def _pick(self, _: object, spots: Any, event: Any) -> None:
        self._bench.pick_whole(1, {spots[0].data()}, event.modifiers() != Qt.KeyboardModifier.NoModifier)


class VowelsPage(QWidget):
    def __init__(self, bench: Bench) -> None:
        super().__init__()
        self._bench = bench
        self.chart, self.note = VowelChart(bench), label(muted=True)
        self.note.setFont(scaled_font(self.note))
        self.note.setContentsMargins(8, 0, 8, 4)
        layout = column(self.chart, self.note, PickBar(bench, "Click a filter to hear its part."), spacing=0)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        bench.changed.connect(self._follow)
        bench.follower.watch(self)
        self._follow()

    def _follow(self) -> None:
        dictionaries, charted = self._bench.dictionaries, self.chart.charted()
        filters = range(len(dictionaries.formants) if dictionaries else 0)
        others = ", ".join(str(index + 1) for index in filters if index not in charted)
        text = "Discs: filters. Dots: the voiced frames in view, or in the selection." * bool(filters)
        self.note.setText(text + (f" Filters that lie off the chart: {others}." if others else ""))


build = VowelsPage
