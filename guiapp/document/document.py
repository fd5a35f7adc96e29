"""The recording, the user's choices about it, and the runs that followed from them."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from PyQt6.QtCore import QObject, pyqtSignal
from PyQt6.QtGui import QUndoStack

from engine.audio.sound import Recording, Sound
from guiapp.document.choices import Choices, Edit
from guiapp.document.run import Run
from guiapp.document.timeline import Timeline
from guiapp.document.track import MIXTURE, SUBJECT, Track, talker_key

MAX_RUNS = 20


class Document(QObject):
    """Choices change only through `edit`, so all of them can be undone."""

    recording_changed = pyqtSignal()
    choices_changed = pyqtSignal()
    references_changed = pyqtSignal()
    run_changed = pyqtSignal()  # another run is shown, or the shown one has moved on
    runs_changed = pyqtSignal()  # a run has come, ended or gone, or another is shown
    tracks_changed = pyqtSignal()
    work_changed = pyqtSignal()  # there is more to lose, or it has been saved
    dropped = pyqtSignal(object)  # sounds and runs that are no longer needed

    run_requested = pyqtSignal()
    listen_requested = pyqtSignal(str)
    said = pyqtSignal(str)
    failed = pyqtSignal(Exception)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.recording: Recording | None = None
        self.references: tuple[Sound, ...] = ()  # each talker alone, where the truth is known
        self.path: Path | None = None  # of the project file
        self.choices = Choices()
        self.runs: dict[int, Run] = {}  # by number, oldest first
        self.tracks: tuple[Track, ...] = ()
        self.timeline = Timeline(self)
        self.undo_stack = QUndoStack(self)
        self.undo_stack.indexChanged.connect(self.work_changed)
        self._shown: list[int] = []  # the numbers of all runs, the most recently shown last
        self.sounding: Run | None = None  # whose tracks are up: the shown run, once it has some
        self._extras: tuple[Track, ...] = ()
        self._unsaved = False
        self.revision = 0  # counts the changes to the work
        self.work_changed.connect(self._count_revision)

    def load(
        self,
        recording: Recording,
        references: tuple[Sound, ...] = (),
        choices: Choices | None = None,
        runs: Sequence[Run] = (),
    ) -> None:
        """Start on another recording, showing the last of `runs`. Without `choices`, task and settings stay."""
        if self.recording:
            self.dropped.emit((self.recording, self.references, self.choices, self.runs, self.tracks))
        self.recording, self.references, self.path = recording, references, None
        self.choices = choices or self.choices.for_another_recording()
        self.runs = {run.number: run for run in sorted(runs, key=lambda run: run.number)}
        self._shown, self.sounding, self._extras, self._unsaved = [run.number for run in runs], None, (), False
        self._update_tracks()
        self.undo_stack.clear()
        self.timeline.reset(recording.sound.seconds)
        self.recording_changed.emit()
        self._announce_runs()
        self.choices_changed.emit()
        self.work_changed.emit()

    def set_references(self, references: tuple[Sound, ...]) -> None:
        self.references = references
        self.references_changed.emit()
        self.mark_unsaved()

    # What would be lost

    @property
    def modified(self) -> bool:
        return self.recording is not None and (self._unsaved or not self.undo_stack.isClean())

    def mark_unsaved(self) -> None:
        self._unsaved = True
        self.work_changed.emit()

    def mark_saved(self, path: Path) -> None:
        self.path, self._unsaved = path, False
        self.undo_stack.setClean()
        self.work_changed.emit()

    def _count_revision(self) -> None:
        self.revision += 1

    # Choices

    def edit(self, text: str, dial: bool = False, **changes: Any) -> None:
        """Change some `Choices` as one step, named `text` in the Edit menu. Quick edits of a `dial` merge."""
        changed = replace(self.choices, **changes)
        if changed != self.choices:
            self.undo_stack.push(Edit(text, self.choices, changed, self._adopt, dial))

    def guide(self, text: str, **changes: Any) -> None:
        """`edit` for the fields of the guidance."""
        self.edit(text, guidance=replace(self.choices.guidance, **changes))

    def rename(self, identity: int, name: str) -> None:
        if name.strip() != self.talker_name(identity):
            names = self.choices.names
            self.edit("Rename talker", names=(*names[:identity], name.strip(), *names[identity + 1 :]))

    def talker_name(self, identity: int) -> str:
        """The name that the user gave, or else that of the talker's voice, or else a number."""
        voices, run = self.choices.guidance.voices, self.sounding
        default = voices[identity].name if identity < len(voices) else f"Talker {identity + 1}"
        if identity == len(voices) and run and run.result.settings.method == "mono":
            default = "Everything else" if voices else "Speech"  # one microphone cannot tell how many they are
        return self.choices.names[identity] or default

    def study(self, track: Track) -> None:
        """Make a track the input of the source-filter model, and fit it."""
        self.edit("Study a track", task="decompose", subject=None if track.key == MIXTURE else track)
        self.run_requested.emit()

    def study_input(self) -> tuple[Recording, tuple[int, int] | None]:
        """What a decomposition is given: a recording, and the span of it to fit."""
        assert self.recording
        subject, span = self.choices.subject, self.choices.span
        if subject is None:
            return self.recording, span
        recording = replace(self.recording, sound=subject.sound, name=subject.name, notes=())
        return recording, span and (span[0] - subject.start, span[1] - subject.start)

    def selected_samples(self) -> tuple[int, int] | None:
        if not (self.recording and self.timeline.selection):
            return None
        start, stop = self.timeline.selection
        return round(start * self.recording.sound.rate), round(stop * self.recording.sound.rate)

    def _adopt(self, choices: Choices) -> None:
        self.choices = choices
        self._update_tracks()
        self.choices_changed.emit()

    # Runs

    @property
    def run(self) -> Run | None:
        """The run that is shown."""
        return self.runs[self._shown[-1]] if self._shown else None

    @property
    def rival(self) -> Run | None:
        """The run that was shown before, to which A/B switches."""
        return self.runs[self._shown[-2]] if len(self._shown) > 1 else None

    def letter(self, run: Run) -> str:
        """A for the earlier of the two runs that are being compared, and B for the later."""
        numbers = sorted(self._shown[-2:])
        return "AB"[numbers.index(run.number)] if len(numbers) > 1 and run.number in numbers else ""

    @property
    def history(self) -> list[Run]:
        """All runs in the order in which they were last shown."""
        return [self.runs[number] for number in self._shown]

    def put_run(self, run: Run) -> None:
        """Bring a run up to date, or add and show it. Beyond `MAX_RUNS`, the one not looked at for longest goes."""
        earlier = self.runs.get(run.number)
        if earlier is None:
            for number in self._shown[: max(len(self._shown) + 1 - MAX_RUNS, 0)]:
                self._forget(number)
            self._shown.append(run.number)
        self.runs[run.number] = run
        if earlier and earlier.live and run.live and earlier.choices is run.choices:
            self._update_tracks()
            self.run_changed.emit()
        else:
            self._announce_runs()
        if earlier and earlier.live and run.costly and not (run.live and self._unsaved):
            self.mark_unsaved()

    def show_run(self, number: int) -> None:
        if number != self._shown[-1]:
            self._shown.remove(number)
            self._shown.append(number)
            self._announce_runs()

    def remove_run(self, number: int) -> None:
        self._forget(number)
        self.sounding = None
        self._announce_runs()

    def _forget(self, number: int) -> None:
        self.dropped.emit(self.runs.pop(number))
        self._shown.remove(number)

    def _announce_runs(self) -> None:
        self._update_tracks()
        self.runs_changed.emit()
        self.run_changed.emit()

    # Tracks

    def show_extras(self, tracks: tuple[Track, ...]) -> None:
        """Put these below the run's tracks, until another run is shown."""
        self._extras = tuple(tracks)
        self._update_tracks()

    def listen(self, key: str) -> None:
        """Play one track alone."""
        self.listen_requested.emit(key)

    def _update_tracks(self) -> None:
        sounding = self.run if self.run and self.run.sounds else self.sounding
        if (sounding and sounding.number) != (self.sounding and self.sounding.number):
            self._extras = ()
        self.sounding = sounding
        mixture = [Track(MIXTURE, "Mixture", self.recording.sound, family=MIXTURE)] if self.recording else []
        tracks = (*mixture, *(self._tracks_of(sounding) if sounding else ()), *self._extras)
        if tracks != self.tracks:
            self.tracks = tracks
            self.tracks_changed.emit()

    def _tracks_of(self, run: Run) -> list[Track]:
        sounds = dict(zip(run.identities, run.sounds, strict=False))
        tracks = [
            Track(
                talker_key(identity), self.talker_name(identity), sounds[identity], run.start, identity, identity, "run"
            )
            for identity in sorted(sounds)
        ]
        others = ("Background",) if run.task == "separate" else ("Reconstruction", "Residual")
        for name, sound in zip(others, run.sounds[len(sounds) :], strict=False):
            tracks.append(Track(name.lower(), name, sound, run.start, family="run"))
        if run.task == "decompose" and run.choices.subject:
            tracks.insert(0, replace(run.choices.subject, key=SUBJECT, talker=None, family=SUBJECT))
        return tracks

    # Messages

    def say(self, text: str) -> None:
        """Tell the user something."""
        self.said.emit(text)

    def report(self, error: Exception) -> None:
        """Tell the user what went wrong. Anything but a `TalkapartError` is also logged."""
        self.failed.emit(error)
