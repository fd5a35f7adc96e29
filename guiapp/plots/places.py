"""The page that shows where the talkers are."""

from PyQt6.QtWidgets import QWidget

from guiapp.document.document import Document
from guiapp.plots.cues import CueFinder
from guiapp.plots.directions import DirectionsPlot
from guiapp.plots.phases import PhasesPlot
from guiapp.widgets import column


class PlacesPage(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        finder = CueFinder(document, self)
        self.directions, self.phases = DirectionsPlot(document, finder), PhasesPlot(document, finder)
        self.setWindowTitle("Directions")
        self.setAccessibleDescription("Where each talker was found. Drag their markers to correct it.")
        self.setLayout(column(self.directions, self.phases, spacing=0))
        finder.changed.connect(lambda: self.phases.setHidden(bool(finder.excuse)))
