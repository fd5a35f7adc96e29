"""The window's colours, light and dark."""

from dataclasses import dataclass
from pathlib import Path

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QColor, QGuiApplication, QPalette
from PyQt6.QtWidgets import QApplication

THEMES = ("system", "light", "dark")

# Okabe and Ito's, which are safe for colour blindness.
_TALKERS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00")


@dataclass(frozen=True)
class Colours:
    """The few colours that everything is drawn in."""

    window: QColor
    surface: QColor  # behind plots, lists and fields
    button: QColor
    grid: QColor
    muted: QColor
    text: QColor
    accent: QColor
    alarm: QColor


_LIGHT = Colours(*map(QColor, ["#f3f4f6", "#ffffff", "#fafafb", "#d9dce2", "#646b78", "#1b1e24", "#5551d6", "#c4322b"]))
_DARK = Colours(*map(QColor, ["#22252b", "#17191d", "#30343c", "#3b4049", "#9aa1ad", "#e8eaee", "#7773ee", "#f0736a"]))

_STYLE = """
QToolBar {{ border: none; border-bottom: 1px solid {grid}; spacing: 2px; padding: 2px 6px; }}
QToolBar::separator, QMainWindow::separator {{ background: {grid}; width: 1px; height: 1px; }}
QToolBar::separator {{ margin: 5px 6px; }}
QToolButton {{ border: 1px solid transparent; border-radius: 5px; padding: 3px 5px; background: transparent; }}
QToolButton:hover {{ background: {grid}; }}
QToolButton:checked, QToolButton:pressed {{ background: {tint}; border-color: {accent}; }}
QToolButton:focus {{ border-color: {accent}; }}
QToolButton[primary="true"] {{ background: {accent}; color: white; font-weight: 600; padding: 3px 10px; }}
QToolButton[primary="true"]:disabled {{ background: {grid}; color: {muted}; }}
QToolButton[quiet="true"] {{ padding: 0; border-radius: 4px; }}
QToolButton[heading="true"] {{ font-weight: 600; padding: 2px 0; background: transparent; border-color: transparent; }}
QToolButton[heading="true"]:focus {{ border-color: {accent}; }}
QTabWidget::pane {{ border: none; border-top: 1px solid {grid}; }}
QTabBar::tab {{ background: transparent; color: {muted}; padding: 5px 7px; border-bottom: 2px solid transparent; }}
QTabBar::tab:selected {{ color: {text}; border-bottom-color: {accent}; }}
QTabBar::tab:hover {{ color: {text}; }}
QTabBar::tab:focus {{ background: {tint}; }}
QSlider::groove:horizontal {{ height: 3px; background: {grid}; border-radius: 1px; }}
QSlider::handle:horizontal {{ width: 11px; margin: -4px 0; border-radius: 5px; background: {muted}; }}
QSlider::handle:horizontal:hover, QSlider::handle:horizontal:focus {{ background: {accent}; }}
QScrollBar {{ background: transparent; border: none; }}
QScrollBar:vertical {{ width: 10px; }}
QScrollBar:horizontal {{ height: 10px; }}
QScrollBar::handle {{ background: {thumb}; border-radius: 3px; margin: 2px; min-width: 24px; }}
QScrollBar::handle:vertical {{ min-width: 0; min-height: 24px; }}
QScrollBar::handle:hover {{ background: {muted}; }}
QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
QScrollBar::add-page, QScrollBar::sub-page {{ background: none; }}
QCheckBox::indicator, QAbstractItemView::indicator {{
    width: 12px; height: 12px; border: 1px solid {muted}; border-radius: 3px; background: {surface};
}}
QCheckBox::indicator:checked, QAbstractItemView::indicator:checked {{
    border-color: {accent}; background: {accent}; image: url("{tick}");
}}
QCheckBox::indicator:focus {{ border-color: {text}; }}
QCheckBox::indicator:disabled {{ border-color: {thumb}; background: transparent; }}
QCheckBox::indicator:checked:disabled {{ background: {thumb}; }}
QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0; }}
QStatusBar {{ border-top: 1px solid {grid}; }}
QStatusBar::item {{ border: none; }}
QSplitter::handle {{ background: {grid}; }}
QProgressBar {{ border: none; border-radius: 3px; background: {grid}; text-align: center; }}
QProgressBar::chunk {{ border-radius: 3px; background: {accent}; }}
QMenu, QFrame[popup="true"] {{ border: 1px solid {thumb}; padding: 3px; }}
QToolTip {{ background: {surface}; color: {text}; border: 1px solid {grid}; padding: 4px; }}
"""


def colours() -> Colours:
    """The colours of the theme in use."""
    return _DARK if QGuiApplication.palette().window().color().lightness() < 128 else _LIGHT


def talker_colour(index: int | None) -> QColor:
    """The colour of a talker or a group, the same in every view. What belongs to nobody is grey."""
    return QColor(colours().muted if index is None else _TALKERS[index % len(_TALKERS)])


def faded(colour: QColor, opacity: float) -> QColor:
    """`colour`, partly transparent."""
    return QColor(colour.red(), colour.green(), colour.blue(), round(255 * opacity))


def apply_theme(theme: str) -> None:
    """Dress the whole application in one of `THEMES`."""
    application, hints = QApplication.instance(), QGuiApplication.styleHints()
    assert isinstance(application, QApplication) and hints
    dark = hints.colorScheme() == Qt.ColorScheme.Dark if theme == "system" else theme == "dark"
    chosen = _DARK if dark else _LIGHT
    shades = vars(chosen) | {"tint": faded(chosen.accent, 0.2), "thumb": faded(chosen.muted, 0.4)}
    names = {name: colour.name(QColor.NameFormat.HexArgb) for name, colour in shades.items()}
    style = _STYLE.format(**names, tick=Path(__file__).with_name("tick.svg").as_posix())
    if style != application.styleSheet():
        if not application.styleSheet():
            application.setStyle("Fusion")
        application.setPalette(_palette(chosen))
        application.setStyleSheet(style)


def _palette(chosen: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(chosen.button, chosen.window)
    texts = (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)
    for colour, roles in (
        (chosen.text, texts),
        (chosen.surface, (role.Base, role.ToolTipBase)),
        (chosen.window, (role.AlternateBase,)),
        (chosen.grid, (role.Mid,)),
        (chosen.muted, (role.PlaceholderText,)),
        (chosen.accent, (role.Highlight, role.Accent, role.Link)),
        (QColor("white"), (role.HighlightedText,)),
    ):
        for each in roles:
            palette.setColor(each, colour)
    for each in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, each, faded(chosen.muted, 0.7))
    return palette
