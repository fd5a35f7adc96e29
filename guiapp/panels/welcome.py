"""What stands in place of the tracks until there is a recording."""

import functools
from collections.abc import Callable, Sequence
from pathlib import Path

from PyQt6.QtCore import QSize, Qt
from PyQt6.QtGui import QAction, QPalette
from PyQt6.QtWidgets import QLabel, QToolButton, QWidget

from guiapp.widgets import STRETCH, action, button, column, row, scaled_font
from guiapp.wording import menu_text, plain

_RECENT = 4
_CARD = """
QToolButton { border: 1px solid palette(mid); border-radius: 10px; background: palette(window); padding: 14px 0 10px; }
QToolButton:hover, QToolButton:focus { border-color: palette(highlight); }
"""


class Welcome(QWidget):
    """A card for each way to begin, and the files that were opened last."""

    def __init__(
        self, ways: Sequence[tuple[QAction, str]], recent: Sequence[Path], open_paths: Callable[[list[Path]], object]
    ) -> None:
        super().__init__()
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.setAutoFillBackground(True)
        self.cards = [self._card(way) for way, _ in ways]
        cards = [
            column(card, self._text(note, 0.92), spacing=8) for card, (_, note) in zip(self.cards, ways, strict=True)
        ]
        links = [self._link(path, functools.partial(open_paths, [path])) for path in recent[:_RECENT]]
        caption = self._text("Recent:" if links else "", 1)
        caption.setAlignment(Qt.AlignmentFlag.AlignVCenter)
        title = self._text("Pull overlapping voices apart", 2.1)
        title.setForegroundRole(QPalette.ColorRole.Text)
        layout = column(
            STRETCH,
            column(title, self._text("and see how speech is built", 1.25)),
            row(STRETCH, *cards, STRETCH, spacing=18),
            self._text("Or drop a recording anywhere on this window. Drop several to work through them all.", 1),
            row(STRETCH, caption, *links, STRETCH),
            STRETCH,
            spacing=34,
        )
        self.setLayout(layout)

    def _card(self, way: QAction) -> QToolButton:
        card = button(way)
        card.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        card.setIconSize(QSize(32, 32))
        card.setFont(scaled_font(self, 1.15, bold=True))
        card.setFixedWidth(176)
        card.setStyleSheet(_CARD)
        return card

    def _link(self, path: Path, effect: Callable[[], object]) -> QToolButton:
        link = button(action(self, "", effect, tip=plain(str(path))))
        link.setText(menu_text(self.fontMetrics().elidedText(path.name, Qt.TextElideMode.ElideMiddle, 180)))
        link.setStyleSheet("color: palette(link)")
        return link

    def _text(self, text: str, scale: float) -> QLabel:
        made = QLabel(text)
        made.setFont(scaled_font(self, scale, bold=scale > 2))
        made.setAlignment(Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop)
        made.setForegroundRole(QPalette.ColorRole.PlaceholderText)
        return made
