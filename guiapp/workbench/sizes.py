"""The page of the paper's Table I, measured on the user's recording."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from PyQt6.QtCore import QRectF, QSize, Qt
from PyQt6.QtGui import QColor, QPainter, QPaintEvent, QPalette, QPen
from PyQt6.QtWidgets import QFormLayout, QLineEdit, QPushButton, QWidget

from engine.errors import SettingError
from engine.sourcefilter.settings import PUBLISHED_SNR_DB, DecompositionSettings
from guiapp.document.choices import Choices
from guiapp.theme import colours, faded
from guiapp.widgets import column, row, scaled_font
from guiapp.wording import label
from guiapp.workbench.bench import Bench
from guiapp.workbench.cells import Cell, Cells, scrolled
from guiapp.worker import Worker

if TYPE_CHECKING:
    from engine.sourcefilter.sweep import Sweep

Size = tuple[int, int]  # the numbers of excitations and of filters

_MOST_VALUES = 8
_TITLE, _HEAD, _GUTTER, _MARGIN = 22, 20, 52, 8
_CENTRE = Qt.AlignmentFlag.AlignCenter


class SizeTable(Cells):
    """Eq. 31's SNR for each size, above the paper's figure where it has one."""

    def __init__(self) -> None:
        super().__init__("Fit by size")
        self.excitations: list[int] = []
        self.filters: list[int] = []
        self.snr_db: dict[Size, float] = {}
        self.current: Size | None = None

    def set_sizes(self, excitations: list[int], filters: list[int]) -> None:
        self.excitations, self.filters, self.snr_db = excitations, filters, {}
        self.set_shape(len(excitations), len(filters))

    def size_at(self, cell: Cell) -> Size:
        return self.excitations[cell[0]], self.filters[cell[1]]

    def minimumSizeHint(self) -> QSize:
        return QSize(_GUTTER + _MARGIN + 38 * len(self.filters), _TITLE + _HEAD + 38 * len(self.excitations))

    def area(self, cell: Cell) -> QRectF:
        width = (self.width() - _GUTTER - _MARGIN) / len(self.filters)
        height = min((self.height() - _TITLE - _HEAD) / len(self.excitations), 72)
        return QRectF(_GUTTER + cell[1] * width, _TITLE + _HEAD + cell[0] * height, width, height)

    def tip(self, cell: Cell) -> str:
        return "Fit the model with I = {} and J = {}".format(*self.size_at(cell))

    def paintEvent(self, event: QPaintEvent | None) -> None:
        with QPainter(self) as painter:
            self.paint_title(painter, _TITLE, "SNR in dB; higher is closer")
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for place, count in enumerate(self.excitations):
                area = self.area((place, 0))
                painter.drawText(QRectF(0, area.top(), _GUTTER, area.height()), _CENTRE, f"I = {count}")
            for place, count in enumerate(self.filters):
                area = self.area((0, place))
                painter.drawText(QRectF(area.left(), _TITLE, area.width(), _HEAD), _CENTRE, f"J = {count}")
            for place in range(len(self.excitations) * len(self.filters)):
                self._paint_cell(painter, divmod(place, len(self.filters)))

    def _paint_cell(self, painter: QPainter, cell: Cell) -> None:
        theme, size, area = colours(), self.size_at(cell), self.area(cell).adjusted(2, 2, -2, -2)
        measured, published = self.snr_db.get(size), PUBLISHED_SNR_DB.get(size)
        painter.setPen(QPen(theme.accent, 2) if size == self.current else QPen(Qt.PenStyle.NoPen))
        painter.setBrush(theme.window if measured is None else self._shade(measured))
        painter.drawRoundedRect(area, 5, 5)
        self.paint_attention(painter, cell)
        painter.setPen(theme.muted if measured is None else theme.text)
        painter.setFont(scaled_font(self, 1.2 if area.width() > 50 else 0.9, bold=measured is not None))
        painter.drawText(
            area.translated(0, -7 * bool(published)), _CENTRE, "–" if measured is None else f"{measured:.1f}"
        )
        if published:
            painter.setPen(faded(theme.text, 0.7))
            painter.setFont(scaled_font(self, 0.8))
            painter.drawText(area.translated(0, 10), _CENTRE, "paper " * (area.width() > 64) + f"{published:.2f}")

    def _shade(self, measured: float) -> QColor:
        low, high = min(self.snr_db.values()), max(self.snr_db.values())
        return faded(colours().accent, 0.1 + 0.35 * (measured - low) / max(high - low, 1))


class SizesPage(QWidget):
    """The figures last as long as the input and the other settings stay the same."""

    def __init__(self, bench: Bench) -> None:
        super().__init__()
        self._document = document = bench.document
        self._swept: Choices | None = None
        self._worker = Worker(document.report, self)
        self.table, self.note = SizeTable(), label()
        self.note.setFont(scaled_font(self))
        self.excitations, self.filters = QLineEdit("5, 10, 15"), QLineEdit("1, 3, 5")
        self.start = QPushButton()
        self.start.setToolTip("Fit every size in the background, with the other settings as they are")
        form = QFormLayout()
        form.setSpacing(4)
        for title, field in (("Excitations (I)", self.excitations), ("Filters (J)", self.filters)):
            field.setToolTip(f"Up to {_MOST_VALUES} numbers to try")
            field.editingFinished.connect(self._read_sizes)
            field.returnPressed.connect(self._sweep)
            form.addRow(title, field)
        bottom = row(self.note, self.start, spacing=8)
        bottom.setStretch(0, 1)
        layout = column(scrolled(self.table), column(form, bottom, margins=(8, 0, 8, 8), spacing=6))
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.start.clicked.connect(self._sweep_or_stop)
        self.table.picked.connect(lambda cells, _: self._load(self.table.size_at(cells[-1])))
        self._worker.busy_changed.connect(self._show_state)
        document.choices_changed.connect(self._follow_choices)
        document.recording_changed.connect(self._forget)
        self._read_sizes()
        self._follow_choices()

    def _read_sizes(self) -> bool:
        """Lay the table out for what is typed, or say what is wrong with that."""
        try:
            sizes = _counts(self.excitations.text(), "excitations"), _counts(self.filters.text(), "filters")
        except SettingError as error:
            self._say(str(error), alarm=True)
            return False
        if sizes != (self.table.excitations, self.table.filters):
            self.table.set_sizes(*sizes)
            self._forget()
        self._show_state()
        return True

    def _sweep_or_stop(self) -> None:
        self._worker.cancel() if self._worker.busy else self._sweep()

    def _sweep(self) -> None:
        if self._document.recording and self._read_sizes():
            self._swept = choices = self._document.choices
            recording, span = self._document.study_input()
            sizes = self.table.excitations, self.table.filters
            job = functools.partial(_sweeping, recording, choices.decomposition, *sizes, span)
            self._worker.start(job, self._take, self._take)

    def _take(self, sweep: Sweep) -> None:
        if sweep.snr_db != self.table.snr_db:
            self.table.snr_db = dict(sweep.snr_db)
            self.table.update()
        self._show_state()
        if self._worker.busy:
            self._say(f"Fitting every size: {sweep.progress:.0%}")

    def _load(self, size: Size) -> None:
        document = self._document
        document.edit("Change the model's size", task="decompose", decomposition=_sized(document.choices, size))
        if not any(run.state == "done" and run.choices.fits_like(document.choices) for run in document.history):
            document.run_requested.emit()

    def _follow_choices(self) -> None:
        choices = self._document.choices
        self.table.current = choices.decomposition.excitations, choices.decomposition.filters
        if self._swept and _basis(self._swept) != _basis(choices):
            self._forget()
        self.table.update()

    def _forget(self) -> None:
        self._worker.cancel()
        self._swept, self.table.snr_db = None, {}
        self.table.update()
        self._show_state()

    def _show_state(self) -> None:
        self.start.setText("Stop" if self._worker.busy else "Sweep")
        self._say("Click a cell to load that size." if self.table.snr_db else "Sweep to fit every size to this sound.")

    def _say(self, text: str, alarm: bool = False) -> None:
        self.note.setText(text)
        self.note.setStyleSheet(f"color: {colours().alarm.name()}" if alarm else "")
        self.note.setForegroundRole(QPalette.ColorRole.PlaceholderText)


def _sweeping(*arguments: Any) -> Iterator[Sweep]:
    from engine.sourcefilter.sweep import sweep_steps

    return sweep_steps(*arguments)


def _sized(choices: Choices, size: Size) -> DecompositionSettings:
    return replace(choices.decomposition, excitations=size[0], filters=size[1])


def _basis(choices: Choices) -> tuple[object, ...]:
    """All that a sweep depends on."""
    return _sized(choices, (1, 1)), choices.span, choices.subject


def _counts(text: str, name: str) -> list[int]:
    """The numbers in `text`, checked as values of the setting `name`."""
    spec, words = dict(DecompositionSettings.specs())[name], re.findall(r"[^\s,;]+", text)
    if not 1 <= len(words) <= _MOST_VALUES:
        raise SettingError(f"Give 1 to {_MOST_VALUES} numbers for {spec.label}.")
    return sorted({spec.checked(int(word) if word.isdecimal() and len(word) < 9 else word) for word in words})


build = SizesPage
