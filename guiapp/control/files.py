"""Open recordings, references and projects, and save projects, all in the background."""

import functools
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Protocol

from PyQt6.QtCore import QObject, QSettings

from engine.audio.sound import Recording, Sound
from engine.errors import InputError
from engine.project.content import SUFFIX, Project
from engine.steps import Work, part
from guiapp.control.chore import Chore
from guiapp.control.projects import Unpacked, packed, unpacking
from guiapp.document.document import Document
from guiapp.sound.takes import discard_take, is_take
from guiapp.wording import counted

_RECENT, _MAX_RECENT = "files/recent", 10


class Stateful(Protocol):
    """A panel with something of its own to keep in a project."""

    def state(self) -> Any: ...
    def restore(self, state: Any) -> None: ...


class Files(QObject):
    """Nothing here asks the user: whoever opens something has already settled what becomes of the old work."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.opening = Chore(document)
        self.saving = Chore(document)
        self.panels: dict[str, Stateful] = {}
        self._document = document
        self._take: Path | None = None
        document.recording_changed.connect(self._note_recording)

    @property
    def recent(self) -> list[Path]:
        return [Path(name) for name in QSettings().value(_RECENT, [], list)]

    def open(self, path: Path, channels: Sequence[int] | None = None) -> None:
        """Open a project or a recording. If that fails, the document stays as it is."""
        if path.suffix.lower() == SUFFIX:
            job = functools.partial(_unpacking_file, path)
            self.opening.start(f"Opening {path.name}", job, functools.partial(self._take_project, path))
        else:
            self.opening.start(f"Opening {path.name}", lambda: _reading(path, channels), self._take_recording)

    def open_example(self) -> None:
        self.opening.start("Opening the example", _reading_example, lambda loaded: self.adopt_scene(*loaded))

    def adopt_scene(self, recording: Recording, images: tuple[Sound, ...]) -> None:
        """Start separating a recording whose talkers are known."""
        self.opening.cancel()
        self._document.load(recording, images, self._document.choices.for_another_recording(separating=True))

    def open_references(self, paths: Sequence[Path]) -> None:
        """Read each talker's true sound, to score the runs against."""
        recording = self._document.recording
        assert recording

        def take(references: tuple[Sound, ...]) -> None:
            if self._document.recording is recording:
                self._document.set_references(references)
                self._document.say(f"Runs are now scored against {counted(len(references), 'reference')}.")

        self.opening.start("Opening the references", functools.partial(_reading_references, paths, recording), take)

    def project(self) -> Project:
        return packed(self._document, {name: panel.state() for name, panel in self.panels.items()})

    def adopt(self, unpacked: Unpacked) -> None:
        """Put a project into the document and the panels."""
        unpacked.load_into(self._document)
        states = unpacked.project.view.get("panels", {})
        for name in self.panels.keys() & states:
            self.panels[name].restore(states[name])

    def save(self, path: Path, then: Callable[[], object] | None = None) -> None:
        """Write the project. What is edited meanwhile stays unsaved, and then `then` is not called."""
        document, project = self._document, self.project()
        document.mark_unsaved()  # which it stays if this fails
        revision = document.revision

        def note(_: object) -> None:
            self._remember(path)
            if document.recording is project.recording:
                self.release_take()
                outdated = document.revision != revision
                document.mark_saved(path)
                if outdated:
                    document.mark_unsaved()
                elif then:
                    then()

        self.saving.start(f"Saving {path.name}", functools.partial(writing_project, project, path), note)

    def release_take(self) -> None:
        """Delete the take that the recording came from, once it has been saved or given up."""
        discard_take(self._take)
        self._take = None

    def _take_recording(self, recording: Recording) -> None:
        assert recording.path
        self._document.load(recording)
        if is_take(recording.path):
            self._document.mark_unsaved()
        else:
            self._remember(recording.path)

    def _take_project(self, path: Path, unpacked: Unpacked) -> None:
        self.adopt(unpacked)
        self._document.mark_saved(path.absolute())
        self._remember(path)

    def _note_recording(self) -> None:
        path = self._document.recording.path if self._document.recording else None
        if path != self._take:
            self.release_take()
        self._take = path if is_take(path) else None

    def _remember(self, path: Path) -> None:
        paths = dict.fromkeys([path.absolute(), *self.recent])
        QSettings().setValue(_RECENT, [str(each) for each in paths][:_MAX_RECENT])


def reading_project(path: Path) -> Work[Project]:
    from engine.project.read import open_steps

    return open_steps(path)


def writing_project(project: Project, path: Path) -> Work[None]:
    from engine.project.write import save_steps

    return save_steps(project, path)


def _unpacking_file(path: Path) -> Work[Unpacked]:
    project = yield from part(reading_project(path), 0, 0.9)
    return (yield from part(unpacking(project, path.name), 0.9, 1))


def _reading(path: Path, channels: Sequence[int] | None = None) -> Work[Recording]:
    from engine.audio.decode import read_steps

    return read_steps(path, channels)


def _reading_example() -> Work[tuple[Recording, tuple[Sound, ...]]]:
    from engine.example import load_example

    yield 0
    example = load_example()
    return example.recording, example.images


def _reading_references(paths: Sequence[Path], recording: Recording) -> Work[tuple[Sound, ...]]:
    from engine.scoring import MAX_TRACKS

    if len(paths) > MAX_TRACKS:
        raise InputError(f"Choose at most {MAX_TRACKS} references: one file for each talker.")
    references, mixture = [], recording.sound
    for index, path in enumerate(paths):
        sound = (yield from part(_reading(path), index / len(paths), (index + 1) / len(paths))).sound
        if (sound.rate, sound.channels) != (mixture.rate, mixture.channels):
            raise InputError(
                f"{path.name} has {counted(sound.channels, 'channel')} at {sound.rate:,} Hz. A reference must be like "
                f"the recording, with {counted(mixture.channels, 'channel')} at {mixture.rate:,} Hz."
            )
        references.append(sound)
    return tuple(references)
