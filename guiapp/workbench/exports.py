"""Save the shown model, or its tracks over time."""

from pathlib import Path

from PyQt6.QtCore import QObject
from PyQt6.QtWidgets import QWidget

from engine.export.names import safe_name
from guiapp.asking import ask_where_to_save
from guiapp.control.chore import Chore
from guiapp.document.document import Document
from guiapp.widgets import action
from guiapp.workbench.subject import Subject


class Exports(QObject):
    def __init__(self, document: Document, parent: QWidget) -> None:
        super().__init__(parent)
        self._document, self._widget = document, parent
        self.chore = Chore(document)
        tip = "Save the excitations, filters and gains for numpy"
        self.model = action(self, "Export the mo&del…", lambda: self._ask(table=False), tip=tip)
        tip = "Save each frame's level, pitch, formants and gains as CSV"
        self.table = action(self, "Export the model over t&ime…", lambda: self._ask(table=True), tip=tip)
        document.runs_changed.connect(self._follow)
        self.chore.changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        subject = Subject.of(self._document)
        for each in (self.model, self.table):
            each.setEnabled(bool(subject and not subject.live and not self.chore.busy))

    def _ask(self, table: bool) -> None:
        from engine.sourcefilter.export import save_steps, write_model, write_table

        subject, recording = Subject.of(self._document), self._document.recording
        assert subject and recording
        protected = (recording.path,) if recording.path else ()
        stem = safe_name(recording.path.stem if recording.path else recording.name)

        def save(path: Path) -> None:
            steps = save_steps(write_table if table else write_model, subject.result, path, protected)
            self.chore.start(f"Writing {path.name}", lambda: steps, lambda _: self._document.say(f"Wrote {path}."))

        if table:
            ask_where_to_save(self._widget, "Export the model over time", stem, {"CSV table (*.csv)": ".csv"}, save)
        else:
            ask_where_to_save(self._widget, "Export the model", stem, {"numpy arrays (*.npz)": ".npz"}, save)
