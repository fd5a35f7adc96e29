"""The page of the pairs, and of the tracks that they are grouped into."""

import functools

from PyQt6.QtCore import QSize, Qt
from PyQt6.QtGui import QAction
from PyQt6.QtWidgets import QLabel, QLineEdit, QSizePolicy, QToolButton, QWidget

from engine.export.names import distinct_names
from guiapp.theme import talker_colour
from guiapp.widgets import STRETCH, Line, action, button, column, row, scaled_font, swatch
from guiapp.workbench.bars import PickBar
from guiapp.workbench.bench import Bench
from guiapp.workbench.cells import scrolled
from guiapp.workbench.grid import PairGrid
from guiapp.workbench.groups import MAX_NAME, REST, Group
from guiapp.workbench.naming import percent
from guiapp.workbench.subject import Pairs

_ROW = 23
_MOST_ROWS = 5  # more are scrolled


class TrackRow(QWidget):
    """One group or, without a colour, the rest."""

    def __init__(self, bench: Bench, key: str, colour: int | None) -> None:
        super().__init__()
        self._bench, self._key, self._colour = bench, key, colour
        dot = QLabel()
        dot.setPixmap(swatch(talker_colour(colour)).pixmap(14))
        self.name = QLineEdit()
        self.name.setStyleSheet("QLineEdit { border: none; background: transparent; }")
        self.name.setAccessibleName("Name of the track")
        self.name.setMaxLength(MAX_NAME)
        self.name.setReadOnly(colour is None)
        self.name.setToolTip("The pairs that are in no track" if colour is None else "Click to rename")
        self.name.editingFinished.connect(self._rename)
        self.name.returnPressed.connect(self.name.clearFocus)
        self.share = Line(align=Qt.AlignmentFlag.AlignRight)
        self.share.setFont(scaled_font(self))
        self.share.setFixedWidth(38)
        listen = functools.partial(bench.document.listen, key)
        self.play = action(self, "Play", listen, tip="Play this track alone", picture="play")
        self.extend = action(self, "Add", self._extend, tip="Add what is picked to this track", picture="plus")
        self.remove = action(self, "Remove", self._remove, tip="Give its pairs back to the rest", picture="close")
        self.remove.setEnabled(colour is not None)
        buttons = map(_small, (self.play, self.extend, self.remove))
        self.setLayout(row(dot, self.name, self.share, *buttons, margins=(8, 0, 4, 0), spacing=3))
        self.setFixedHeight(_ROW)

    def show_group(self, name: str, pairs: Pairs) -> None:
        bench = self._bench
        if not self.name.isModified():
            self.name.setText(name)
            self.name.setCursorPosition(0)
        self.share.set_text(percent(bench.groups.share_of(pairs)))
        self.play.setEnabled(bool(bench.groups.tracks))
        self.extend.setEnabled(self._colour is not None and not bench.audition.picked <= pairs)

    def _rename(self) -> None:
        if self._colour is not None and self.name.isModified():
            self.name.setModified(False)
            self._bench.groups.rename(self._colour, self.name.text())
            self._bench.changed.emit()  # an empty name gives way to the old one

    def _extend(self) -> None:
        assert self._colour is not None
        picked = self._bench.audition.picked
        self._bench.audition.clear()
        self._bench.groups.extend(self._colour, picked)

    def _remove(self) -> None:
        assert self._colour is not None
        self._bench.groups.remove(self._colour)


class PairsPage(QWidget):
    def __init__(self, bench: Bench) -> None:
        super().__init__()
        self._bench = bench
        self.grid, self.bar = PairGrid(bench), PickBar(bench, "Click or drag to hear pairs.")
        self.rows: dict[str, TrackRow] = {}
        self.title = Line()
        self.title.setFont(scaled_font(self, 0.95, bold=True))
        self.export = action(self, "Export…", self._export, tip="Save these tracks as sound files", picture="export")
        content, self._list = QWidget(), column(spacing=0)
        content.setLayout(column(self._list, STRETCH, spacing=0))
        self._area = scrolled(content)
        self._tracks = QWidget()
        self._tracks.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        top = row(self.title, button(self.export, True), margins=(8, 0, 4, 0))
        self._tracks.setLayout(column(top, self._area, margins=(0, 2, 0, 2), spacing=0))
        layout = column(scrolled(self.grid), self.bar, self._tracks, spacing=0)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        bench.changed.connect(self._follow)
        bench.groups.chore.changed.connect(self._show_progress)
        bench.follower.watch(self)
        self._follow()

    def _follow(self) -> None:
        groups = self._bench.groups
        listed: dict[str, Group | None] = {group.key: group for group in groups.shown}
        if groups.shown and groups.rest:
            listed[REST] = None
        if list(listed) != list(self.rows):
            for old in self.rows.values():
                old.hide()
                old.deleteLater()
            self.rows = {
                key: TrackRow(self._bench, key, group.colour if group else None) for key, group in listed.items()
            }
            for new in self.rows.values():
                self._list.addWidget(new)
            self._area.setFixedHeight(_ROW * min(len(listed), _MOST_ROWS))
        for key, group in listed.items():
            self.rows[key].show_group(*(group.name, group.pairs) if group else ("The rest", groups.rest))
        self._tracks.setVisible(bool(listed))
        self.export.setEnabled(bool(groups.tracks))
        self._show_progress()

    def _show_progress(self) -> None:
        chore = self._bench.groups.chore
        self.title.set_text(f"{chore.text}: {chore.progress:.0%}" if chore.busy else "Tracks")

    def _export(self) -> None:
        from guiapp.dialogs.export import ExportDialog

        document, tracks = self._bench.document, self._bench.groups.tracks
        assert document.recording
        names = distinct_names(track.name for track in tracks)
        sounds = {name: track.sound for name, track in zip(names, tracks, strict=True)}
        dialog = ExportDialog(sounds, document.recording, 0, tracks[0].start, self.window())
        dialog.exported.connect(document.say)
        dialog.open()


def _small(default: QAction) -> QToolButton:
    made = button(default)
    made.setProperty("quiet", True)
    made.setFixedSize(QSize(22, 21))
    return made


build = PairsPage
