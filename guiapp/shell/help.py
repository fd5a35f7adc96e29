"""The Help menu."""

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QMessageBox, QWidget

from engine.version import __version__
from guiapp.asking import ask

_KEYS = {
    "Listen": {
        "Space": "Play or pause",
        "L": "Loop the selection",
        "0": "Hear the mixture",
        "1 to 9": "Hear that track alone",
        "A": "Switch between two runs",
        "R": "Record",
    },
    "Move": {
        "Click, or ← →": "Move the playhead",
        "Drag, or Shift+← →": "Select",
        "Ctrl+wheel": "Zoom",
        "Shift+wheel": "Scroll",
        "F": "Fit to view",
        "D": "Display settings",
    },
    "Fit": {"Ctrl+R": "Run", "Esc": "Stop", "P": "Pause or continue", "Full stop": "One iteration"},
    "Correct": {"B, X, T": "Paint by brush, box or time", "E": "Erase", "V": "Back to selecting", "Ctrl+Z": "Undo"},
}
_ABOUT = """It pulls overlapping voices apart and shows how speech is built, after the composite autoregressive system \
of Kameoka and Kashino and the sparse vector factorization of Araki and Nakatani.

Free software under the GNU General Public License, version 3 or later."""


def show_keys(parent: QWidget) -> None:
    cells = [f"<td style='padding: 0 16px 12px 0'>{_table(title, keys)}</td>" for title, keys in _KEYS.items()]
    text = f"<table><tr>{''.join(cells[:2])}</tr><tr>{''.join(cells[2:])}</tr></table>"
    box = QMessageBox(QMessageBox.Icon.NoIcon, "Keys and mouse", text, QMessageBox.StandardButton.Close, parent)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()


def show_about(parent: QWidget) -> None:
    ask(parent, f"Talkapart {__version__}", _ABOUT, {"OK": None})


def _table(title: str, keys: dict[str, str]) -> str:
    rows = [f"<tr><td><b>{key}</b>&nbsp;&nbsp;</td><td>{what}</td></tr>" for key, what in keys.items()]
    return f"<h3>{title}</h3><table cellspacing='3' style='white-space: pre'>{''.join(rows)}</table>"
