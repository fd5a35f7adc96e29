"""The messages that come with a way forward."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING

from PyQt6.QtCore import QObject

from engine.errors import OneMicrophoneError, TalkapartError, explained
from guiapp.asking import ask
from guiapp.faults import log_fault
from guiapp.panels.notices import Answers
from guiapp.sound.takes import discard_take, unsaved_takes
from guiapp.wording import duration

if TYPE_CHECKING:
    from guiapp.shell.window import MainWindow


class Advice(QObject):
    """Turns what happens to the document into notices."""

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window, self._document, self._notice = window, window.document, window.notices.latest
        self._document.said.connect(self._notice.say)
        self._document.failed.connect(self._explain)
        self._document.recording_changed.connect(self._introduce)
        window.fitter.started.connect(self._withdraw)

    def offer_leftovers(self) -> None:
        """Offer back what a crash, or closing in the middle of a recording, has left unsaved."""
        recovery, commands = self._window.recovery, self._window.file_commands
        takes = {take.name: take for take in unsaved_takes()}
        for leftover in recovery.leftovers():
            forget_take = functools.partial(discard_take, takes.pop(leftover.name, None))  # the work holds its sound
            recover = functools.partial(commands.guard, functools.partial(recovery.recover, leftover, forget_take))
            text = f"Talkapart ended before your work on {leftover.name} was saved."
            self._offer(text, {"Recover": recover}, leftover.discard, forget_take)
        for take in takes.values():
            opening = functools.partial(commands.open_paths, [take])
            self._offer(f"{take.stem} has not been saved.", {"Open": opening}, functools.partial(discard_take, take))

    def _offer(self, text: str, answers: Answers, *deletions: Callable[[], object]) -> None:
        def delete() -> None:
            for deletion in deletions:
                deletion()

        def confirm() -> None:
            ask(
                self._window,
                "Delete it for good? There is no other copy.",
                text,
                {"Delete": delete, "Keep": notice.show},
            )

        notice = self._window.notices.offer(text, {**answers, "Delete…": confirm})

    def _introduce(self) -> None:
        """Say what is special about a recording that has just been opened."""
        window, recording = self._window, self._document.recording
        assert recording
        window.voices.explain("")
        texts, answers = list(recording.notes), {}
        if recording.file_channels > 2 and recording.path and not self._document.runs:
            answers["Choose channels…"] = window.file_commands.channels.trigger
        if not (window.fitter.busy or self._document.runs):
            texts.append(
                f"{recording.name} lasts {duration(recording.sound.seconds)}. Press Run for all of it, or first drag "
                "across a stretch and tick “Selection only”."
            )
        self._notice.say(" ".join(texts), answers, until_run=not (recording.notes or answers))

    def _explain(self, error: Exception) -> None:
        text = explained(error, "this step")
        if isinstance(error, OneMicrophoneError):  # as most files are, so it is no cause for alarm
            self._window.voices.explain(text)
            self._window.show_voices()
            study = functools.partial(self._document.study, self._document.tracks[0])
            notes = self._document.recording.notes if self._document.recording else ()
            self._notice.say(" ".join([*notes, text]), {"Study the voice instead": study}, until_run=True)
            return
        if not isinstance(error, TalkapartError):
            text += f" Your work is still here. {log_fault(error)}"
        self._notice.say(text, alarming=True, until_run=True)

    def _withdraw(self) -> None:
        self._window.voices.explain("")
        if self._notice.until_run:
            self._notice.hide()
