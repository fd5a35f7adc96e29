"""The column of plots: convergence, and below it the pages for the shown run's task."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QSplitter, QTabWidget

from guiapp.document.choices import Task
from guiapp.document.document import Document
from guiapp.workbench.panel import Workbench

if TYPE_CHECKING:
    from guiapp.plots.convergence import ConvergencePlot
    from guiapp.plots.places import PlacesPage


class ModelPanel(QSplitter):
    """It is empty until `fill`, so that the window can appear before pyqtgraph has been imported."""

    convergence: ConvergencePlot
    places: PlacesPage

    def __init__(self, document: Document) -> None:
        super().__init__(Qt.Orientation.Vertical)
        self._document = document
        self._task: Task | None = None
        self.workbench = Workbench(document, self)
        self.tabs = QTabWidget()
        self.addWidget(self.tabs)
        self.setHandleWidth(1)
        document.recording_changed.connect(self.fill)

    def fill(self) -> None:
        if self._task:
            return
        from guiapp.plots.convergence import ConvergencePlot
        from guiapp.plots.places import PlacesPage

        self.convergence, self.places = ConvergencePlot(self._document), PlacesPage(self._document)
        self.tabs.addTab(self.places, "")  # it stays a child of the tabs, also while it is none of them
        self.insertWidget(0, self.convergence)
        self.setStretchFactor(0, 1)
        self.setStretchFactor(1, 3)
        self.setSizes([140, 465])
        for signal in (self._document.runs_changed, self._document.choices_changed):
            signal.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        run = self._document.run
        task = run.task if run else self._document.choices.task
        if task != self._task:
            self._task = task
            self.tabs.clear()
            for page in [self.places] * (task == "separate") + self.workbench.pages(task):
                self.tabs.setTabToolTip(self.tabs.addTab(page, page.windowTitle()), page.accessibleDescription())
