"""Export tracks, and who speaks when."""

from collections.abc import Mapping
from pathlib import Path

from PyQt6.QtCore import Qt, QUrl, pyqtSignal
from PyQt6.QtGui import QDesktopServices
from PyQt6.QtWidgets import QCheckBox, QHBoxLayout, QListWidget, QListWidgetItem, QWidget

from engine.activity.export import LABEL_FILES, export_with_labels
from engine.audio.sound import Recording, Sound
from engine.errors import ResultExistsError
from engine.export.names import numbered, safe_name
from engine.export.tracks import Export
from guiapp.asking import ask
from guiapp.dialogs.base import Dialog, side_button
from guiapp.dialogs.destination import Destination
from guiapp.sound.takes import is_take
from guiapp.wording import clock, counted, label


class ExportDialog(Dialog):
    """The first `talkers` tracks are talkers. All begin at sample `start` of the recording.

    `selection` is in samples of the recording, too.
    """

    exported = pyqtSignal(str)

    def __init__(
        self,
        tracks: Mapping[str, Sound],
        recording: Recording,
        talkers: int = 0,
        start: int = 0,
        parent: QWidget | None = None,
        selection: tuple[int, int] | None = None,
    ) -> None:
        super().__init__("Export", parent)
        self._tracks, self._talkers = dict(tracks), dict(list(tracks.items())[:talkers])
        self._protected = [recording.path] if recording.path else []
        length, rate = min(sound.length for sound in tracks.values()), recording.sound.rate
        if length == recording.sound.length and recording.sound not in tracks.values():
            self._tracks[next(name for name in numbered("Mixture") if name not in tracks)] = recording.sound
        self.destination = form = Destination(_proposed_folder(recording), self.body)
        self.list = QListWidget()
        self.list.setAccessibleName("Tracks")
        for name in self._tracks:
            state = Qt.CheckState.Checked if name in tracks else Qt.CheckState.Unchecked
            QListWidgetItem(name, self.list).setCheckState(state)
        self.list.setFixedHeight(self.list.sizeHintForRow(0) * min(max(self.list.count(), 2), 8) + 6)
        form.addRow("Tracks", self.list)
        self.together = QCheckBox("Mix the ticked tracks into one file")
        self.together.setToolTip("Untick a talker or the background, and get the recording without them.")
        form.addRow("", self.together)
        form.setRowVisible(self.together, len(tracks) > 1)
        first, stop = (min(max(edge - start, 0), length) for edge in selection or (0, 0))
        self._span = (first, stop)
        self.selection_only = QCheckBox(f"Only the selection, {_stretch(start + first, start + stop, rate)}")
        form.addRow("", self.selection_only)
        form.setRowVisible(self.selection_only, 0 < stop - first < length)
        self.labels = {name: QCheckBox(title) for name, title in LABEL_FILES.items()} if talkers else {}
        if self.labels:
            row = QHBoxLayout()
            for name, box in self.labels.items():
                box.setToolTip(f"Also write {name}, which marks each talker's turns in the exported tracks.")
                row.addWidget(box)
            row.addStretch()
            form.addRow("Who speaks when", row)
        if length < recording.sound.length:
            form.addRow(label(f"These tracks cover only {_stretch(start, start + length, rate)} of the recording."))
        self.export_button = self.add_button("Export", self._export, main=True)
        self._show_button = side_button("Show the folder", "Open it in the file manager.", self._show_folder)
        self._show_button.hide()
        self.column.insertWidget(2, self._show_button, alignment=Qt.AlignmentFlag.AlignLeft)
        self._close_button = self.add_button("Cancel", self.reject)
        self.setMinimumWidth(560)

    def working_changed(self) -> None:
        self.export_button.setEnabled(not self.working)

    def show_error(self, error: Exception) -> None:
        if isinstance(error, ResultExistsError):
            question = f"{self._folder} already holds files of these names. Replace them?"
            ask(self, question, "", {"Replace": lambda: self._export(overwrite=True), "Keep them": None})
        else:
            super().show_error(error)

    def _export(self, overwrite: bool = False) -> None:
        items = (self.list.item(row) for row in range(self.list.count()))
        ticked = [item and item.checkState() == Qt.CheckState.Checked for item in items]
        tracks = {name: sound for (name, sound), wanted in zip(self._tracks.items(), ticked, strict=True) if wanted}
        labels = [name for name, box in self.labels.items() if box.isChecked()]
        if not tracks and not labels:
            self.say("Tick at least one track.", alarm=True)
        elif folder := self.destination.folder():
            self._folder = folder
            span = self._span if self.selection_only.isChecked() else None
            where = (folder, self.destination.format, overwrite, self._protected)
            steps = export_with_labels(tracks, self._talkers, labels, *where, span, self.together.isChecked())
            self.work(lambda: steps, lambda export: self.show_progress("Writing", export.progress), self._finish)
        else:
            self.say("Choose a folder to write to.", alarm=True)

    def _finish(self, export: Export) -> None:
        text = " ".join([f"Wrote {counted(len(export.files), 'file')} to {self._folder}.", *export.notes])
        self._show_button.show()
        self.say(text)
        self._close_button.setText("Close")
        self.export_button.setDefault(False)
        self._close_button.setDefault(True)
        self._close_button.setFocus()
        self.exported.emit(text)

    def _show_folder(self) -> None:
        QDesktopServices.openUrl(QUrl.fromLocalFile(str(self._folder)))


def _stretch(first: int, stop: int, rate: int) -> str:
    return f"{clock(first / rate, 3)} to {clock(stop / rate, 3)}"


def _proposed_folder(recording: Recording) -> Path:
    """One named after the recording, beside it or else at home."""
    source = recording.path
    parent = source.parent if source and not is_take(source) and source.exists() else Path.home()
    return parent / safe_name(f"{source.stem if source else recording.name} tracks")
