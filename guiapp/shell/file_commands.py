"""Opening, recording, saving and exporting, with the questions and dialogs that go with them."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from PyQt6.QtCore import QObject, QTimer, pyqtSignal
from PyQt6.QtGui import QGuiApplication, QKeySequence
from PyQt6.QtWidgets import QWidget

from engine.export.names import distinct_names, safe_name
from engine.project.content import SUFFIX
from engine.separation.method import Guidance
from engine.voices.voice import SUFFIX as VOICE_SUFFIX
from guiapp.asking import ask, ask_for_files, ask_where_to_save
from guiapp.control.files import Files
from guiapp.control.fitter import Fitter
from guiapp.document.document import Document
from guiapp.document.track import MIXTURE, SUBJECT
from guiapp.sound.takes import is_take
from guiapp.widgets import action

if TYPE_CHECKING:
    from engine.mixing import Mixture, Recipe

_SOUNDS = "*.wav *.flac *.mp3 *.m4a *.ogg *.opus *.aif *.aiff *.sph *.rf64 *.au *.aac *.mp4 *.mov *.mkv *.webm"
_KEY = QKeySequence.StandardKey
_WAIT_MS = 20
_UNEXPORTED = (MIXTURE, SUBJECT, "part")  # families of tracks: inputs, and what is only being listened to


class FileCommands(QObject):
    """Dialogs are imported when they are first opened, which keeps the launch short."""

    recording_began = pyqtSignal()

    def __init__(self, window: QWidget, document: Document, files: Files, fitter: Fitter) -> None:
        super().__init__(window)
        self._window, self._document, self._files, self._fitter = window, document, files, fitter
        self._recipe: Recipe | None = None  # of the last mixture
        self.open = action(self, "&Open…", self._choose, _KEY.Open, "Open a recording or a project", "open")
        tip = "Record with a microphone"
        self.record = action(self, "&Record…", lambda: self.guard(self._record), "R", tip, "record")
        tip = "Open a recording of three people who talk at once"
        self.example = action(self, "&Example", lambda: self.guard(files.open_example), "", tip, "example")
        tip = "Place voices around two microphones, and see how well they come apart"
        self.mix = action(self, "Make a &mixture…", lambda: self.guard(self._mix), "", tip, "mixture")
        self.channels = action(self, "Choose &channels…", self._choose_channels)
        self.references = action(self, "Load re&ferences for scoring…", self._choose_references)
        self.save = action(self, "&Save project", self._save, _KEY.Save)
        self.save_as = action(self, "Save project &as…", self._save_as, "Ctrl+Shift+S")
        self.export = action(self, "E&xport…", self._export, "Ctrl+E", "Save the tracks as sound files", "export")
        self.batch = action(self, "Work through man&y files…", self._choose_batch)
        self.copy_command = action(self, "Copy settings as a command &line", self._copy_command, "Ctrl+Shift+C")
        for signal in (document.recording_changed, document.runs_changed, files.saving.changed):
            signal.connect(self._follow)
        self._follow()

    def guard(self, then: Callable[[], object]) -> None:
        """Call `then`, which gives up the present work, once that is safe or the user has agreed to lose it."""
        recording = self._document.recording
        if self._files.saving.busy:
            QTimer.singleShot(_WAIT_MS, functools.partial(self.guard, then))
        elif recording and self._document.modified:
            loss = "Your changes will be lost otherwise."
            if is_take(recording.path) and not self._document.path:
                loss = "The recording itself has not been saved yet."
            elif self._fitter.running:
                loss = "Saving stops the fit, and keeps what it has done so far."
            save = functools.partial(self._stop_and_save, then)
            question = f"Save your work on {recording.name}?"
            ask(self._window, question, loss, {"Save": save, "Discard": then, "Cancel": None})
        else:
            then()

    def open_paths(self, paths: Sequence[Path]) -> None:
        """Open one file, or work through several, or through all that are in a folder."""
        files = [file for path in paths for file in (_sounds_in(path) if path.is_dir() else [path])]
        if len(files) > 1:
            self._batch(files)
        else:
            self.guard(lambda: self._files.open((files or paths)[0]))

    def _follow(self) -> None:
        recording, run = self._document.recording, self._document.run
        self.references.setEnabled(recording is not None)
        for each in (self.save, self.save_as):
            each.setEnabled(recording is not None and not self._files.saving.busy)
        self.channels.setEnabled(bool(recording and recording.path and recording.file_channels > 1))
        self.export.setEnabled(recording is not None and not (run and run.live))

    def _choose(self) -> None:
        kinds = f"Recordings and projects ({_SOUNDS} *{SUFFIX});;All files (*)"
        ask_for_files(self._window, "Open", kinds, self.open_paths)

    def _choose_references(self) -> None:
        title = "Choose one file for each talker, with that talker alone"
        ask_for_files(self._window, title, f"Recordings ({_SOUNDS});;All files (*)", self._files.open_references)

    def _choose_batch(self) -> None:
        ask_for_files(self._window, "Choose the recordings", f"Recordings ({_SOUNDS});;All files (*)", self._batch)

    def _batch(self, files: Sequence[Path]) -> None:
        from guiapp.dialogs.batch import BatchDialog

        choices = self._document.choices
        general = Guidance(voices=choices.guidance.voices, noise=choices.guidance.noise)
        BatchDialog(files, choices.settings, general, self._window).open()

    def _record(self) -> None:
        from guiapp.dialogs.record import RecordDialog

        self.recording_began.emit()
        dialog = RecordDialog(self._window)
        dialog.recorded.connect(self._files.open)
        dialog.open()

    def _mix(self) -> None:
        from guiapp.dialogs.mixture import MixtureDialog

        dialog = MixtureDialog(self._window, self._recipe)
        dialog.made.connect(self._take_mixture)
        dialog.open()

    def _take_mixture(self, mixture: Mixture) -> None:
        self._files.adopt_scene(mixture.recording, mixture.images)
        self._recipe = mixture.recipe  # it can be made again from this, so it is no work to be lost

    def _choose_channels(self) -> None:
        from guiapp.dialogs.channels import ChannelsDialog

        recording = self._document.recording
        assert recording and recording.path
        dialog, read = ChannelsDialog(recording, self._window), functools.partial(self._files.open, recording.path)
        dialog.chosen.connect(lambda channels: self.guard(lambda: read(channels)))
        dialog.open()

    def _stop_and_save(self, then: Callable[[], object]) -> None:
        self._fitter.stop()
        if self._fitter.busy:  # its tracks are being made
            QTimer.singleShot(_WAIT_MS, functools.partial(self._stop_and_save, then))
        else:
            self._save(then)

    def _save(self, then: Callable[[], object] | None = None) -> None:
        self._files.save(self._document.path, then) if self._document.path else self._save_as(then)

    def _save_as(self, then: Callable[[], object] | None = None) -> None:
        document = self._document
        assert document.recording
        name = (document.path or document.recording.path or Path(safe_name(document.recording.name))).stem
        save = functools.partial(self._files.save, then=then)
        ask_where_to_save(self._window, "Save project", name, {f"Talkapart project (*{SUFFIX})": SUFFIX}, save)

    def _export(self) -> None:
        from guiapp.dialogs.export import ExportDialog

        document = self._document
        assert document.recording
        tracks = [track for track in document.tracks if track.family not in _UNEXPORTED] or [document.tracks[0]]
        names = distinct_names(track.name for track in tracks)
        sounds = {name: track.sound for name, track in zip(names, tracks, strict=True)}
        talkers = sum(track.talker is not None for track in tracks)
        dialog = ExportDialog(
            sounds, document.recording, talkers, tracks[0].start, self._window, selection=document.selected_samples()
        )
        dialog.exported.connect(document.say)
        dialog.open()

    def _copy_command(self) -> None:
        from engine.cli.line import command_line

        choices, recording = self._document.choices, self._document.recording
        guidance = choices.guidance if choices.task == "separate" else Guidance()
        voices = [safe_name(voice.name) + VOICE_SUFFIX for voice in guidance.voices]
        noise = safe_name(guidance.noise.name) + VOICE_SUFFIX if guidance.noise else None
        files = [recording.path] if recording and recording.path and not is_take(recording.path) else []
        channels = recording.picked if recording and len(recording.picked) < recording.file_channels else None
        line = command_line(choices.settings, files, "results", voices, noise, channels)
        if clipboard := QGuiApplication.clipboard():
            clipboard.setText(line)
        notes = ["Save the voices under these names first."] if voices or noise else []
        if guidance.hints or guidance.markers or choices.span or (choices.task == "decompose" and choices.subject):
            notes.append("It works on the whole file, without hints or markers.")
        self._document.say("\n".join([f"Copied: {line}", *notes]))


def _sounds_in(folder: Path) -> list[Path]:
    suffixes = _SOUNDS.replace("*", "").split()
    return sorted(path for path in folder.glob("[!.]*") if path.suffix.lower() in suffixes)
