"""The page of each separated talker's dictionaries."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PyQt6.QtWidgets import QComboBox, QWidget

from engine.separation.method import RATE
from engine.separation.result import Separation
from guiapp.document.track import Track
from guiapp.theme import talker_colour
from guiapp.widgets import action, button, column, row, swatch
from guiapp.workbench.bench import Bench
from guiapp.workbench.dictionaries import DictionariesView
from guiapp.workbench.follower import Follower
from guiapp.worker import Job

if TYPE_CHECKING:
    from engine.sourcefilter.dictionaries import Dictionaries


class TalkersPage(QWidget):
    def __init__(self, bench: Bench) -> None:
        super().__init__()
        self._document = document = bench.document
        self._listed: list[tuple[int, str]] = []
        self.talker = QComboBox()
        self.talker.setAccessibleName("Talker")
        self.talker.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        tip = "Fit the source-filter model to this talker's track, and hear its parts"
        self.study = action(self, "Study this talker", self._study, tip=tip, picture="study")
        self.view = DictionariesView(clickable=False)
        top = row(self.talker, button(self.study, True), margins=(8, 4, 4, 0))
        top.setStretch(0, 1)
        self.setLayout(column(top, self.view, spacing=2))
        self._follower = Follower(document, self._order, self._take, self)
        self.talker.currentIndexChanged.connect(self._follower.refresh)
        document.tracks_changed.connect(self._list_talkers)
        self._list_talkers()
        self._follower.watch(self)

    def _track(self) -> Track | None:
        chosen = self.talker.currentData()
        return next((track for track in self._document.tracks if chosen is not None and track.talker == chosen), None)

    def _list_talkers(self) -> None:
        listed = [(track.talker, track.name) for track in self._document.tracks if track.talker is not None]
        if listed != self._listed:
            self._listed, chosen = listed, self.talker.currentData()
            self.talker.clear()
            for identity, name in listed:
                self.talker.addItem(swatch(talker_colour(identity)), name, identity)
            self.talker.setCurrentIndex(max(self.talker.findData(chosen), 0))
        self.talker.setEnabled(bool(listed))
        self.study.setEnabled(bool(listed))

    def _study(self) -> None:
        if track := self._track():
            self._document.study(track)

    def _order(self) -> Job | None:
        run, identity = self._document.run, self.talker.currentData()
        if not (run and isinstance(run.result, Separation) and run.result.models and identity in run.identities):
            return None
        from engine.sourcefilter.dictionaries import Dictionaries

        model = run.result.models[run.identities.index(identity)]
        return lambda: iter([(Dictionaries.of(model, RATE), identity)])

    def _take(self, found: tuple[Dictionaries, int] | None) -> None:
        run = self._document.run
        if run is None or run.live:
            self.view.placeholder.setText("Each talker's excitations and filters will be drawn here.")
        else:
            self.view.placeholder.setText("This method keeps no model of each voice. Study a talker to fit one.")
        if found or not (run and run.live):  # the old picture stays until a new fit has one
            self.view.show_dictionaries(*found or (None, None))


build = TalkersPage
