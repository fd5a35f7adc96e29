"""The rows of buttons under a page."""

import functools

from PyQt6.QtGui import QPalette
from PyQt6.QtWidgets import QToolButton, QWidget

from guiapp.widgets import STRETCH, Line, action, button, row, scaled_font
from guiapp.workbench.bench import Bench
from guiapp.workbench.naming import part_name, percent
from guiapp.workbench.subject import Subject

_FAINT = 0.005


class _Bar(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setBackgroundRole(QPalette.ColorRole.Window)
        self.setAutoFillBackground(True)
        self.setFont(scaled_font(self, 0.92))

    def _buttons(self) -> None:
        for each in self.findChildren(QToolButton):
            each.setFont(self.font())
            each.setFixedHeight(22)


class PickBar(_Bar):
    """Says what is picked, and offers to keep it."""

    def __init__(self, bench: Bench, hint: str) -> None:
        super().__init__()
        self._bench, self._hint = bench, hint
        self.line = Line()
        self.line.setToolTip("Drag, or hold Ctrl, to pick several. With the keys: arrows, then Enter.")
        tip = "Make what is picked a track of its own. The tracks and the rest sum to the recording."
        self.keep = action(self, "Make a track", self._keep, tip=tip, picture="plus")
        self.drop = action(self, "Pick nothing", bench.audition.clear, tip="Pick nothing", picture="close")
        self.setLayout(row(self.line, button(self.keep, True), button(self.drop), margins=(8, 2, 4, 2), spacing=0))
        self._buttons()
        bench.changed.connect(self._follow)
        bench.document.runs_changed.connect(self._follow)
        self._follow()

    def _keep(self) -> None:
        picked = self._bench.audition.picked
        self._bench.audition.clear()
        self._bench.groups.add(picked)

    def _follow(self) -> None:
        bench, subject = self._bench, Subject.of(self._bench.document)
        picked = bench.audition.picked
        if picked and subject:
            dictionaries = subject.result.dictionaries
            share = sum(dictionaries.shares[pair] for pair in picked)
            remark = ", so it is faint" if share < _FAINT else " of the power"
            self.line.set_text(f"{part_name(picked, dictionaries)}: {percent(share)}{remark}")
        else:
            self.line.set_text("Pause the fit to hear its parts." if subject and subject.live else self._hint)
        role = QPalette.ColorRole
        self.line.setForegroundRole(role.WindowText if picked else role.PlaceholderText)
        self.keep.setEnabled(bool(picked) and bench.groups.can_add)
        self.drop.setEnabled(bool(picked or bench.audition.track))


class HearingBar(_Bar):
    """Plays the whole model, as it is or changed."""

    def __init__(self, bench: Bench) -> None:
        super().__init__()
        self._document = document = bench.document
        effects = {
            "Model": (
                functools.partial(document.listen, "reconstruction"),
                "Hear the reconstruction: the model's magnitudes with the recording's phases",
            ),
            "Residual": (functools.partial(document.listen, "residual"), "Hear what the model leaves out"),
            "Whisper": (
                functools.partial(bench.audition.vary, "Whisper"),
                "Hear the model with flat excitations: the words without their pitch",
            ),
            "Source": (
                functools.partial(bench.audition.vary, "Bare source"),
                "Hear the model with flat filters: the bare voice, before the mouth shapes it",
            ),
        }
        self.plays = {
            name: action(self, name, effect, tip=tip, picture="play") for name, (effect, tip) in effects.items()
        }
        buttons = [button(each, True) for each in self.plays.values()]
        self.setLayout(row(*buttons, STRETCH, margins=(2, 0, 2, 2), spacing=0))
        self._buttons()
        document.tracks_changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        audible = any(track.key == "reconstruction" for track in self._document.tracks)
        for each in self.plays.values():
            each.setEnabled(audible)
