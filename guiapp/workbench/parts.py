"""The page of the dictionaries, where a click plays an excitation's or a filter's part of the recording."""

from PyQt6.QtWidgets import QWidget

from guiapp.widgets import column
from guiapp.workbench.bars import HearingBar, PickBar
from guiapp.workbench.bench import Bench
from guiapp.workbench.cells import Cell
from guiapp.workbench.dictionaries import DictionariesView
from guiapp.workbench.subject import NO_MODEL


class PartsPage(QWidget):
    def __init__(self, bench: Bench) -> None:
        super().__init__()
        self._bench = bench
        self.view = DictionariesView(clickable=True)
        self.view.placeholder.setText(NO_MODEL)
        self.bar, self.hearing = PickBar(bench, "Click a row to hear its part."), HearingBar(bench)
        layout = column(self.view, self.bar, self.hearing, spacing=0)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.view.excitations.picked.connect(lambda cells, add: self._pick(0, cells, add))
        self.view.filters.picked.connect(lambda cells, add: self._pick(1, cells, add))
        bench.changed.connect(self._follow)
        bench.follower.watch(self)
        self._follow()

    def _pick(self, side: int, cells: list[Cell], add: bool) -> None:
        self._bench.pick_whole(side, {row for row, _ in cells}, add)

    def _follow(self) -> None:
        self.view.show_dictionaries(self._bench.dictionaries)
        rows, columns = self._bench.lit()
        self.view.excitations.light(rows)
        self.view.filters.light(columns)


build = PartsPage
