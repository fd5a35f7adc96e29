"""The list of the document's voices and its noise."""

import functools
from dataclasses import replace

from PyQt6.QtWidgets import QLabel, QWidget

from engine.export.names import safe_name
from engine.voices.voice import SUFFIX, Voice
from guiapp.asking import ask_where_to_save
from guiapp.document.document import Document
from guiapp.theme import talker_colour
from guiapp.voices.learner import Learner
from guiapp.widgets import Line, action, button, column, row, swatch
from guiapp.wording import duration, label, plain

VOICE_FILES = f"Talkapart voices (*{SUFFIX})"


class VoiceRow(QWidget):
    """One voice in its talker's colour. An `identity` of None stands for the noise."""

    def __init__(self, voice: Voice, name: str, identity: int | None, learner: Learner) -> None:
        super().__init__()
        self._voice, self._learner = replace(voice, name=name), learner
        dot, self.name, seconds = QLabel(), Line(name), label(duration(voice.seconds), muted=True)
        dot.setPixmap(swatch(talker_colour(identity)).pixmap(14, 14))
        self.name.setToolTip(plain(name))
        seconds.setWordWrap(False)
        seconds.setToolTip("How much sound it was learned from. More gives a cleaner result, up to about a minute.")
        remove = functools.partial(learner.remove, identity)
        self.save = button(action(self, "Save", self._ask_where, tip="Save it for other recordings", picture="export"))
        self.remove = button(action(self, "Remove", remove, tip="Remove it from this recording", picture="close"))
        self.setLayout(row(dot, self.name, seconds, self.save, self.remove, spacing=2))

    def _ask_where(self) -> None:
        save = functools.partial(self._learner.save, self._voice)
        ask_where_to_save(self.window() or self, "Save", safe_name(self._voice.name), {VOICE_FILES: SUFFIX}, save)


class VoiceRows(QWidget):
    """Hidden while there is nothing to list."""

    def __init__(self, document: Document, learner: Learner) -> None:
        super().__init__()
        self.rows: list[VoiceRow] = []
        self._document, self._learner = document, learner
        self._listed: list[tuple[Voice, str, int | None]] | None = None
        self._column = column(spacing=0)
        self.setLayout(self._column)
        document.choices_changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        guidance, names = self._document.choices.guidance, self._learner.names()
        listed: list[tuple[Voice, str, int | None]] = [*zip(guidance.voices, names, range(len(names)), strict=True)]
        if guidance.noise:
            listed.append((guidance.noise, guidance.noise.name, None))
        if listed == self._listed:
            return
        for old in self.rows:
            old.hide()
            old.deleteLater()
        self._listed, self.rows = listed, [VoiceRow(*entry, self._learner) for entry in listed]
        for new in self.rows:
            self._column.addWidget(new)
        self.setHidden(not listed)
