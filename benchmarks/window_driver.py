"""Use the real window, and time how long it takes and how long it stalls."""

import functools
import shutil
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from PyQt6 import sip
from PyQt6.QtCore import QEventLoop, Qt, QTimer
from PyQt6.QtWidgets import QApplication, QDialog

from engine.audio.sound import Sound
from engine.separation.hints import Box, Hint
from engine.separation.method import Guidance
from engine.separation.settings import SeparationSettings
from engine.sourcefilter.settings import DecompositionSettings
from guiapp.launch import open_window
from guiapp.worker import stop_workers, workers_busy

_TICK_MS = 4
_STOP_AFTER = (0.05, 0.25, 0.6)  # of the fit's time, or of `_STOP_WITHIN` seconds
_STOP_WITHIN = 6
_PATIENCE = 10  # seconds

Condition = Callable[[], object]


@dataclass(frozen=True)
class Wait:
    seconds: float  # until the first condition held, or else until all work had ended
    stall: float  # the longest time between two turns of the event loop
    marks: dict[str, float]  # when each condition first held


class Driver:
    _shared: "Driver | None" = None

    def __init__(self) -> None:
        self.application = QApplication(["talkapart"])
        self.application.setOrganizationName("talkapart-benchmark")
        self.window = open_window()
        self.window.resize(1280, 720)
        self.document = self.window.document
        self.errors: list[Exception] = []
        self.document.failed.connect(self.errors.append)
        self.wait(lambda: None, begun=lambda: self.window.warmup.busy)

    @classmethod
    def shared(cls) -> "Driver":
        cls._shared = cls._shared or cls()
        return cls._shared

    @classmethod
    def dismiss(cls) -> None:
        if cls._shared:
            stop_workers()
            sip.delete(cls._shared.window)
            sip.delete(cls._shared.application)

    def wait(self, action: Callable[[], object], settle: bool = True, **conditions: Condition) -> Wait:
        """Act, and run the event loop until every condition has held and, with `settle`, all is calm again."""
        loop, timer, marks = QEventLoop(), QTimer(), {}
        began = last = busy_until = time.perf_counter()
        stall = 0.0

        def tick() -> None:
            nonlocal last, stall, busy_until
            now = time.perf_counter()
            stall, last = max(stall, now - last), now
            marks.update({name: now - began for name in conditions.keys() - marks if conditions[name]()})
            if workers_busy() or self.window.fitter.busy:
                busy_until = now
            if now - busy_until > _PATIENCE:
                self.errors.append(TimeoutError(f"The window is idle without {conditions.keys() - marks}."))
            if self.errors or (len(marks) == len(conditions) and (not settle or now - busy_until > 0.15)):
                loop.quit()

        timer.setTimerType(Qt.TimerType.PreciseTimer)
        timer.timeout.connect(tick)
        timer.start(_TICK_MS)
        QTimer.singleShot(0, action)
        loop.exec()
        timer.stop()
        if self.errors:
            raise self.errors[0]
        return Wait(marks[next(iter(conditions))] if conditions else busy_until - began, stall, marks)

    def curve_drawn(self) -> bool:
        drawn = self.window.model.convergence.drawn
        return bool(drawn and drawn.choices is self.document.choices)

    def sounds_drawn(self) -> set[Sound]:
        """The sounds whose spectrograms are up, for the stretch that is visible."""
        pictures = [lane.spectrogram.picture for lane in self.window.tracks.lanes.values()]
        return {each.order.sound for each in pictures if each and each.order.visible == self.document.timeline.visible}

    def all_drawn(self) -> bool:
        return self.sounds_drawn() == {track.sound for track in self.document.tracks}

    def tour(self, path: Path) -> Iterator[tuple[str, Wait]]:
        """Use every feature on one recording."""
        window, document, timeline = self.window, self.document, self.document.timeline
        window.fitter.set_rerun(False)
        room = SeparationSettings()
        document.edit("", task="separate", separation=room, decomposition=DecompositionSettings())
        yield "open, until it is drawn", self._open(path)
        yield "separate: `room`", (wait := self._fit(separation=room))
        yield "zoom or scroll, until all tracks are drawn", self._look_around()
        yield "export as WAV", self._export(path)
        project = path.with_suffix(".talkapart")
        yield "save", self.wait(lambda: window.files.save(project), done=lambda: not document.modified)
        yield "reopen, until it is drawn", self._open(project)
        yield "Stop a separation, until its last tracks are made", self._stop(wait.seconds)
        hint = Hint(0, "is", (Box(0.5, 1, 200, 2000),))
        yield "refit after a hint", self._fit(guidance=Guidance(hints=(hint,)))
        for method in ("svf", "phase"):
            settings = replace(room, method=method, talkers=3)
            yield f"separate: `{method}`", self._fit(separation=settings, guidance=Guidance())
        timeline.select((0, min(timeline.seconds / 3, 10)))
        learn = functools.partial(window.voices.learner.learn_span, document.selected_samples(), "Someone")
        yield "learn a voice", self.wait(learn, done=lambda: document.choices.guidance.voices)
        yield "separate: `mono`", self._fit(separation=replace(room, method="mono"))
        yield "decompose", (wait := self._fit(task="decompose"))
        yield "sweep nine sizes", self._sweep()
        yield "Stop a decomposition, until its last tracks are made", self._stop(wait.seconds)

    def _open(self, path: Path) -> Wait:
        before = self.document.recording
        return self.wait(
            lambda: self.window.files.open(path),
            done=lambda: self.document.recording is not before and self.all_drawn(),
        )

    def _fit(self, **changes: object) -> Wait:
        def run() -> None:
            self.document.edit("", **changes)
            self.window.fitter.start()

        return self.wait(run, done=lambda: not self.window.fitter.busy)

    def _stop(self, seconds: float) -> Wait:
        fitter, waits = self.window.fitter, []
        for share in _STOP_AFTER:
            moment = time.perf_counter() + share * min(seconds, _STOP_WITHIN)
            self.wait(fitter.start, settle=False, due=lambda: time.perf_counter() > moment)  # noqa: B023
            waits.append(self.wait(fitter.stop, done=lambda: not fitter.busy))
        return _worst(waits)

    def _look_around(self) -> Wait:
        timeline = self.document.timeline
        moves = [*[functools.partial(timeline.zoom, 4)] * 3, functools.partial(timeline.scroll, 1)]
        moves.append(functools.partial(timeline.show, 0, timeline.seconds))
        return _worst([self.wait(move, done=self.all_drawn) for move in moves])

    def _export(self, source: Path) -> Wait:
        opening = self.wait(self.window.file_commands.export.trigger)
        dialog = self.window.findChildren(QDialog)[-1]
        wait = self.wait(dialog.export_button.click, done=lambda: not dialog.working)
        self.wait(dialog.close)
        shutil.rmtree(source.with_name(f"{source.stem} tracks"))
        return replace(wait, stall=max(wait.stall, opening.stall))

    def _sweep(self) -> Wait:
        tabs = self.window.model.tabs
        turning = self.wait(lambda: tabs.setCurrentIndex(tabs.count() - 1))
        page = tabs.currentWidget().content
        wait = self.wait(page.start.click, done=lambda: len(page.table.snr_db) == 9)
        self.wait(lambda: tabs.setCurrentIndex(0))
        return replace(wait, stall=max(wait.stall, turning.stall))


def _worst(waits: list[Wait]) -> Wait:
    return Wait(max(wait.seconds for wait in waits), max(wait.stall for wait in waits), {})
