"""Keep a copy of unsaved work, which outlives the process only if that dies.

Each window has a folder with two projects. The large one holds the sounds, and is written again only when they change.
The small one holds the latest choices around a stand-in for the recording.
"""

import functools
import shutil
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import platformdirs
from PyQt6.QtCore import QLockFile, QObject, QTimer

from engine.audio.atomic import writing
from engine.audio.sound import Recording, Sound
from engine.project.content import SUFFIX, Project
from engine.steps import Work, part
from guiapp.control.files import Files, reading_project, writing_project
from guiapp.control.projects import Unpacked, unpacking
from guiapp.document.document import Document
from guiapp.worker import Worker

DELAY_MS = 3000

_SOUNDS, _CHOICES, _NAME = f"sounds{SUFFIX}", f"choices{SUFFIX}", "name.txt"
_RUN_BYTES = 2**30  # runs beyond this are left out: their settings give them again


@dataclass(frozen=True)
class Leftover:
    """The work of a process that died. Holding its lock keeps other windows from offering it too."""

    folder: Path
    name: str
    lock: QLockFile

    def discard(self) -> None:
        self.lock.unlock()
        shutil.rmtree(self.folder, ignore_errors=True)


class Recovery(QObject):
    def __init__(self, document: Document, files: Files) -> None:
        super().__init__(document)
        self._document, self._files = document, files
        self._own: Leftover | None = None
        self._written: tuple[object, ...] = ()  # what the large project holds
        self._worker = Worker(document.report, self)
        self._timer = QTimer(self)
        self._timer.setSingleShot(True)
        self._timer.timeout.connect(self._keep)
        for signal in (document.work_changed, document.runs_changed):
            signal.connect(self._schedule)
        document.recording_changed.connect(self._discard_in_background)

    def leftovers(self) -> list[Leftover]:
        """The work that earlier processes left unsaved."""
        found = []
        for folder in sorted(_home().glob("*/")):
            if lock := _locked(folder):
                whole = (folder / _CHOICES).exists()
                leftover = Leftover(folder, (folder / _NAME).read_text("utf-8", "replace") if whole else "", lock)
                found.append(leftover) if whole else leftover.discard()
        return found

    def recover(self, leftover: Leftover, then: Callable[[], object]) -> None:
        """Open leftover work. Its folder becomes this window's, so that it is never without a copy."""

        def take(unpacked: Unpacked) -> None:
            self._files.adopt(unpacked)
            self._own = leftover
            self._document.mark_unsaved()
            then()

        self._files.opening.start(f"Recovering {leftover.name}", functools.partial(_recovering, leftover), take)

    def discard(self) -> None:
        """Delete the copy."""
        self._timer.stop()
        self._worker.cancel()
        if self._own:
            self._own.discard()
        self._own, self._written = None, ()

    def _discard_in_background(self) -> None:
        self._timer.stop()
        if self._own:
            self._worker.call(self._own.discard)
        self._own, self._written = None, ()

    def _schedule(self) -> None:
        if not self._document.modified:
            self._discard_in_background()
        elif not self._timer.isActive():
            self._timer.start(DELAY_MS)

    def _keep(self) -> None:
        if self._worker.busy or self._files.saving.busy:
            self._timer.start(DELAY_MS)
            return
        project = _within_bounds(self._files.project())
        if not self._own:
            with writing("The copy for recovery after a crash"):
                _home().mkdir(parents=True, exist_ok=True)
                folder = Path(tempfile.mkdtemp(dir=_home()))
                (folder / _NAME).write_text(project.recording.name, "utf-8", "replace")
            self._own = Leftover(folder, project.recording.name, _locked(folder) or QLockFile(""))
        held = (project.references, project.subject, [run.view["number"] for run in project.runs])
        job = functools.partial(_keeping, project, self._own.folder, held != self._written)
        self._worker.start(job, on_done=lambda _: setattr(self, "_written", held))


def _home() -> Path:
    return platformdirs.user_data_path("talkapart", appauthor=False) / "recovery"


def _locked(folder: Path) -> QLockFile | None:
    lock = QLockFile(str(folder / "lock"))
    lock.setStaleLockTime(0)  # only its holder's death frees it
    return lock if lock.tryLock(0) else None


def _within_bounds(project: Project) -> Project:
    sound = project.recording.sound
    count = _RUN_BYTES // (4 * 4 * sound.channels * sound.length)  # of about four tracks each
    return replace(project, runs=project.runs[max(len(project.runs) - count, 0) :])


def _keeping(project: Project, folder: Path, with_sounds: bool) -> Work[None]:
    if with_sounds:
        yield from writing_project(project, folder / _SOUNDS)
    stand_in = Recording(Sound.of([0], project.recording.sound.rate))
    yield from writing_project(
        replace(project, recording=stand_in, references=(), runs=(), subject=None), folder / _CHOICES
    )


def _recovering(leftover: Leftover) -> Work[Unpacked]:
    sounds = yield from part(reading_project(leftover.folder / _SOUNDS), 0, 0.9)
    choices = yield from part(reading_project(leftover.folder / _CHOICES), 0.9, 0.9)
    project = replace(
        choices, recording=sounds.recording, references=sounds.references, runs=sounds.runs, subject=sounds.subject
    )
    return (yield from part(unpacking(project, f"The copy of {leftover.name}"), 0.9, 1))
