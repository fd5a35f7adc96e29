"""The bar at the bottom: playing, what lies under the mouse, and what is being waited for."""

from collections.abc import Sequence

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QPalette
from PyQt6.QtWidgets import QProgressBar, QWidget

from engine.remaining import seconds_left
from guiapp.control.chore import Chore
from guiapp.control.fitter import Fitter
from guiapp.control.listening import Listening
from guiapp.document.document import Document
from guiapp.icons import icon
from guiapp.widgets import Line, action, button, row
from guiapp.wording import clock, counted, duration


class Transport(QWidget):
    """`chores` and `warmup` are shown in place of the fit while they last."""

    def __init__(
        self, document: Document, listening: Listening, fitter: Fitter, chores: Sequence[Chore], warmup: Chore
    ) -> None:
        super().__init__()
        self._document, self._listening, self._fitter = document, listening, fitter
        self._chores, self._warmup = chores, warmup
        timeline = document.timeline
        self.rewind = action(self, "Go to the start", lambda: timeline.seek(0), "Home", picture="rewind")
        self.play = action(self, "Play", listening.player.toggle, "Space", "Play or pause", "play")
        self.loop = action(
            self, "Loop", listening.set_looping, "L", "Repeat the selection, or everything", "loop", True
        )
        self.clock, self.readout, self.status = Line(), Line(), Line(align=Qt.AlignmentFlag.AlignRight)
        self.readout.setForegroundRole(QPalette.ColorRole.PlaceholderText)
        self.progress = QProgressBar()
        self.progress.setRange(0, 110)
        self.progress.setFixedSize(110, 6)
        self.progress.setTextVisible(False)
        play = button(self.play, with_text=True)
        play.setMinimumWidth(play.fontMetrics().horizontalAdvance("Pause") + 40)
        buttons = row(button(self.rewind), play, button(self.loop, with_text=True), spacing=2)
        layout = row(buttons, self.clock, self.readout, self.status, self.progress, margins=(4, 0, 10, 0), spacing=12)
        layout.setStretch(2, 2)
        layout.setStretch(3, 3)
        self.setLayout(layout)

        for signal in (document.recording_changed, listening.changed):
            signal.connect(self._show_player)
        timeline.position_changed.connect(self._show_clock)
        for signal in (timeline.pointer_changed, timeline.selection_changed):
            signal.connect(self._show_readout)
        for signal in (fitter.changed, document.runs_changed, *(chore.changed for chore in (*chores, warmup))):
            signal.connect(self._show_status)
        self._show_player()
        self._show_status()

    def _show_player(self) -> None:
        playing = self._listening.player.playing
        self.play.setText("Pause" if playing else "Play")
        self.play.setIcon(icon("pause" if playing else "play"))
        self.loop.setChecked(self._listening.looping)
        for each in (self.rewind, self.play, self.loop):
            each.setEnabled(self._document.recording is not None)
        whole = clock(self._document.timeline.seconds)
        self.clock.setFixedWidth(self.fontMetrics().horizontalAdvance(f"{whole} / {whole}") + 12)
        self._show_clock()

    def _show_clock(self) -> None:
        timeline = self._document.timeline
        self.clock.set_text(
            f"{clock(timeline.position)} / {clock(timeline.seconds)}" if self._document.recording else ""
        )

    def _show_readout(self) -> None:
        timeline = self._document.timeline
        parts = []
        if pointer := timeline.pointer:
            parts.append(self._time(pointer.seconds))
            parts += [] if pointer.hertz is None else [f"{pointer.hertz:,.0f} Hz"]
            parts += [] if pointer.decibels is None else [_level(pointer.decibels)]
        if (selection := timeline.selection) and pointer:
            parts.append(f"{selection[1] - selection[0]:.3f} s selected")
        elif selection:
            parts.append(f"{self._time(selection[0])} to {self._time(selection[1])} selected")
        self.readout.set_text("     ".join(parts))

    def _time(self, seconds: float) -> str:
        return clock(seconds, 3) if self._document.timeline.seconds > 60 else f"{seconds:.3f} s"

    def _show_status(self) -> None:
        text, progress, left = self._waiting() or (self._resting(), None, None)
        self.status.set_text(text + (f", {duration(left)} left" if left and left >= 0.05 else ""))
        self.progress.setHidden(progress is None)
        self.progress.setValue(round((progress or 0) * self.progress.maximum()))

    def _waiting(self) -> tuple[str, float, float | None] | None:
        """What is going on, how far it is, and the seconds that it will still take."""
        fitter, run = self._fitter, self._fitter.live_run
        if chore := next((chore for chore in self._chores if chore.busy), None):
            return chore.text, chore.progress, chore.seconds_left
        if self._warmup.busy:
            return self._warmup.text, self._warmup.progress, None
        if run and not fitter.running:
            return "Making the tracks" if run.result.progress == 1 else "Stopped. Making the tracks", 1, None
        if run:
            result = run.result
            iterating = result.objective and any(stage == result.stage for stage, _ in result.stages)
            text = f"{result.stage}, iteration {len(result.objective)}" if iterating else result.stage
            left = None if fitter.paused else seconds_left(run.seconds, result.progress)
            return f"Paused: {text}" if fitter.paused else text, result.progress, left
        return ("Starting", 0, None) if fitter.busy else None

    def _resting(self) -> str:
        document, run = self._document, self._document.run
        if not document.recording:
            return ""
        if not any(each.choices.fits_like(document.choices) for each in document.runs.values()):
            if self._fitter.refused and self._fitter.rerun:
                return ""
            return "Press Run to apply your changes" if run else "Press Run to start"
        assert run
        found = counted(len(run.identities), "talker") if run.identities else "the model"
        ending = "stopped after" if run.state == "stopped" else "in"
        advice = f". Keys 0 to {min(len(document.tracks) - 1, 9)} switch tracks" if len(document.runs) == 1 else ""
        letter = f" ({document.letter(run)})" if document.rival else ""
        return f"Run {run.number}{letter}: {found}, {ending} {duration(run.seconds)}{advice}"


def _level(decibels: float) -> str:
    return f"{decibels:.0f} dB".replace("-", "−") if decibels > -300 else "silence"
