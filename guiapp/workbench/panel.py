"""The workbench as the window sees it: pages for each task, commands for the File menu, and a state to save."""

import importlib
from typing import Any

from PyQt6.QtCore import QObject
from PyQt6.QtGui import QPalette, QShowEvent
from PyQt6.QtWidgets import QWidget

from guiapp.document.choices import Task
from guiapp.document.document import Document
from guiapp.widgets import column
from guiapp.workbench.bench import Bench
from guiapp.workbench.exports import Exports

# Each page's title, its module, whose `build(bench)` makes it, and what it is for.
_PAGES: dict[Task, tuple[tuple[str, str, str], ...]] = {
    "separate": (("Their voices", "talkers", "The excitations and filters that were found for each talker"),),
    "decompose": (
        ("Parts", "parts", "The excitations and filters that the voice is built from"),
        ("Vowels", "vowels", "The filters by their first two formants"),
        ("Pairs", "pairs", "Every excitation through every filter. Group them into tracks here."),
        ("Time", "course", "Gains and sparseness over time"),
        ("Frame", "moment", "The spectrum under the cursor against the model's"),
        ("Sizes", "sizes", "How well models of other sizes fit"),
    ),
}


class Page(QWidget):
    """Its content is imported and built when it is first shown, which keeps the launch short."""

    def __init__(self, bench: Bench, title: str, module: str, purpose: str) -> None:
        super().__init__()
        self.content: QWidget | None = None
        self._bench, self._module = bench, module
        self.setWindowTitle(title)
        self.setAccessibleDescription(purpose)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.setAutoFillBackground(True)

    def showEvent(self, event: QShowEvent | None) -> None:
        if self.content is None:
            self.content = importlib.import_module(f"guiapp.workbench.{self._module}").build(self._bench)
            layout = column(self.content)
            self.setLayout(layout)
            self.content.show()
            layout.activate()


class Workbench(QObject):
    def __init__(self, document: Document, parent: QWidget) -> None:
        super().__init__(parent)
        self.bench = Bench(document, self)
        self.exports = Exports(document, parent)
        self.actions = [self.exports.model, self.exports.table]
        self.chores = (self.exports.chore, self.bench.groups.chore)
        self._pages: dict[Task, list[QWidget]] = {}

    def pages(self, task: Task) -> list[QWidget]:
        """The tabs for a task. Each has its title as `windowTitle` and a tooltip as `accessibleDescription`."""
        if task not in self._pages:
            self._pages[task] = [Page(self.bench, *page) for page in _PAGES[task]]
        return self._pages[task]

    def state(self) -> Any:
        return {"groups": self.bench.groups.state()}

    def restore(self, state: Any) -> None:
        self.bench.groups.restore(state.get("groups", {}) if isinstance(state, dict) else state)
