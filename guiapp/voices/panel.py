"""Where the user says "this is Anna" or "this is noise", and picks saved voices."""

import functools
from collections.abc import Callable
from pathlib import Path

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QIcon
from PyQt6.QtWidgets import QInputDialog, QMenu, QProgressBar, QPushButton, QWidget

from engine.voices.voice import SUFFIX
from guiapp.asking import ask_for_files
from guiapp.document.document import Document
from guiapp.voices.learner import Learner, saved_voices
from guiapp.voices.rows import VOICE_FILES, VoiceRows
from guiapp.widgets import Line, action, button, column, row
from guiapp.wording import duration, label, menu_text, plain

_TWO_WAYS = (
    "One microphone cannot tell talkers apart by place, so Talkapart needs an example. There are two ways:\n\n"
    "1. Drag across a stretch where one person speaks alone, and press “This is…”.\n\n"
    "2. Drag across a stretch with only the noise, and press “This is noise”."
)
_SELECT = "Select a stretch with one person alone, or with only the noise."
_NOISE_ALONE = "With a noise example, voices tell the talkers apart, and their places do not."
_NEXT: dict[tuple[int, bool], str] = {  # by the number of voices, and whether the noise is known
    (0, True): "To tell talkers apart as well, select a stretch of each one alone.",
    (1, False): "An example of the other talker, or of the noise, gives a much cleaner result.",
    (1, True): "If someone else speaks too, select a stretch of them alone, or set Talkers to 2.",
}
_ANY_FILE = "All files (*)"


class VoicesPanel(QWidget):
    """The voices, a line of advice, and the ways to add one."""

    def __init__(self, document: Document, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._document, self._complaint = document, ""
        self.learner = Learner(document)
        self.list, self.advice = VoiceRows(document, self.learner), label()
        self.this_is = _push("This is…", "Learn one person's voice from the selection")
        self.this_is_noise = _push("This is noise", "Learn the noise from the selection")
        self.from_files = _push("From files", "Use a saved voice, or learn a voice or the noise from other recordings")
        self.this_is.clicked.connect(lambda: self.learn_selection(False))
        self.this_is_noise.clicked.connect(lambda: self.learn_selection(True))
        self.menu = QMenu(self)
        self.menu.setToolTipsVisible(True)
        self.menu.aboutToShow.connect(self._fill_menu)
        self.from_files.setMenu(self.menu)
        self._doing, self._bar, self._waiting = Line(), QProgressBar(), QWidget()
        self._bar.setTextVisible(False)
        self._bar.setFixedSize(60, 6)
        self.stop = button(action(self, "Stop", self.learner.cancel, tip="Stop learning", picture="close"))
        self._waiting.setLayout(row(self._doing, self._bar, self.stop))
        buttons = row(self.this_is, self.this_is_noise)
        self.setLayout(column(self.list, self.advice, buttons, self.from_files, self._waiting))
        for signal in (self.learner.changed, document.choices_changed, document.timeline.selection_changed):
            signal.connect(self._show)
        self._show()

    def explain(self, text: str) -> None:
        """Show the ways forward for a recording that `text` says has one microphone. An empty text ends that."""
        self._complaint = text
        self._show()

    def learn_selection(self, noise: bool) -> None:
        """Learn the noise from the selection, or a voice once the user has named it."""
        span = self._document.selected_samples()
        if span is None:
            self._document.say(_SELECT)
        elif self.learner.busy:
            self._document.say(f"{self.learner.text} is not done yet. Try again in a moment.")
        elif noise:
            self.learner.learn_span(span, None)
        else:
            self._ask_who(f"Voice {len(self.learner.names()) + 1}", functools.partial(self.learner.learn_span, span))

    def _ask_who(self, suggestion: str, then: Callable[[str], object]) -> None:
        dialog, known = QInputDialog(self.window()), self.learner.names()
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setWindowTitle("Learn a voice")
        dialog.setLabelText("Who is this? A name from the list adds to that voice." if known else "Who is this?")
        dialog.setOkButtonText("Learn")
        if known:
            dialog.setComboBoxEditable(True)
            dialog.setComboBoxItems(list(dict.fromkeys([suggestion, *known])))
        dialog.setTextValue(suggestion)
        dialog.textValueSelected.connect(lambda name: then(name.strip() or suggestion))
        dialog.open()
        for each in dialog.findChildren(QPushButton):
            each.setIcon(QIcon())

    def _fill_menu(self) -> None:
        menu = self.menu
        menu.clear()
        for path in saved_voices():
            load = functools.partial(self.learner.load, [path])
            menu.addAction(action(menu, menu_text(path.stem), load, tip=plain(str(path))))
        menu.addSeparator()
        for text, kinds, then in (
            ("Open saved voices", VOICE_FILES, self.learner.load),
            ("Learn a voice from recordings", _ANY_FILE, self._voice_from),
            ("Take the noise from a file", _ANY_FILE, self._noise_from),
        ):
            menu.addAction(action(menu, f"{text}…", functools.partial(ask_for_files, self, text, kinds, then)))

    def _voice_from(self, paths: list[Path]) -> None:
        if _are_saved(paths):
            self.learner.load(paths)
        else:
            self._ask_who(paths[0].stem, functools.partial(self.learner.learn_files, paths))

    def _noise_from(self, paths: list[Path]) -> None:
        if _are_saved(paths):
            self.learner.load(paths, noise=True)
        else:
            self.learner.learn_files(paths, None)

    def _show(self) -> None:
        recording, selection = self._document.recording, self._document.timeline.selection
        busy = self.learner.busy
        self.advice.setText(self._advice())
        for each in (self.this_is, self.this_is_noise):
            each.setEnabled(bool(recording and selection) and not busy)
        self.from_files.setEnabled(bool(recording) and not busy)
        self._doing.set_text(f"{self.learner.text}…")
        self._bar.setValue(round(100 * self.learner.progress))
        self._waiting.setVisible(busy)

    def _advice(self) -> str:
        """What helps most now."""
        document = self._document
        voices, noise = document.choices.guidance.voices, document.choices.guidance.noise
        if selection := document.timeline.selection:
            return f"Who or what is heard in the selected {duration(selection[1] - selection[0])}?"
        if not (voices or noise):
            return _TWO_WAYS if self._complaint else _SELECT
        if document.recording and document.recording.sound.channels > 1:
            return _NOISE_ALONE if noise else _SELECT
        if len(voices) < 2:
            return _NEXT[len(voices), bool(noise)]
        seconds, name = min(zip((voice.seconds for voice in voices), self.learner.names(), strict=True))
        return (
            f"More stretches of {name} alone, under the same name, give a cleaner result." if seconds < 30 else _SELECT
        )


def _push(text: str, tip: str) -> QPushButton:
    made = QPushButton(text)
    made.setToolTip(tip)
    return made


def _are_saved(paths: list[Path]) -> bool:
    return all(path.suffix.lower() == SUFFIX for path in paths)
