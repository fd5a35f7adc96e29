"""Process many files with the window's settings."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from PyQt6.QtCore import QUrl
from PyQt6.QtGui import QDesktopServices
from PyQt6.QtWidgets import QCheckBox, QTreeWidget, QTreeWidgetItem, QWidget

from engine.batch.job import Job
from engine.errors import ResultExistsError
from engine.separation.method import Guidance
from engine.separation.settings import SeparationSettings
from engine.sourcefilter.settings import DecompositionSettings
from guiapp.dialogs.base import Dialog
from guiapp.dialogs.destination import Destination
from guiapp.theme import colours
from guiapp.wording import counted, label, plain

if TYPE_CHECKING:
    from engine.batch.run import Batch, Outcome

_REPLACE = "Replace earlier results"


class BatchDialog(Dialog):
    """Voices serve every file. Hints and markers belong to one recording, and are left out."""

    def __init__(
        self,
        files: Sequence[Path],
        settings: SeparationSettings | DecompositionSettings,
        guidance: Guidance = Guidance(),  # noqa: B008  (immutable)
        parent: QWidget | None = None,
    ) -> None:
        verb = "Separate" if isinstance(settings, SeparationSettings) else "Decompose"
        files = list({file.resolve(): file.absolute() for file in files}.values())
        super().__init__(f"{verb} {counted(len(files), 'file')}", parent)
        self._settings, self._guidance = settings, Guidance(voices=guidance.voices, noise=guidance.noise)
        self._outcomes: dict[Path, Outcome] = {}
        self._unfinished: Job | None = None
        self.table = QTreeWidget()
        self.table.setHeaderLabels(["File", "Result"])
        self.table.setRootIsDecorated(False)
        self.table.setColumnWidth(0, 220)
        self.table.setAccessibleName("Files")
        self._rows = {file: QTreeWidgetItem(self.table, [file.name, "Waiting"]) for file in files}
        for file, row in self._rows.items():
            row.setToolTip(0, plain(str(file)))
        self.table.itemDoubleClicked.connect(self._show_folder)
        self.table.currentItemChanged.connect(self._show_details)
        self._details = label(_summary(settings, self._guidance), muted=True)
        self.column.insertWidget(0, self.table, 1)
        self.column.insertWidget(1, self._details)
        self.destination = Destination(files[0].parent / f"{verb.lower()}d", self.body)
        self.overwrite = QCheckBox(_REPLACE)
        self.overwrite.setToolTip("Without this, files that are already done are skipped. Inputs are never replaced.")
        self.destination.addRow("", self.overwrite)
        self.start_button = self.add_button("Start", self._start_or_stop, main=True)
        self.add_button("Close", self.reject)
        self.resize(720, 480)

    def working_changed(self) -> None:
        self.start_button.setText("Stop" if self.working else "Start")

    def _start_or_stop(self) -> None:
        if self.working:
            self.worker.cancel()
            self._show_rows(None, "")
            self.start_button.setText("Resume")
            self.say(f"Stopped after {len(self._outcomes)} of {counted(len(self._rows), 'file')}.")
        elif folder := self.destination.folder():
            job = Job(self._settings, folder, self._guidance, None, self.destination.format, self.overwrite.isChecked())
            self._outcomes = self._outcomes if job == self._unfinished else {}
            self._unfinished = job
            files = [file for file in self._rows if file not in self._outcomes]
            job = replace(job, protected=tuple(self._rows))
            self._show_rows(None, "")
            self.work(lambda: _batch_steps(files, job), self._show, self._finish)
        else:
            self.say("Choose a folder to write to.", alarm=True)

    def _show(self, batch: Batch) -> None:
        self._outcomes |= {outcome.input: outcome for outcome in batch.outcomes}
        self._show_rows(batch.current, batch.stage)
        number = min(len(self._outcomes) + 1, len(self._rows))
        self.show_progress(f"File {number} of {len(self._rows)}", batch.progress)

    def _finish(self, batch: Batch) -> None:
        self._show(batch)
        self._unfinished, outcomes = None, self._outcomes.values()
        counts: Counter[str] = Counter(outcome.status for outcome in outcomes)
        words = {"done": "done", "kept": "already done", "failed": "failed"}
        text = ", ".join(f"{counts[status]} {word}" for status, word in words.items() if counts[status]) + "."
        if any(isinstance(outcome.error, ResultExistsError) for outcome in outcomes):
            text += f" Choose another folder, or tick “{_REPLACE}”."
        elif counts["failed"]:
            text += " Select a file to read why."
        if counts["failed"] < len(outcomes):
            text += " Double-click a file to see its results."
        self.say(text)

    def _show_rows(self, current: Path | None, stage: str) -> None:
        for file, row in self._rows.items():
            outcome = self._outcomes.get(file)
            waiting = f"{stage}…" if file == current and stage else "Waiting"
            text = " ".join([_sentence(outcome.message), *outcome.notes]) if outcome else waiting
            if text != row.text(1):
                row.setText(1, text)
                row.setToolTip(1, plain(text))
                row.setForeground(1, colours().alarm if outcome and outcome.error else colours().text)
                if file == current:
                    self.table.scrollToItem(row)

    def _show_details(self, row: QTreeWidgetItem | None) -> None:
        known = row and any(self._rows[file] is row for file in self._outcomes)
        self._details.setText(row.text(1) if row and known else _summary(self._settings, self._guidance))

    def _show_folder(self, row: QTreeWidgetItem) -> None:
        for file, outcome in self._outcomes.items():
            if self._rows[file] is row and outcome.folder.is_dir():
                QDesktopServices.openUrl(QUrl.fromLocalFile(str(outcome.folder)))


def _batch_steps(files: list[Path], job: Job) -> Iterator[Batch]:
    from engine.batch.run import batch_steps  # this loads the decoder, which is not for the window's thread

    return batch_steps(files, job)


def _sentence(text: str) -> str:
    return text if text.endswith(".") else f"{text[:1].upper()}{text[1:]}."


def _summary(settings: SeparationSettings | DecompositionSettings, guidance: Guidance) -> str:
    """The settings that matter most, and any others that are not at their defaults."""
    defaults = type(settings)()
    shown = [
        f"{spec.label}: {'auto' if value is None else value} {spec.unit if value else ''}".strip()
        for name, spec in settings.specs()
        if (value := getattr(settings, name)) != getattr(defaults, name) or not spec.advanced
    ]
    if isinstance(settings, SeparationSettings):
        shown += [f"Voice: {voice.name}" for voice in guidance.voices]
        shown += [f"Noise: {guidance.noise.name}"] if guidance.noise else []
    return f"Each file gets a folder of its own, and the window's settings. {', '.join(shown)}."
