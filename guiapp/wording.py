"""Text as the user sees it."""

import html

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QPalette
from PyQt6.QtWidgets import QLabel

from engine.remaining import spoken


def plain(text: str) -> str:
    """`text` for a tooltip or a plot's label, which would otherwise render what looks like HTML. It wraps."""
    return f"<span style='white-space: pre-wrap'>{html.escape(text)}</span>"


def menu_text(text: str) -> str:
    """`text` for a menu or a button, where an ampersand would mark a key."""
    return text.replace("&", "&&")


def label(text: str = "", muted: bool = False) -> QLabel:
    """A label that wraps, and shows its text as it is."""
    widget = QLabel()
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setWordWrap(True)
    widget.setText(text)
    if muted:
        widget.setForegroundRole(QPalette.ColorRole.PlaceholderText)
    return widget


def clock(seconds: float, decimals: int = 1) -> str:
    """A position such as 0:03.2, or 1:02:03.2 from an hour on."""
    minutes, rest = divmod(round(max(seconds, 0), decimals), 60)
    hours, minutes = divmod(int(minutes), 60)
    tail = f"{rest:0{decimals + 3 if decimals else 2}.{decimals}f}"
    return f"{hours}:{minutes:02}:{tail}" if hours else f"{minutes}:{tail}"


def duration(seconds: float) -> str:
    """A length of time, no more exact than it is useful: 0.4 s, 25 s, 3 min 20 s."""
    return f"{seconds:.1f} s" if seconds < 9.95 else spoken(seconds)


def counted(number: int, noun: str) -> str:
    """1 talker, 2 talkers."""
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"
