"""Record from a microphone."""

import time
from pathlib import Path

from PyQt6.QtCore import QSettings, QTimer, pyqtSignal
from PyQt6.QtGui import QCloseEvent, QShortcut
from PyQt6.QtWidgets import QFormLayout, QWidget

from engine.limits import MIN_SECONDS
from engine.monitor import Monitor
from guiapp.asking import ask
from guiapp.dialogs.base import Dialog, show_text
from guiapp.dialogs.channels import ChannelPicker
from guiapp.dialogs.device_box import DeviceBox
from guiapp.dialogs.meters import LiveSpectrogram, Meter
from guiapp.sound.devices import remember
from guiapp.sound.recorder import Recorder
from guiapp.sound.takes import Take, discard_take
from guiapp.wording import clock, label

_CHANNELS = "sound/channels"
_DRAW_MS = 40
_JUDGE_SECONDS = 0.25


class RecordDialog(Dialog):
    """Listens from the moment it opens. However it is closed, a take is kept unless the user discards it."""

    recorded = pyqtSignal(Path)

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__("Record", parent)
        self.recorder: Recorder | None = None
        self._monitor: Monitor | None = None
        self._judged_at = 0.0
        self.devices, self.picker = DeviceBox("input", self), ChannelPicker()
        self.meters, self.spectrogram, self.state = (Meter(), Meter()), LiveSpectrogram(), label()
        self._lay_out()
        self.record_button = self.add_button("Record", self._record_or_pause, main=True)
        self.record_button.setToolTip("Record, or pause (R)")
        self.stop_button = self.add_button("Stop and open", self.accept)
        self.stop_button.setToolTip("End the recording, and open it in the window (S)")
        self.cancel_button = self.add_button("Cancel", self.reject)
        for key, button in (("R", self.record_button), ("S", self.stop_button)):
            QShortcut(key, self).activated.connect(button.click)
        self.devices.refresh_requested.connect(self._stop_listening)
        self.devices.listed.connect(self._offer_channels)
        self.devices.picked.connect(self._choose_device)
        self.picker.changed.connect(self._choose_channels)
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._follow)
        self._timer.start(_DRAW_MS)
        self.devices.refresh()
        self._follow()

    @property
    def take(self) -> Take | None:
        return self.recorder.take if self.recorder else None

    def reject(self) -> None:
        if self.take and self.take.seconds >= MIN_SECONDS:
            answers = {"Stop and open it": self.accept, "Discard it": self._discard, "Go back": None}
            ask(self, "What should become of this recording?", "", answers)
        else:
            self._discard()

    def closeEvent(self, event: QCloseEvent | None) -> None:
        """When the program closes it, nobody is asked: the take is offered at the next launch."""
        if event and not event.spontaneous():
            self.done(Dialog.DialogCode.Rejected)
        else:
            super().closeEvent(event)

    def done(self, result: int) -> None:
        self._timer.stop()
        if self.recorder:
            self.recorder.stop()
        take, self.recorder = self.take, None
        super().done(result)
        if take and result == Dialog.DialogCode.Accepted:
            self.recorded.emit(take.path)

    def _lay_out(self) -> None:
        form = QFormLayout(self.body)
        form.setContentsMargins(0, 0, 0, 0)
        form.addRow("Device", self.devices)
        form.addRow("Channels", self.picker)
        self._levels = QFormLayout()
        for meter, side in zip(self.meters, ("Left", "Right"), strict=True):
            self._levels.addRow(side, meter)
            meter.clicked.connect(self._clear_lights)
        font = self.state.font()
        font.setPointSizeF(1.4 * font.pointSizeF())
        self.state.setFont(font)
        self.column.insertLayout(1, self._levels)
        self.column.insertWidget(2, self.spectrogram, 1)
        self.column.insertWidget(3, self.state)
        self.resize(640, 520)

    def _discard(self) -> None:
        if self.recorder:
            self.recorder.stop()
        discard_take(self.take.path if self.take else None)
        super().reject()

    def _choose_device(self) -> None:
        remember("input", self.devices.name)
        self._offer_channels()

    def _choose_channels(self) -> None:
        QSettings().setValue(_CHANNELS, " ".join(map(str, self.picker.channels)))
        self._listen()

    def _offer_channels(self) -> None:
        if device := self.devices.device:
            wanted = tuple(int(word) for word in QSettings().value(_CHANNELS, "", str).split() if word.isdecimal())
            self.picker.offer(device.channels, wanted)
            self._listen()
            self._follow()
            self.record_button.setFocus()

    def _listen(self) -> None:
        self._stop_listening()
        self.say("")
        self._levels.setRowVisible(1, len(self.picker.channels) == 2)
        self.recorder = recorder = Recorder(self.devices.name, self.picker.channels)
        self.destroyed.connect(lambda: recorder.stop())

    def _stop_listening(self) -> None:
        if self.recorder:
            self.recorder.stop()
        self.recorder = self._monitor = None

    def _record_or_pause(self) -> None:
        if self.recorder:
            if not self.take:
                self._clear_lights()
            self.recorder.recording = not self.recorder.recording
            self._follow()

    def _clear_lights(self) -> None:
        if self._monitor:
            self._monitor.clipped[:] = False

    def _follow(self) -> None:
        recorder, take = self.recorder, self.take
        alive = bool(recorder and recorder.alive)
        recording = bool(alive and recorder and recorder.recording)
        if recorder and recorder.rate:
            self._show_sound(recorder)
        if recorder and time.monotonic() > self._judged_at + _JUDGE_SECONDS:
            self._judged_at = time.monotonic()
            self.say(self._warning(recorder), alarm=True)
        word = "● Recording" if recording else "Paused" if take and alive else "Stopped" if take else "Not recording"
        show_text(self.state, f"{word}   {clock(take.seconds if take else 0)}", alarm=recording)
        self.body.setEnabled(not recording and not take)
        self.record_button.setText("Pause" if recording else "Resume" if take else "Record")
        self.record_button.setEnabled(alive)
        self.stop_button.setEnabled(bool(take and take.seconds >= MIN_SECONDS))

    def _show_sound(self, recorder: Recorder) -> None:
        block = recorder.arrived()
        monitor = self._monitor = self._monitor or Monitor(recorder.rate, len(block))
        if block.size:
            monitor.add(block)
            self.spectrogram.show_monitor(monitor)
        for meter, decibels, clipped in zip(self.meters, monitor.peaks_db, monitor.clipped, strict=False):
            meter.show_level(float(decibels) if recorder.alive else -float("inf"), bool(clipped))

    def _warning(self, recorder: Recorder) -> str:
        take = recorder.take
        if recorder.failure:
            return recorder.failure + (f" The {clock(take.seconds)} recorded so far are safe." if take else "")
        if recorder.gaps:
            return f"The computer fell behind, and some sound was lost at {clock(recorder.gaps[-1])}."
        return self._monitor.warning() if self._monitor else ""
