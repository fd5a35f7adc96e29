"""The cost after each iteration, stage by stage, over those of earlier runs."""

import itertools
from typing import NamedTuple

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
_MAX_POINTS = 60  # of one stage
_LEAST_SHARE = 0.2  # of a common scale, that a curve must span to be drawn on it


class _Stage(NamedTuple):
    name: str
    first: int
    costs: Doubles


class ConvergencePlot(Plot):
    """Each stage minimises a cost of its own, so where there are several each fills a column by itself."""

    def __init__(self, document: Document) -> None:
        super().__init__("Convergence", x="Iteration", y="Cost")
        self._document = document
        self.drawn: Run | None = None  # whose curve is solid
        self._inputs: object = None  # these three are what was last drawn, to be left alone while it holds
        self._ticks: object = None
        self._axes: object = None
        self.curves = [pg.PlotCurveItem(connect="finite") for _ in range(_OVERLAID)]  # the shown run's comes last
        self._tip = pg.ScatterPlotItem(size=6, pen=None)
        self._captions: list[tuple[pg.InfiniteLine, pg.TextItem]] = []
        for item in (*self.curves, self._tip):
            self.addItem(item)
        self.disableAutoRange()
        self.setToolTip("What the fit minimises. Solid: this run. Dashed: the other run of A/B. Faint: earlier.")
        document.run_changed.connect(self.invalidate)
        self.plotItem.vb.sigResized.connect(self.invalidate)

    def redraw(self) -> None:
        shown = self._document.run
        runs = [run for run in self._document.history if shown and run.task == shown.task and run.result.objective]
        self.set_placeholder("" if runs else "The fit's progress will be drawn here.")
        self.drawn, before = runs[-1] if runs else None, self._inputs
        self._inputs = [(run.result.objective, run.live) for run in runs], self.plotItem.vb.width(), colours()
        if not (shown and runs) or self._inputs == before:
            return
        staged = [_stages(run) for run in runs[-_OVERLAID:]]
        everything = list(itertools.chain(*staged))
        low, high = _bounds(staged[-1][0], everything)
        if len(everything) == len(staged) and all(_bounds(each, everything) == (low, high) for each in everything):
            length = max(len(stage.costs) for stage in everything)
            lines = [_points(stage.costs) for stage in everything]
            last = max(10, 10 * np.ceil(length / 10) if shown.live else length)
            self._set_axes(1.02 * last, low, high, [])
        else:
            lines = [_in_columns(stages, staged) for stages in staged]
            self._set_axes(max(map(len, staged)) + 0.1, 0, 1, staged[-1])
        self._draw(lines)

    def _draw(self, lines: list[Doubles]) -> None:
        theme = colours()
        pens = [self.pen(theme.accent, width=2), self.pen(theme.muted, style=Qt.PenStyle.DashLine)]
        pens += [self.pen(faded(theme.muted, 0.4))] * (_OVERLAID - 2)
        newest_first = [*lines[::-1], *[np.empty((2, 0))] * _OVERLAID]
        for curve, pen, line in zip(self.curves[::-1], pens, newest_first, strict=False):
            curve.setData(*line, pen=pen)
        self._tip.setData(*lines[-1][:, -1:], brush=theme.accent)

    def _set_axes(self, last: float, low: float, high: float, columns: list[_Stage]) -> None:
        ticks = [(place + 0.95, str(stage.first + len(stage.costs))) for place, stage in enumerate(columns)]
        axes = (last, low, high, [stage.name for stage in columns], self.plotItem.vb.width(), colours())
        if ticks != self._ticks:
            self._ticks = ticks
            self.getAxis("bottom").setTicks([ticks] if columns else None)
        if axes == self._axes:
            return
        self._axes = axes
        self.getAxis("left").setTicks([[(0, "low"), (1, "high")]] if columns else None)
        top = high + (0.34 if columns else 0.08) * (high - low)
        self.setRange(xRange=(0, last), yRange=(low - 0.08 * (high - low), top), padding=0)
        while len(self._captions) < len(columns):
            line, text = pg.InfiniteLine(len(self._captions)), pg.TextItem()
            text.setFont(self.small_font())
            self._captions.append((line, text))
            self.addItem(line)
            self.addItem(text)
        metrics, room = QFontMetrics(self.small_font()), int(self.plotItem.vb.width() / last) - 6
        for place, ((line, text), stage) in enumerate(itertools.zip_longest(self._captions, columns)):
            line.setVisible(bool(stage and place))
            text.setVisible(bool(stage))
            if stage:
                name = stage.name if metrics.horizontalAdvance(stage.name) <= room else stage.name.split()[0]
                line.setPen(colours().grid)
                text.setText(metrics.elidedText(name, Qt.TextElideMode.ElideRight, room), colours().muted)
                text.setToolTip(stage.name)
                text.setPos(place, top)


def _stages(run: Run) -> list[_Stage]:
    result = run.result
    pieces = np.split(np.array(result.objective), [first for _, first in result.stages[1:]])
    return [_Stage(*stage, costs) for stage, costs in zip(result.stages, pieces, strict=False) if len(costs)]


def _bounds(stage: _Stage, everything: list[_Stage]) -> tuple[float, float]:
    """The lowest and highest cost of this stage in all runs, or in its own if theirs are of another size."""
    alike = np.concatenate([other.costs for other in everything if other.name == stage.name])
    costs = alike if np.ptp(stage.costs) >= _LEAST_SHARE * np.ptp(alike) else stage.costs
    low, high = float(costs.min()), float(costs.max())
    return (low, high) if high > low else (low - 1, high + 1)


def _points(costs: Doubles) -> Doubles:
    """Iterations from 1 and their costs, shape (2, points). They lie closest at the start, where most happens."""
    kept = np.unique(((len(costs) - 1) * np.linspace(0, 1, _MAX_POINTS) ** 2).round().astype(int))
    return np.array([kept + 1, costs[kept]])


def _in_columns(stages: list[_Stage], staged: list[list[_Stage]]) -> Doubles:
    """One run's line, with each stage in a square of size one and gaps between them."""
    pieces = []
    for place, stage in enumerate(stages):
        longest = max(len(others[place].costs) for others in staged if place < len(others))
        (iterations, costs), (low, high) = _points(stage.costs), _bounds(stage, list(itertools.chain(*staged)))
        across = place + 0.05 + 0.9 * (iterations - 1) / max(longest - 1, 1)
        pieces += [np.full((2, 1), np.nan), np.array([across, (costs - low) / (high - low)])]
    return np.concatenate(pieces, axis=1)
