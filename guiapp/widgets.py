"""Small parts that several views are built from."""

from collections.abc import Callable

from PyQt6.QtCore import QObject, Qt
from PyQt6.QtGui import QAction, QColor, QFont, QIcon, QKeySequence, QPainter, QPaintEvent, QPixmap
from PyQt6.QtWidgets import QBoxLayout, QLabel, QLayout, QSizePolicy, QToolButton, QWidget

from guiapp.icons import icon

STRETCH = None  # among the items of `row` or `column`


def action(
    parent: QObject,
    text: str,
    effect: Callable[..., object],
    key: str | QKeySequence.StandardKey = "",
    tip: str = "",
    picture: str = "",
    checkable: bool = False,
) -> QAction:
    """An action whose tooltip names its key. `effect` gets the new state of a checkable one, and else nothing."""
    made = QAction(text, parent)
    made.setCheckable(checkable)
    made.triggered.connect(effect if checkable else lambda: effect())
    if key:
        made.setShortcut(key)
    if picture:
        made.setIcon(icon(picture))
        made.setIconVisibleInMenu(False)
    keys = made.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    made.setToolTip(f"{tip or made.iconText()} ({keys})" if keys else tip)
    return made


def button(default: QAction, with_text: bool = False) -> QToolButton:
    """A flat button for an action."""
    made = QToolButton()
    made.setDefaultAction(default)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if with_text and not default.icon().isNull():
        made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return made


def row(*items: QWidget | QLayout | None, margins: tuple[int, ...] = (0, 0, 0, 0), spacing: int = 4) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, items, margins, spacing)


def column(*items: QWidget | QLayout | None, margins: tuple[int, ...] = (0, 0, 0, 0), spacing: int = 4) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, items, margins, spacing)


def _box(
    direction: QBoxLayout.Direction, items: tuple[QWidget | QLayout | None, ...], margins: tuple[int, ...], spacing: int
) -> QBoxLayout:
    layout = QBoxLayout(direction)
    layout.setContentsMargins(*margins)
    layout.setSpacing(spacing)
    for item in items:
        if item is STRETCH:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(item)
    return layout


def scaled_font(widget: QWidget, scale: float = 0.88, bold: bool = False) -> QFont:
    """The widget's font at another size: by default that of ticks and small labels."""
    font = QFont(widget.font())
    font.setPointSizeF(scale * font.pointSizeF())
    font.setBold(bold)
    return font


def swatch(colour: QColor) -> QIcon:
    """A dot in a talker's colour."""
    pixmap = QPixmap(48, 48)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour)
        painter.drawEllipse(8, 8, 32, 32)
    return QIcon(pixmap)


class Line(QWidget):
    """One line of plain text. It is cut short where it does not fit, so changing it never moves its neighbours."""

    def __init__(self, text: str = "", align: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignLeft) -> None:
        super().__init__()
        self.text, self._align = text, align
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.setMinimumHeight(self.fontMetrics().height())

    def set_text(self, text: str) -> None:
        if text != self.text:
            self.text = text
            self.setAccessibleName(text)
            self.update()

    def paintEvent(self, event: QPaintEvent | None) -> None:
        with QPainter(self) as painter:
            text = self.fontMetrics().elidedText(self.text, Qt.TextElideMode.ElideRight, self.width())
            painter.drawText(self.rect(), self._align | Qt.AlignmentFlag.AlignVCenter, text)


class Fold(QWidget):
    """A heading that shows or hides what is under it."""

    def __init__(self, title: str, content: QWidget) -> None:
        super().__init__()
        self._content = content
        self.toggle = action(self, title, self.set_open, checkable=True)
        heading = button(self.toggle)
        heading.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        heading.setProperty("heading", True)
        self.setLayout(column(heading, content))
        self.set_open(False)

    def set_open(self, shown: bool) -> None:
        self.toggle.setChecked(shown)
        self.toggle.setIcon(icon("unfolded" if shown else "folded"))
        self._content.setVisible(shown)


def heading(text: str) -> QLabel:
    """The title of a panel."""
    made = QLabel(text)
    made.setFont(scaled_font(made, 1, bold=True))
    return made
