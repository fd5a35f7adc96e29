"""A list of sound devices."""

from PyQt6.QtCore import pyqtSignal
from PyQt6.QtWidgets import QComboBox, QHBoxLayout, QWidget

from guiapp.dialogs.base import Dialog, side_button
from guiapp.sound.devices import Device, Kind, list_devices, remembered


class DeviceBox(QWidget):
    """Looks for devices in the background. The first entry follows the system's choice."""

    listed = pyqtSignal()
    picked = pyqtSignal()
    refresh_requested = pyqtSignal()

    def __init__(self, kind: Kind, dialog: Dialog) -> None:
        super().__init__()
        self._kind, self._dialog = kind, dialog
        self._devices: list[Device] = []
        self.list = QComboBox()
        self.list.setAccessibleName("Device")
        self.list.setPlaceholderText("No device")
        self.list.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.list.activated.connect(self.picked)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self.list, 1)
        row.addWidget(side_button("Look again", "Find a device that was connected just now.", self.refresh))
        self.setFocusProxy(self.list)

    @property
    def device(self) -> Device | None:
        """The device that is meant, if there is any."""
        return self._devices[max(self.list.currentIndex() - 1, 0)] if self._devices else None

    @property
    def name(self) -> str | None:
        """The name to remember, or None for the system's default."""
        return self.list.currentText() if self.list.currentIndex() > 0 else None

    def refresh(self) -> None:
        self.refresh_requested.emit()  # new devices are seen only while no stream is open
        self._devices = []
        self.list.clear()
        self._dialog.say("")
        kind = self._kind
        self._dialog.worker.call(lambda: list_devices(kind), self._fill)

    def _fill(self, devices: list[Device]) -> None:
        self._devices = devices
        self.list.addItems(["The system's default", *(device.name for device in devices)])
        self.list.setCurrentIndex(max(self.list.findText(remembered(self._kind) or ""), 0))
        self.listed.emit()
