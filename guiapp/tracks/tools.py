"""The row above the tracks: the painting tools, zoom, the scale and the display's settings."""

import functools

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QActionGroup, QKeySequence, QPalette
from PyQt6.QtWidgets import QComboBox, QFrame, QWidget

from guiapp.document.document import Document
from guiapp.panels.form import Form
from guiapp.theme import talker_colour
from guiapp.tracks.display import Display, DisplaySettings
from guiapp.tracks.painting import Painting, Tool
from guiapp.tracks.scale import Scale
from guiapp.widgets import Line, action, button, column, row, scaled_font, swatch

_TOOLS: tuple[tuple[Tool, str, str, str], ...] = (
    ("select", "Select", "V", "Click to move the playhead, drag to select"),
    ("brush", "Brush", "B", "Paint who speaks where, to correct the result"),
    ("box", "Box", "X", "Mark a box of time and frequency, to correct the result"),
    ("range", "Time range", "T", "Mark a stretch of time, to correct the result"),
    ("eraser", "Eraser", "E", "Rub out hints"),
)


class Tools(QWidget):
    def __init__(self, document: Document, painting: Painting, display: Display) -> None:
        super().__init__()
        self._document, self._painting, self._display = document, painting, display
        group, timeline = QActionGroup(self), document.timeline
        self.tools = {
            tool: action(group, text, functools.partial(self._take_up, tool), key, f"{text}: {tip.lower()}", tool, True)
            for tool, text, key, tip in _TOOLS
        }
        self.kind = QComboBox()
        self.kind.addItem("This is", "is")
        self.kind.addItem("This is not", "not")
        self.kind.setToolTip("Whether you paint where the talker is heard alone, or where the talker is not heard")
        self.kind.currentIndexChanged.connect(self._note_meaning)
        self.talker = QComboBox()
        self.talker.setToolTip("Whom the next stroke is about")
        self.talker.setFixedWidth(108)
        self.talker.activated.connect(self._note_meaning)
        for box in (self.kind, self.talker):
            box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            box.setAccessibleName(box.toolTip())

        self.zooms = [
            action(self, "Zoom out", lambda: timeline.zoom(0.5), QKeySequence.StandardKey.ZoomOut, picture="minus"),
            action(self, "Zoom in", lambda: timeline.zoom(2), QKeySequence.StandardKey.ZoomIn, picture="plus"),
            action(self, "Fit to view", self._fit, "F", "Show the selection, or everything", "fit"),
        ]
        self.zooms[1].setShortcuts([self.zooms[1].shortcut(), QKeySequence("Ctrl+=")])
        tip = "Colours, range, window and frequencies"
        self.display_action = action(self, "Display…", self._show_display, "D", tip)
        self.form = Form(display.settings)
        self.form.edited.connect(self._edit_display)
        self._popup = QFrame(self, Qt.WindowType.Popup)
        self._popup.setProperty("popup", True)
        self._popup.setLayout(column(self.form, margins=(8, 6, 8, 6)))
        self.scale = Scale(display)
        self._prompt = Line()
        self._prompt.setFont(scaled_font(self))
        self._prompt.setForegroundRole(QPalette.ColorRole.PlaceholderText)

        left = row(*map(button, self.tools.values()), spacing=0)
        right = row(*map(button, [*self.zooms, self.display_action]), spacing=0)
        self.setLayout(row(left, self.kind, self.talker, self._prompt, self.scale, right, margins=(4, 3, 4, 3)))
        for signal in (document.tracks_changed, painting.changed):
            signal.connect(self._follow)
        self._follow()

    def choose(self, talker: int) -> None:
        """Make the next stroke about this talker."""
        if (index := self.talker.findData(talker)) >= 0:
            self.talker.setCurrentIndex(index)
            self._note_meaning()

    def _take_up(self, tool: Tool, _: bool) -> None:
        self._painting.take_up(tool)

    def _note_meaning(self) -> None:
        self._painting.kind, self._painting.talker = self.kind.currentData(), self.talker.currentData() or 0

    def _follow(self) -> None:
        talkers = [(track.name, track.talker) for track in self._document.tracks if track.talker is not None]
        listed = [(self.talker.itemText(index), self.talker.itemData(index)) for index in range(self.talker.count())]
        if talkers != listed:
            self.talker.clear()
            for name, identity in talkers:
                self.talker.addItem(swatch(talker_colour(identity)), name, identity)
            self.talker.setCurrentIndex(max(self.talker.findData(self._painting.talker), 0))
            if talkers:
                self._note_meaning()
        paintable = bool(talkers) and self._document.choices.task == "separate"
        if not paintable and self._painting.tool != "select":
            self._painting.take_up("select")
        for tool, each in self.tools.items():
            each.setEnabled(paintable or tool == "select")
        self.tools[self._painting.tool].setChecked(True)
        self._prompt.set_text("Paint to correct the result" if paintable and self._painting.tool == "select" else "")
        for box in (self.kind, self.talker):
            box.setVisible(self._painting.tool not in ("select", "eraser"))

    def _fit(self) -> None:
        timeline = self._document.timeline
        selection, before = timeline.selection, timeline.visible
        if selection:
            margin = 0.1 * (selection[1] - selection[0])
            timeline.show(selection[0] - margin, selection[1] + margin)
        if timeline.visible == before:
            timeline.show(0, timeline.seconds)

    def _show_display(self) -> None:
        self._popup.adjustSize()
        self._popup.move(self.mapToGlobal(self.rect().bottomRight()) - self._popup.rect().topRight())
        self._popup.show()

    def _edit_display(self, _: str, settings: DisplaySettings) -> None:
        self._display.set_settings(settings)
        self.form.show_settings(settings)
