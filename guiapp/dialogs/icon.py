"""The application's icon."""

from importlib.resources import files

from PyQt6.QtGui import QIcon


def application_icon() -> QIcon:
    return QIcon(str(files("resources") / "icons" / "talkapart.svg"))
