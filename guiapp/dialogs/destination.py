"""Where results are written, and in which format."""

from pathlib import Path

from PyQt6.QtCore import QSettings, Qt
from PyQt6.QtWidgets import QComboBox, QFileDialog, QFormLayout, QHBoxLayout, QLineEdit, QWidget

from engine.audio.formats import FORMATS
from guiapp.dialogs.base import side_button

_FORMAT = "export/format"


class Destination(QFormLayout):
    """A form that starts with a folder and a format. The format is remembered."""

    def __init__(self, folder: Path, parent: QWidget) -> None:
        super().__init__(parent)
        self.setContentsMargins(0, 0, 0, 0)
        self._base = folder.parent
        self.path = QLineEdit(str(folder))
        self.path.setToolTip("The folder is made if it does not exist.")
        self.path.setAccessibleName("Folder")
        row = QHBoxLayout()
        row.addWidget(self.path, 1)
        row.addWidget(side_button("Choose…", "Pick a folder.", self._browse))
        self.addRow("Folder", row)
        self.formats = QComboBox()
        self.formats.setToolTip("Float WAV keeps every sample. Where another would clip, all tracks are turned down.")
        for name, format in FORMATS.items():
            self.formats.addItem(format.label, name)
        self.formats.setCurrentIndex(max(self.formats.findData(QSettings().value(_FORMAT, "", str)), 0))
        self.formats.activated.connect(lambda: QSettings().setValue(_FORMAT, self.format))
        self.addRow("Format", self.formats)

    @property
    def format(self) -> str:
        return self.formats.currentData()

    def folder(self) -> Path | None:
        """A bare name lies beside the folder that was proposed."""
        text = self.path.text().strip()
        if not text:
            return None
        return Path.home() / text[2:] if text == "~" or text.startswith("~/") else self._base / text

    def _browse(self) -> None:
        dialog = QFileDialog(self.path.window(), "Choose a folder", str(self._base))
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setFileMode(QFileDialog.FileMode.Directory)
        dialog.setOption(QFileDialog.Option.ShowDirsOnly)
        dialog.fileSelected.connect(self.path.setText)
        dialog.open()
