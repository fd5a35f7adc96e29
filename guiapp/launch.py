"""`talkapart [FILE]`: open the window."""

from __future__ import annotations

import argparse
import signal
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from engine.version import __version__
from guiapp.collecting import collect_only_the_young

if TYPE_CHECKING:
    from guiapp.shell.window import MainWindow

_SWITCH_SECONDS = 0.0005  # the GUI thread waits this long for Python's lock on each of its many short calls
_FIRST_PAINT_MS = 25


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="talkapart", description="Pull overlapping voices apart, in a window.")
    parser.add_argument("files", nargs="*", type=Path, metavar="FILE", help="a recording or a project to open")
    parser.add_argument("--version", action="version", version=f"Talkapart {__version__}")
    files = parser.parse_args(arguments).files

    from PyQt6.QtWidgets import QApplication

    from guiapp.faults import catch_faults
    from guiapp.worker import stop_workers

    application = QApplication(sys.argv[:1])
    application.setOrganizationName("talkapart")
    application.setApplicationName("talkapart")
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # unsaved work is offered back at the next launch
    window = open_window(files)
    catch_faults(window.document.report)
    status = application.exec()
    stop_workers()
    return status


def open_window(files: Sequence[Path] = ()) -> MainWindow:
    """Show the window of the running application, and only then start on everything that takes time."""
    collect_only_the_young()
    from PyQt6.QtCore import QSettings, QTimer
    from PyQt6.QtGui import QGuiApplication

    from guiapp.control.warmup import warm_up
    from guiapp.dialogs.icon import application_icon
    from guiapp.shell.menus import THEME_SETTING
    from guiapp.shell.window import MainWindow
    from guiapp.theme import apply_theme

    def dress() -> None:
        apply_theme(QSettings().value(THEME_SETTING, "system", str))

    def begin() -> None:
        window.setWindowIcon(application_icon())
        window.advice.offer_leftovers()
        if files:
            window.file_commands.open_paths(files)
        window.model.fill()
        warm_up(window.warmup)

    sys.setswitchinterval(_SWITCH_SECONDS)
    dress()
    if hints := QGuiApplication.styleHints():
        hints.colorSchemeChanged.connect(dress)
    window = MainWindow()
    window.show()
    QTimer.singleShot(_FIRST_PAINT_MS, begin)
    return window
