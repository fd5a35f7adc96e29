"""Errors that nobody foresaw: they are logged and shown, and the window lives on."""

import contextlib
import logging
import sys
import threading
from collections.abc import Callable
from logging.handlers import RotatingFileHandler
from types import TracebackType

import platformdirs

from engine.version import __version__

_log = logging.getLogger("talkapart")


def catch_faults(report: Callable[[Exception], object]) -> None:
    """Open the log, and send uncaught errors to `report`. PyQt would abort the process on one in a slot."""
    with contextlib.suppress(OSError):
        folder = platformdirs.user_log_path("talkapart", appauthor=False, ensure_exists=True)
        handler = RotatingFileHandler(folder / "talkapart.log", "a", 2**20, 1, "utf-8", True, "backslashreplace")
        handler.setFormatter(logging.Formatter(f"%(asctime)s Talkapart {__version__}: %(message)s"))
        _log.addHandler(handler)

    def hook(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        if isinstance(error, Exception):
            report(error)
        else:
            sys.__excepthook__(kind, error, trace)

    sys.excepthook = hook
    threading.excepthook = lambda fault: _log.error("Unexpected error in a thread", exc_info=fault.exc_value)


def log_fault(error: Exception) -> str:
    """Log an error with its traceback, and say where."""
    _log.error("Unexpected error", exc_info=error)
    files = [handler.baseFilename for handler in _log.handlers if isinstance(handler, RotatingFileHandler)]
    return f"The details are in {files[-1]}." if files else ""
