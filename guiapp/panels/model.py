"""The column of plots: convergence, and below it the pages for the shown run's task."""

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QSplitter, QTabWidget, QWidget

from guiapp.document.choices import Task
from guiapp.document.document import Document
from guiapp.plots.convergence import ConvergencePlot
from guiapp.plots.cues import CueFinder
from guiapp.plots.directions import DirectionsPlot
from guiapp.plots.phases import PhasesPlot
from guiapp.widgets import column
from guiapp.workbench.panel import Workbench


class ModelPanel(QSplitter):
    def __init__(self, document: Document) -> None:
        super().__init__(Qt.Orientation.Vertical)
        self._document = document
        self._task: Task | None = None
        cues = CueFinder(document, self)
        self.convergence = ConvergencePlot(document)
        self.directions, self.phases = DirectionsPlot(document, cues), PhasesPlot(document, cues)
        self.workbench = Workbench(document, self)
        self._places = QWidget()
        self._places.setWindowTitle("Where the talkers are")
        self._places.setLayout(column(self.directions, self.phases, spacing=0))
        self.tabs = QTabWidget()
        self.addWidget(self.convergence)
        self.addWidget(self.tabs)
        self.setHandleWidth(1)
        self.setStretchFactor(0, 1)
        self.setStretchFactor(1, 3)
        self.setSizes([150, 450])
        for signal in (document.runs_changed, document.choices_changed):
            signal.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        run = self._document.run
        task = run.task if run else self._document.choices.task
        if task != self._task:
            self._task = task
            self.tabs.clear()
            for page in [self._places] * (task == "separate") + self.workbench.pages(task):
                self.tabs.addTab(page, page.windowTitle())
