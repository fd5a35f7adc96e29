"""A model's excitations above its filters."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QStackedWidget, QWidget

from engine.sourcefilter.pitch import pitch_label
from guiapp.widgets import action, column
from guiapp.wording import label
from guiapp.workbench.cells import scrolled
from guiapp.workbench.naming import excitation_name, filter_text, percent
from guiapp.workbench.ridges import Ridge, Ridges

if TYPE_CHECKING:
    from engine.sourcefilter.dictionaries import Dictionaries

_SPEECH_HZ = 4000  # harmonics and the formants that tell vowels apart lie below


class DictionariesView(QStackedWidget):
    def __init__(self, clickable: bool) -> None:
        super().__init__()
        self.excitations = Ridges("Excitations", "by pitch, with their share of the power", 12)
        self.filters = Ridges("Filters", "with their formants in Hz", 22)
        self.placeholder = label(muted=True)
        self.placeholder.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.placeholder.setMargin(24)
        self.whole_band = action(self, "Show all frequencies", lambda _: self._draw(), checkable=True)
        self._shown: tuple[Dictionaries | None, int | None] = (None, None)
        for ridges in (self.excitations, self.filters):
            ridges.clickable = clickable
            ridges.addAction(self.whole_band)
        both = QWidget()
        self._column = column(self.excitations, self.filters, spacing=0)
        both.setLayout(self._column)
        self.addWidget(self.placeholder)
        self.addWidget(scrolled(both))

    def show_dictionaries(self, dictionaries: Dictionaries | None, talker: int | None = None) -> None:
        """Draw them, in a talker's colour if one is given. Without any, the placeholder is shown."""
        if (dictionaries, talker) != self._shown:
            self._shown = dictionaries, talker
            self._draw()

    def _draw(self) -> None:
        dictionaries, talker = self._shown
        self.setCurrentIndex(dictionaries is not None)
        if dictionaries is None:
            return
        by_excitation, by_filter = dictionaries.shares.sum(axis=1), dictionaries.shares.sum(axis=0)
        excitations = [
            Ridge(pitch_label(pitch), _tip(excitation_name(row, dictionaries), share), heights, share)
            for row, (pitch, heights, share) in enumerate(
                zip(dictionaries.pitches, dictionaries.excitation_outlines, by_excitation, strict=True)
            )
        ]
        filters = [
            Ridge("", _tip(filter_text(row, dictionaries), share), heights, share, tuple(f.frequency for f in found))
            for row, (found, heights, share) in enumerate(
                zip(dictionaries.formants, dictionaries.filter_outlines, by_filter, strict=True)
            )
        ]
        top_hz = dictionaries.rate / 2 if self.whole_band.isChecked() else _SPEECH_HZ
        for place, (view, ridges) in enumerate([(self.excitations, excitations), (self.filters, filters)]):
            view.show_ridges(ridges, dictionaries.frequencies, top_hz, talker)
            self._column.setStretch(place, view.minimumSizeHint().height())


def _tip(name: str, share: float) -> str:
    return f"{name}\n{percent(share)} of the power"
