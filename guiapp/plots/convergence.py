"""The cost after each iteration, stage by stage, over those of earlier runs."""

import itertools

import numpy as np
import pyqtgraph as pg
from PyQt6.QtCore import Qt
from PyQt6.QtGui import QFontMetrics

from engine.arrays import Doubles
from guiapp.document.document import Document
from guiapp.document.run import Run
from guiapp.plots.base import Plot
from guiapp.theme import colours, faded

_OVERLAID = 5  # runs
_MAX_POINTS = 400  # of one stage


class ConvergencePlot(Plot):
    """Each stage minimises a cost of its own, so where there are several each fills the height by itself."""

    def __init__(self, document: Document) -> None:
        super().__init__("Convergence", x="Iteration", y="Cost")
        self._document = document
        self._scaled: bool | None = None
        self.curves = [pg.PlotCurveItem(connect="finite") for _ in range(_OVERLAID)]  # the shown run's comes last
        self._tip = pg.ScatterPlotItem(size=6, pen=None)
        self._stages: list[tuple[pg.InfiniteLine, pg.TextItem]] = []
        for item in (*self.curves, self._tip):
            self.addItem(item)
        self.disableAutoRange()
        self.setToolTip("What the fit minimises. Solid: this run. Dashed: run B. Faint: earlier runs.")
        document.run_changed.connect(self.invalidate)

    def redraw(self) -> None:
        shown, theme = self._document.run, colours()
        runs = [run for run in self._document.history if shown and run.task == shown.task and run.result.objective]
        self.set_placeholder("" if runs else "The fit's progress will be drawn here.")
        if not (shown and runs):
            return
        staged = [_by_stage(run) for run in runs[-_OVERLAID:]]
        bounds = _bounds(staged)
        scaled = len(bounds) > 1
        pens = [pg.mkPen(faded(theme.muted, 0.4))] * (_OVERLAID - 2)
        pens += [pg.mkPen(theme.muted, style=Qt.PenStyle.DashLine), pg.mkPen(theme.accent, width=2)]
        for curve, pen, stages in itertools.zip_longest(self.curves[::-1], pens[::-1], staged[::-1], fillvalue=[]):
            curve.setData(*_line(stages, bounds if scaled else None), pen=pen)
        iterations, costs = self.curves[-1].getData()
        self._tip.setData(iterations[-2:-1], costs[-2:-1], brush=theme.accent)

        low, high = (0, 1) if scaled else next(iter(bounds.values()))
        length = max(len(run.result.objective) for run in runs[-_OVERLAID:])
        last = max(10, 10 * np.ceil(length / 10) if shown.live else length)
        self.setRange(
            xRange=(0, 1.02 * last), yRange=(low - 0.08 * (high - low), high + 0.28 * (high - low)), padding=0
        )
        if scaled != self._scaled:
            self._scaled = scaled
            self.getAxis("left").setTicks([[(0, "low"), (1, "high")]] if scaled else None)
        self._mark_stages(staged[-1] if scaled else [], high + 0.3 * (high - low), last)

    def _mark_stages(self, stages: list[tuple[str, int, Doubles]], top: float, last: float) -> None:
        while len(self._stages) < len(stages):
            self._stages.append((pg.InfiniteLine(), pg.TextItem()))
            self._stages[-1][1].setFont(self.small_font())
            for item in self._stages[-1]:
                self.addItem(item)
        metrics, across = QFontMetrics(self.small_font()), self.plotItem.vb.width() / last
        for (line, text), stage in itertools.zip_longest(self._stages, stages):
            line.setVisible(bool(stage and stage[1]))
            text.setVisible(bool(stage))
            if stage:
                name, first, costs = stage
                room = across * (last - first if stage is stages[-1] else len(costs)) - 6
                line.setPos(first + 0.5)
                line.setPen(colours().grid)
                text.setText(metrics.elidedText(name, Qt.TextElideMode.ElideRight, int(room)), colours().muted)
                text.setToolTip(name)
                text.setPos(first + 0.5, top)


def _by_stage(run: Run) -> list[tuple[str, int, Doubles]]:
    """Each stage's name, first iteration and costs."""
    result = run.result
    pieces = np.split(np.array(result.objective), [first for _, first in result.stages[1:]])
    return [(name, first, costs) for (name, first), costs in zip(result.stages, pieces, strict=False) if len(costs)]


def _bounds(staged: list[list[tuple[str, int, Doubles]]]) -> dict[str, tuple[float, float]]:
    """Each stage's lowest and highest cost, over all runs."""
    bounds: dict[str, tuple[float, float]] = {}
    for name, _, costs in itertools.chain(*staged):
        low, high = bounds.get(name, (np.inf, -np.inf))
        bounds[name] = min(low, costs.min()), max(high, costs.max())
    return {name: (low, high) if high > low else (low - 1, high + 1) for name, (low, high) in bounds.items()}


def _line(stages: list[tuple[str, int, Doubles]], bounds: dict[str, tuple[float, float]] | None) -> Doubles:
    """Iterations and heights, shape (2, points), with a gap after each stage."""
    pieces = [np.empty((2, 0))]
    for name, first, costs in stages:
        kept = np.unique(np.linspace(0, len(costs) - 1, min(len(costs), _MAX_POINTS)).round().astype(int))
        low, high = bounds[name] if bounds else (0, 1)
        pieces += [np.array([first + 1 + kept, (costs[kept] - low) / (high - low)]), np.full((2, 1), np.nan)]
    return np.concatenate(pieces, axis=1)
