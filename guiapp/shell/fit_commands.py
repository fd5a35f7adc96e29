"""The actions that start, stop and guide the fit."""

import functools
from collections.abc import Callable
from typing import Literal

from PyQt6.QtCore import QObject
from PyQt6.QtWidgets import QMenu

from engine.separation.hints import Box, Hint
from guiapp.control.chore import Chore
from guiapp.control.fitter import Fitter
from guiapp.document.document import Document
from guiapp.theme import talker_colour
from guiapp.tracks.painting import Painting
from guiapp.widgets import action, swatch
from guiapp.wording import menu_text


class FitCommands(QObject):
    """`learn` makes a voice, or with True a noise, of the selection."""

    def __init__(
        self, document: Document, fitter: Fitter, opening: Chore, painting: Painting, learn: Callable[[bool], object]
    ) -> None:
        super().__init__(document)
        self._document, self._fitter, self._opening, self._painting = document, fitter, opening, painting
        timeline = document.timeline
        self.run = action(self, "&Run", self._run, "Ctrl+R", "Fit with the present settings")
        self.stop = action(self, "&Stop", self._stop, "Esc", "Stop, and keep what there is")
        self.run_or_stop = action(self, "Run", lambda: (self.stop if self._stoppable else self.run).trigger())
        tip = "Hold the fit where it is, or let it continue"
        self.pause = action(self, "&Pause the fit", fitter.set_paused, "P", tip, "pause", checkable=True)
        self.step = action(self, "Step one &iteration", fitter.step, ".", picture="step")
        tip = "Start the fit again whenever you change a setting, a hint or a marker"
        self.rerun = action(self, "Re-run on &change", fitter.set_rerun, "", tip, checkable=True)
        tip = "Limit the fit to the stretch that you have selected. The ruler marks it."
        self.limit = action(self, "Selection &only", self._limit, "", tip, checkable=True)
        self.fit_selection = action(self, "&Fit the selection", self._fit_selection, "Ctrl+Shift+R")
        self.learn_voice = action(self, "This is one person: learn the &voice…", lambda: learn(False))
        self.learn_noise = action(self, "This is &noise: learn it", lambda: learn(True))
        self.clear_hints = action(self, "Remove all &hints", lambda: document.guide("Remove all hints", hints=()))
        self.select_all = action(self, "Select &all", lambda: timeline.select((0, timeline.seconds)), "Ctrl+A")
        self.select_none = action(self, "Select n&othing", lambda: timeline.select(None), "Ctrl+Shift+A")
        for signal in (fitter.changed, opening.changed, document.choices_changed, timeline.selection_changed):
            signal.connect(self._follow)
        self._follow()

    def fill_selection_menu(self, menu: QMenu) -> None:
        """Add all that can be done with the selection."""
        document = self._document
        menu.addActions([self.fit_selection, self.learn_voice, self.learn_noise])
        talkers = [
            track for track in document.tracks if track.talker is not None and document.choices.task == "separate"
        ]
        kinds: dict[Literal["is", "not"], str] = {"is": "This is &only", "not": "This is no&t"}
        for kind, text in kinds.items():
            hints = QMenu(text, menu)
            hints.setEnabled(bool(talkers and document.timeline.selection))
            for track in talkers:
                hint = action(hints, menu_text(track.name), functools.partial(self._hint, kind, track.talker or 0))
                hint.setIcon(swatch(talker_colour(track.colour)))
                hints.addAction(hint)
            menu.addMenu(hints)

    @property
    def _stoppable(self) -> bool:
        return self._fitter.busy or self._opening.busy

    def _follow(self) -> None:
        document, fitter = self._document, self._fitter
        loaded, selected = document.recording is not None, document.timeline.selection is not None
        for each in (self.run, self.step, self.select_all):
            each.setEnabled(loaded)
        for each in (self.fit_selection, self.learn_voice, self.learn_noise, self.select_none):
            each.setEnabled(selected)
        self.stop.setEnabled(self._stoppable)
        shown = self.stop if self._stoppable else self.run
        self.run_or_stop.setText(shown.iconText())
        self.run_or_stop.setToolTip(shown.toolTip())
        self.run_or_stop.setEnabled(shown.isEnabled())
        self.pause.setEnabled(fitter.running)
        self.pause.setChecked(fitter.paused)
        self.rerun.setChecked(fitter.rerun)
        self.limit.setChecked(document.choices.span is not None)
        self.limit.setEnabled(selected or document.choices.span is not None)
        self.clear_hints.setEnabled(bool(document.choices.guidance.hints))

    def _run(self) -> None:
        if self._document.choices.span and self._document.timeline.selection:
            self._limit(True)
        self._fitter.start()

    def _stop(self) -> None:
        self._opening.cancel() if self._opening.busy else self._fitter.stop()

    def _limit(self, on: bool) -> None:
        span = self._document.selected_samples() if on else None
        self._document.edit("Fit the selection" if on else "Fit everything", span=span)

    def _fit_selection(self) -> None:
        self._limit(True)
        self._document.run_requested.emit()

    def _hint(self, kind: Literal["is", "not"], talker: int) -> None:
        recording, selection = self._document.recording, self._document.timeline.selection
        if recording and selection:
            self._painting.add(Hint(talker, kind, (Box(*selection, 0, recording.sound.rate / 2),)))
