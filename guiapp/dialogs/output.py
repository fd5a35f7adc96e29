"""Choose where sound is played."""

from PyQt6.QtWidgets import QFormLayout, QWidget

from guiapp.dialogs.base import Dialog
from guiapp.dialogs.device_box import DeviceBox
from guiapp.sound.player import Player
from guiapp.wording import label


class OutputDialog(Dialog):
    """A choice takes effect at once, so that it can be tried while something plays."""

    def __init__(self, player: Player, parent: QWidget | None = None) -> None:
        super().__init__("Output device", parent)
        self._player = player
        self.devices = DeviceBox("output", self)
        form = QFormLayout(self.body)
        form.setContentsMargins(0, 0, 0, 0)
        form.addRow("Play &through", self.devices)
        form.addRow(label("The choice is remembered. While that device is not connected, the default plays.", True))
        self.add_button("Close", self.accept, main=True)
        self.setMinimumWidth(520)
        self.devices.refresh()
        self.devices.picked.connect(self._choose)
        self.devices.refresh_requested.connect(player.shutdown)
        player.failed.connect(self._show_failure)

    def _choose(self) -> None:
        self.say("")
        self._player.set_device(self.devices.name)

    def _show_failure(self, text: str) -> None:
        self.say(text, alarm=True)
