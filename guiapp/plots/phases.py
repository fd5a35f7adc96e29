"""Phase difference against frequency. A talker at one delay lies on a straight line that wraps around."""

import numpy as np
import pyqtgraph as pg

from engine.separation.settings import MAX_TALKERS
from guiapp.document.document import Document
from guiapp.plots.base import Plot
from guiapp.plots.cues import CueFinder
from guiapp.theme import colours, talker_colour


class PhasesPlot(Plot):
    def __init__(self, document: Document, finder: CueFinder) -> None:
        super().__init__("Phase difference", x="Frequency (kHz)", y="Phase (rad)")
        self._document, self._finder = document, finder
        self._drawn: tuple[object, ...] = ()
        self._image = pg.ImageItem()
        self.lines = [pg.PlotCurveItem(connect="pairs") for _ in range(MAX_TALKERS)]
        for item in (self._image, *self.lines):
            self.addItem(item)
        self.getAxis("left").setTicks([[(-np.pi, "−π"), (0, "0"), (np.pi, "π")]])
        self.setToolTip(
            "Shading: how often the recording has each phase difference. Lines: the talkers' fitted delays."
        )
        document.run_changed.connect(self.invalidate)
        finder.changed.connect(self.invalidate)

    def redraw(self) -> None:
        cues, run, theme = self._finder.cues, self._document.run, colours()
        places = run.places if run else {}
        self.set_placeholder(self._finder.excuse)
        before, self._drawn = self._drawn, (cues, theme, places)
        if self._drawn == before:
            return
        self._image.setVisible(cues is not None)
        top = cues.top_hz / 1000 if cues else 8
        if cues and self._drawn[:2] != before[:2]:
            table = pg.ColorMap([0, 1], [theme.surface, theme.muted]).getLookupTable(nPts=256)
            self._image.setImage(cues.phases, levels=(0.1, 1), lut=table, rect=(0, -np.pi, top, 2 * np.pi))
            self.setRange(xRange=(0, top), yRange=(-1.08 * np.pi, 1.08 * np.pi), padding=0)
        for identity, line in enumerate(self.lines):
            line.setVisible(identity in places)
            if identity in places:
                line.setData(*wrapped_line(places[identity].delay_ms, top), pen=self.pen(talker_colour(identity), 1.7))


def wrapped_line(delay_ms: float, top_khz: float) -> tuple[list[float], list[float]]:
    """The frequencies and phases at both ends of each piece of a delay's line."""
    turns = abs(delay_ms) * top_khz
    edges = [0, *(np.arange(0.5, turns) / turns * top_khz), top_khz]
    ends = [(khz, wraps) for wraps in range(len(edges) - 1) for khz in edges[wraps : wraps + 2]]
    return [khz for khz, _ in ends], [2 * np.pi * (delay_ms * khz - np.sign(delay_ms) * wraps) for khz, wraps in ends]
