"""How often a fit under way is shown."""

import time
from collections.abc import Callable

from PyQt6.QtCore import QObject, QTimer

_SHARE = 0.04  # of the time, at most, goes into drawing
_SHORTEST, _LONGEST = 0.1, 0.5  # seconds between two showings


class Pace(QObject):
    """Drawing holds Python's lock and a core, which the fit needs. So the dearer it is, the rarer it gets."""

    def __init__(self, show: Callable[[], object], parent: QObject) -> None:
        super().__init__(parent)
        self._show = show
        self._shown_at = self._work_by_then = 0.0
        self._later = QTimer(self)
        self._later.setSingleShot(True)
        self._later.timeout.connect(self.ask)

    def ask(self) -> None:
        """Show the newest state now if that is due, and else when it is."""
        rest = min(max((time.thread_time() - self._work_by_then) / _SHARE, _SHORTEST), _LONGEST)
        early = self._shown_at + rest - time.monotonic()
        self._later.start(round(1000 * early) + 1) if early > 0 else self.now()

    def unless_overtaken(self) -> None:
        """Show the newest state in a while, since a better one is about to follow."""
        self._later.start(round(1000 * _SHORTEST))

    def now(self) -> None:
        self._later.stop()
        self._shown_at, self._work_by_then = time.monotonic(), time.thread_time()
        self._show()
