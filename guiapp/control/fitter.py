"""Run, stop, pause and step the fit, and keep the document's live run up to date."""

import functools
import math
import time
from dataclasses import dataclass, replace
from typing import Literal

from PyQt6.QtCore import QObject, QTimer, pyqtSignal

from engine.separation.result import Separation
from guiapp.control.fitting import Step, rendering, timed_fit
from guiapp.control.pace import Pace
from guiapp.document.cast import Cast
from guiapp.document.document import Document
from guiapp.document.run import Run
from guiapp.worker import Worker

QUICK_SECONDS = 30  # of sound: up to here a run takes about a second

_RENDER_SHARE = 0.05  # of the time, at most, goes into the sounds of unfinished fits
_RENDER_REST = 0.7  # seconds, at least, between two of them
_NEARLY_OVER = 0.15  # seconds before the end, from which they would only delay the real ones


@dataclass
class _Attempt:
    """The fit under way."""

    number: int
    cast: Cast
    recast: bool  # it repeats a fit whose hints were misread
    run: Run | None = None
    ending: Literal["stopped", "done"] | None = None  # only its sounds are still being made
    next_render: float = 0.0
    stepping_from: tuple[int, float] | None = None


class Fitter(QObject):
    """With `rerun` on, every edit that matters starts the fit again."""

    changed = pyqtSignal()
    started = pyqtSignal()

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.paused = False
        self.refused = False  # the last fit could not be done
        self._document = document
        self._attempt: _Attempt | None = None
        self._asked = document.choices  # what the last fit was started with
        self._rerun: bool | None = None  # until the user decides
        self._number = 0  # of the last run that was shown
        self._fit = Worker(self._fail, self)
        self._render = Worker(self._fail, self)
        self._finish = Worker(self._fail, self)  # the last sounds must not wait for unfinished ones
        self._pace = Pace(self._publish, self)
        self._soon = QTimer(self)
        self._soon.setSingleShot(True)
        self._soon.timeout.connect(self._follow_choices)
        document.recording_changed.connect(self._start_afresh)
        document.choices_changed.connect(self._soon.start)
        document.run_requested.connect(self._start_unless_under_way)

    @property
    def busy(self) -> bool:
        return self._attempt is not None

    @property
    def running(self) -> bool:
        """Whether there is a fit that can be paused or stopped."""
        return self._attempt is not None and not self._attempt.ending

    @property
    def live_run(self) -> Run | None:
        return self._attempt.run if self._attempt else None

    @property
    def rerun(self) -> bool:
        """Whether edits restart the fit. Unless the user says otherwise, they do where it is quick."""
        return self._is_quick() if self._rerun is None else self._rerun

    def set_rerun(self, on: bool) -> None:
        self._rerun = on
        self._follow_choices()

    def start(self, paused: bool = False) -> None:
        """Fit the document as it is now, in place of the fit under way. That is kept if it has taken long."""
        document, run = self._document, self.live_run
        if run and run.costly and any(sound.length for sound in run.sounds):
            self._keep(replace(run, state="stopped"))
        if document.recording:
            self._begin(Cast.after(document.history, document.choices), paused=paused)

    def stop(self) -> None:
        """End the fit and keep its last state."""
        if self.running:
            self._fit.cancel()
            self._end("stopped") if self.live_run and self.live_run.has_substance else self._abandon()

    def set_paused(self, paused: bool) -> None:
        if self._attempt and self.running:
            self.paused, self._attempt.stepping_from = paused, None
            self._fit.allow(0 if paused else math.inf)
            self._render_if_due()
        self.changed.emit()

    def step(self) -> None:
        """Take one iteration and pause. Without a fit under way, start one."""
        if not self.running:
            self.start(paused=True)
        if self._attempt:
            self.paused, self._attempt.stepping_from = True, _iteration(self.live_run)
            self._fit.allow(1)
            self.changed.emit()

    def _begin(self, cast: Cast, recast: bool = False, paused: bool = False) -> None:
        document = self._document
        assert document.recording
        choices = self._asked = cast.choices
        recording, span = (document.recording, choices.span) if choices.task == "separate" else document.study_input()
        number = self._attempt.number if self._attempt else max([self._number, *document.runs]) + 1
        self._attempt, self.paused = _Attempt(number, cast, recast), paused
        self.refused = False
        self._render.cancel()
        self._finish.cancel()
        job = functools.partial(timed_fit, recording, choices.settings, cast.guidance, span)
        self._fit.start(job, self._take_step, self._take_last, 0 if paused else math.inf)
        self.started.emit()
        self.changed.emit()

    def _take_step(self, step: Step) -> None:
        first = not (self.live_run and self.live_run.result.objective)
        attempt = self._note(step)
        if self.paused and attempt.stepping_from == _iteration(attempt.run):  # a long iteration has several steps
            self._fit.allow(1)
        self._render_if_due()
        self._pace.now() if self.paused or (first and step.result.objective) else self._pace.ask()

    def _take_last(self, step: Step) -> None:
        attempt = self._note(step)
        assert attempt.run
        if attempt.run.identities and not attempt.recast and attempt.cast.misread_by(attempt.run.identities):
            self._begin(replace(attempt.cast, order=attempt.run.identities), recast=True)
        else:
            self._end("done")

    def _note(self, step: Step) -> _Attempt:
        attempt, result = self._attempt, step.result
        assert attempt
        identities = attempt.cast.identities(result) if isinstance(result, Separation) else ()
        sounds = attempt.run.sounds if attempt.run and attempt.run.identities == identities else ()
        sounds = step.sounds or sounds
        attempt.run = Run(attempt.number, attempt.cast.choices, result, step.seconds, "live", identities, sounds)
        return attempt

    def _publish(self) -> None:
        if self.live_run:
            self._number = self.live_run.number
            self._document.put_run(self.live_run)
        self.changed.emit()

    def _render_if_due(self) -> None:
        attempt, run, began = self._attempt, self.live_run, time.monotonic()
        if not (attempt and run and _worth_rendering(run)):
            return

        def take(rendered: Run) -> None:
            now = time.monotonic()
            attempt.next_render = now + max((now - began) / _RENDER_SHARE, _RENDER_REST)
            if attempt.run and attempt.run.identities == rendered.identities:
                attempt.run = replace(attempt.run, sounds=rendered.sounds)
                self._pace.now()

        if self.paused or (not self._render.busy and began >= attempt.next_render and not self._nearly_over(run)):
            self._render.start(functools.partial(rendering, run), on_done=take)

    def _nearly_over(self, run: Run) -> bool:
        """Judging by the last run of the same method."""
        method = run.choices.settings.method
        alike = [old for old in self._document.history if old.state == "done" and old.choices.settings.method == method]
        return bool(alike) and abs(alike[-1].seconds - run.seconds) < _NEARLY_OVER

    def _end(self, state: Literal["stopped", "done"]) -> None:
        assert self._attempt and self._attempt.run
        self._attempt.ending, self.paused = state, False
        job = functools.partial(rendering, replace(self._attempt.run, state=state), hurried=True)
        self._render.cancel()
        self._finish.start(job, on_done=self._keep)
        self.changed.emit()
        self._pace.unless_overtaken()

    def _keep(self, run: Run) -> None:
        if not any(sound.length for sound in run.sounds):
            self._abandon()
            return
        self._attempt, self._number = None, run.number
        earlier = [other.result.notes for other in self._document.runs.values() if not other.live]
        self._document.put_run(run)
        if run.result.notes and run.result.notes not in earlier:
            self._document.say(" ".join(run.result.notes))
        self.changed.emit()

    def _fail(self, error: Exception) -> None:
        self.refused = True
        self._abandon()
        self._document.report(error)

    def _abandon(self) -> None:
        for worker in (self._fit, self._render, self._finish):
            worker.cancel()
        self._attempt, self.paused = None, False
        for run in [run for run in self._document.runs.values() if run.live]:
            self._document.remove_run(run.number)
        self.changed.emit()

    def _start_afresh(self) -> None:
        self.refused = False
        self._abandon()
        self._asked, self._number = self._document.choices, 0
        if not self._document.runs and self._is_quick():
            self.start()

    def _start_unless_under_way(self) -> None:
        if not (self.running and self._asked.fits_like(self._document.choices)):
            self.start()

    def _follow_choices(self) -> None:
        """Show the run that these choices have already had, as after an undo, or else start one."""
        document, choices = self._document, self._document.choices
        if not self._asked.fits_like(choices):
            known = [run for run in document.history if run.state == "done" and run.choices.fits_like(choices)]
            if known and (self.rerun or not self.busy):
                self._abandon()
                self._asked = choices
                document.show_run(known[-1].number)
            elif self.rerun:
                self.start()
        self.changed.emit()

    def _is_quick(self) -> bool:
        recording, span = self._document.recording, self._document.choices.span
        if not recording:
            return True
        return (span[1] - span[0] if span else recording.sound.length) <= QUICK_SECONDS * recording.sound.rate


def _worth_rendering(run: Run) -> bool:
    """A long decomposition makes its own sounds."""
    return run.has_substance and (isinstance(run.result, Separation) or not run.result.observation.is_long)


def _iteration(run: Run | None) -> tuple[int, float]:
    """What tells one iteration from the next. The blocks of a long recording differ only in their progress."""
    return (len(run.result.objective), run.result.progress) if run else (0, 0)
