"""Choose which of a file's or a device's channels are the microphones."""

from PyQt6.QtCore import pyqtSignal
from PyQt6.QtWidgets import QComboBox, QFormLayout, QHBoxLayout, QWidget

from engine.audio.sound import Recording
from guiapp.dialogs.base import Dialog
from guiapp.wording import counted, label


class ChannelPicker(QWidget):
    """One channel, or two different ones."""

    changed = pyqtSignal()

    def __init__(self) -> None:
        super().__init__()
        self.first, self.second = QComboBox(), QComboBox()
        self._channels: tuple[int, ...] = ()
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        for box, name in ((self.first, "The left microphone, or the only one"), (self.second, "The right microphone")):
            box.setToolTip(name)
            box.setAccessibleName(name)
            box.activated.connect(self._follow)
            row.addWidget(box, 1)
        self.setFocusProxy(self.first)

    @property
    def channels(self) -> tuple[int, ...]:
        """Counted from 1."""
        return self._channels

    def offer(self, available: int, channels: tuple[int, ...]) -> None:
        """List this many channels, and select these or, if they are not there, the first two."""
        numbers = range(1, available + 1)
        self.first.clear()
        self.first.addItems([f"Left: channel {number}" for number in numbers])
        self.second.clear()
        self.second.addItems(["Right: none", *(f"Right: channel {number}" for number in numbers if available > 1)])
        valid = len(channels) in (1, 2) and len(set(channels) & set(numbers)) == len(channels)
        self._select(channels if valid else tuple(numbers[:2]))

    def _select(self, channels: tuple[int, ...]) -> None:
        self._channels = channels
        self.first.setCurrentIndex(channels[0] - 1)
        self.second.setCurrentIndex(channels[1] if len(channels) == 2 else 0)

    def _follow(self) -> None:
        first, second = self.first.currentIndex() + 1, self.second.currentIndex()
        if first == second:  # taking the other side's channel swaps them
            self._select(self._channels[::-1])
        else:
            self._select((first, second) if second else (first,))
        self.changed.emit()


class ChannelsDialog(Dialog):
    """Pick the channels of the open file."""

    chosen = pyqtSignal(tuple)

    def __init__(self, recording: Recording, parent: QWidget | None = None) -> None:
        super().__init__("Channels", parent)
        available = max(recording.file_channels, recording.sound.channels)
        self._before = recording.picked
        self.picker = ChannelPicker()
        self.picker.offer(available, recording.picked)
        form = QFormLayout(self.body)
        form.setContentsMargins(0, 0, 0, 0)
        advice = "Two microphones that hear all the talkers separate best."
        form.addRow(label(f"{recording.name} has {counted(available, 'channel')}. {advice}"))
        form.addRow(self.picker)
        self.add_button("Use these channels", self.accept, main=True)
        self.add_button("Cancel", self.reject)
        self.setMinimumWidth(420)

    def accept(self) -> None:
        super().accept()
        if self.picker.channels != self._before:
            self.chosen.emit(self.picker.channels)
