"""Work in the background, of which only the newest request counts."""

import math
import threading
import time
import weakref
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass, field
from typing import Any

from PyQt6.QtCore import QObject, Qt, QTimer, pyqtSignal

THREAD_NAME = "talkapart-worker"

_POLL_MS = 4
_STEP_SECONDS = 1 / 30  # between two calls of `on_step`

Job = Callable[[], Iterator[Any]]
Handler = Callable[[Any], object]


@dataclass(eq=False)
class _Request:
    """A job and its results. They travel together, so dropping the request drops whatever it still produces."""

    job: Job
    on_step: Handler | None
    on_done: Handler | None
    allowance: float  # how many more steps it may take
    newest: list[Any] = field(default_factory=list)  # the last item, until it has been handed over
    ended: bool = False
    outcome: Any = None
    error: Exception | None = None


class _Thread:
    """The side of a worker that knows no Qt. It has a thread only while it has work."""

    def __init__(self) -> None:
        self.lock = threading.Condition()
        self.request: _Request | None = None
        self._thread: threading.Thread | None = None
        self._serving = False
        _threads.add(self)

    def replace(self, request: _Request | None) -> None:
        with self.lock:
            self.request = request
            self.lock.notify()
            if request and not self._serving:
                self._serving = True
                self._thread = threading.Thread(target=self._serve, name=THREAD_NAME, daemon=True)
                self._thread.start()

    def join(self) -> None:
        if self._thread:
            self._thread.join()

    def _serve(self) -> None:
        while True:
            with self.lock:
                request = self.request
                if request is None or request.ended:
                    self._serving = False
                    return
            try:
                self._carry_out(request)
            except Exception as error:
                request.error = error
            request.ended = True

    def _carry_out(self, request: _Request) -> None:
        steps = request.job()
        try:
            while self._may_step(request):
                request.outcome = next(steps)
                with self.lock:
                    request.newest = [request.outcome]
                    request.allowance = max(request.allowance - 1, 0)
        except StopIteration as end:
            request.outcome = request.outcome if end.value is None else end.value
        finally:
            if isinstance(steps, Generator):
                steps.close()

    def _may_step(self, request: _Request) -> bool:
        with self.lock:
            self.lock.wait_for(lambda: request.allowance or request is not self.request)
            return request is self.request


_threads: weakref.WeakSet[_Thread] = weakref.WeakSet()


class Worker(QObject):
    """Runs one job at a time on a thread. All handlers are called on the GUI thread, and never for a replaced job."""

    busy_changed = pyqtSignal(bool)

    def __init__(self, on_error: Callable[[Exception], object], parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._on_error = on_error
        self._thread = thread = _Thread()
        self._stepped_at = 0.0
        self._timer = QTimer(self)
        self._timer.setTimerType(Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._hand_over)
        self.destroyed.connect(lambda: thread.replace(None))

    @property
    def busy(self) -> bool:
        return self._thread.request is not None

    def start(
        self, job: Job, on_step: Handler | None = None, on_done: Handler | None = None, steps: float = math.inf
    ) -> None:
        """Step through `job()` in place of the running job, and wait after `steps` until more are allowed.

        `on_step` gets the newest item now and then. `on_done` gets what the generator returns, or else its last item.
        """
        self._stepped_at = 0.0
        self._replace(_Request(job, on_step, on_done, steps))

    def call(self, function: Callable[[], Any], on_done: Handler | None = None) -> None:
        """`start` for work of a single step."""
        self.start(lambda: iter([function()]), on_done=on_done)

    def cancel(self) -> None:
        """Drop the job at once. Its thread ends after the step that it is in."""
        self._replace(None)

    def allow(self, steps: float) -> None:
        """Let the job wait after this many more steps. Infinity lets it go on."""
        with self._thread.lock:
            if self._thread.request:
                self._thread.request.allowance = steps
                self._thread.lock.notify()

    def _replace(self, request: _Request | None) -> None:
        was_busy = self.busy
        self._thread.replace(request)
        if request is None:
            self._timer.stop()
        elif not self._timer.isActive():
            self._timer.start(_POLL_MS)
        if self.busy != was_busy:
            self.busy_changed.emit(self.busy)

    def _hand_over(self) -> None:
        request = self._thread.request
        if request is None:
            self._timer.stop()
        elif request.ended:
            self._replace(None)
            if request.error:
                self._on_error(request.error)
            elif request.on_done:
                request.on_done(request.outcome)
        elif request.on_step and request.newest and time.monotonic() - self._stepped_at > _STEP_SECONDS:
            with self._thread.lock:
                item = request.newest.pop()
            self._stepped_at = time.monotonic()
            request.on_step(item)


def workers_busy() -> bool:
    """Whether any worker has a job, or a result to hand over."""
    return any(thread.request for thread in _threads)


def stop_workers() -> None:
    """Drop every job, and wait for the threads to end."""
    threads = list(_threads)
    for thread in threads:
        thread.replace(None)
    for thread in threads:
        thread.join()
