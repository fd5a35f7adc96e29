"""Keep a view up to date from the background, for as long as it can be seen."""

from collections.abc import Callable

from PyQt6.QtCore import QEvent, QObject, QTimer
from PyQt6.QtWidgets import QWidget

from guiapp.document.document import Document
from guiapp.worker import Handler, Job, Worker

_REST_MS = 30  # between two jobs
_LIVE_REST_MS = 120  # a fit under way needs the time more


class Follower(QObject):
    """Asks `order` for a job and gives its outcome to `take`, or None if there is no job.

    A job under way is finished before the next begins, so a view that keeps changing still gets drawn.
    """

    def __init__(self, document: Document, order: Callable[[], Job | None], take: Handler, parent: QObject) -> None:
        super().__init__(parent)
        self._document, self._order, self._take = document, order, take
        self._views: list[QWidget] = []
        self._stale = True
        self._worker = Worker(document.report, self)
        self._rest = QTimer(self)
        self._rest.setSingleShot(True)
        self._rest.timeout.connect(self._go_on)
        document.run_changed.connect(self.refresh)
        document.runs_changed.connect(self._start_over)

    def watch(self, view: QWidget) -> None:
        """Work while `view`, or another that is watched, is visible."""
        self._views.append(view)
        view.installEventFilter(self)
        self._go_on()

    def refresh(self) -> None:
        self._stale = True
        self._go_on()

    def eventFilter(self, watched: QObject | None, event: QEvent | None) -> bool:
        if event and event.type() == QEvent.Type.Show:
            self._rest.start(0)
        return False

    def _start_over(self) -> None:
        self._worker.cancel()
        self._rest.stop()
        self._stale = True

    def _go_on(self) -> None:
        if self._worker.busy or self._rest.isActive() or not self._stale:
            return
        if any(view.isVisible() for view in self._views):
            self._stale = False
            if job := self._order():
                self._worker.start(job, on_done=self._hand_over)
            else:
                self._take(None)

    def _hand_over(self, outcome: object) -> None:
        run = self._document.run
        self._rest.start(_LIVE_REST_MS if run and run.live else _REST_MS)
        self._take(outcome)
