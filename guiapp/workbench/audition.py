"""The one track that lets the user hear what was last clicked: a part of the model, or the model changed."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Literal

from PyQt6.QtCore import QObject, pyqtSignal

from engine.audio.sound import Sound
from engine.steps import Work
from guiapp.document.document import Document
from guiapp.document.track import Track
from guiapp.workbench.naming import part_name
from guiapp.workbench.subject import Pairs, Subject
from guiapp.worker import Worker

KEY = "part"

Variant = Literal["Whisper", "Bare source"]

_SECONDS = (5, 55)  # of a long recording, only this much before and after the playhead is made


class Audition(QObject):
    """It lasts as long as the model that it was taken from is shown."""

    changed = pyqtSignal()

    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self.picked: Pairs = frozenset()
        self.track: Track | None = None
        self._document = document
        self._subject: Subject | None = None
        self._worker = Worker(document.report, self)
        document.run_changed.connect(self._follow_run)

    def pick(self, pairs: Pairs, add: bool = False) -> None:
        """Hear these pairs' share of the recording. With `add`, they join the picked ones or, if among them, leave."""
        subject = Subject.of(self._document)
        if add:
            pairs = self.picked - pairs if pairs <= self.picked else self.picked | pairs
        if not (subject and subject.has_model and pairs and pairs <= subject.pairs):
            self.clear()
            return
        from engine.sourcefilter.synthesis import part_steps

        name = part_name(pairs, subject.result.dictionaries)
        self._make(subject, pairs, name, functools.partial(part_steps, subject.result, pairs))

    def vary(self, variant: Variant) -> None:
        """Hear the whole model with flat excitations, or with flat filters."""
        if subject := Subject.of(self._document):
            from engine.sourcefilter.synthesis import bare_source_steps, whisper_steps

            steps = whisper_steps if variant == "Whisper" else bare_source_steps
            self._make(subject, frozenset(), variant, functools.partial(steps, subject.result))

    def clear(self) -> None:
        self._worker.cancel()
        if self._subject:
            self.picked, self.track, self._subject = frozenset(), None, None
            self.changed.emit()

    def _make(self, subject: Subject, picked: Pairs, name: str, steps: Callable[[range], Work[Sound]]) -> None:
        observation = subject.result.observation
        frames = range(observation.frames)
        if observation.is_long:
            now = self._document.timeline.position - subject.offset
            middle = observation.frame_at(now)
            before, after = (round(seconds * observation.sound.rate / observation.stft.hop) for seconds in _SECONDS)
            frames = frames[max(middle - before, 0) : middle + after]

        def take(sound: Sound) -> None:
            self.track = Track(KEY, name, sound, subject.start + frames.start * observation.stft.hop, family=KEY)
            self.changed.emit()
            self._document.listen(KEY)

        self.picked, self._subject = picked, subject
        self._worker.start(lambda: steps(frames), on_done=take)
        self.changed.emit()

    def _follow_run(self) -> None:
        shown = Subject.of(self._document)
        if self._subject and not (shown and shown.result is self._subject.result):
            self.clear()
