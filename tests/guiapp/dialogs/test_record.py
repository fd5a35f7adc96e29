import numpy as np
import pytest
from PyQt6.QtCore import Qt

from engine.audio.decode import read_recording
from guiapp.dialogs.output import OutputDialog
from guiapp.dialogs.record import RecordDialog
from guiapp.sound.player import Player
from tests.loopback import RATE, trimmed


@pytest.fixture
def dialog(loopback, opened, until):
    dialog = opened(RecordDialog())
    until(lambda: "silent" in dialog.message.text())
    return dialog


def recording(dialog, until):
    """Press Record, and return a list that gets the take's path when it is handed over."""
    paths = []
    dialog.recorded.connect(paths.append)
    dialog.record_button.click()
    until(dialog.stop_button.isEnabled)
    return paths


def choose(qtbot, box, start):
    for _ in range(box.findText(start, Qt.MatchFlag.MatchStartsWith) - box.currentIndex()):
        qtbot.keyClick(box, Qt.Key.Key_Down)
    assert box.currentText().startswith(start)


def test_a_take_is_shown_as_it_arrives_and_handed_over_whole(dialog, loopback, until, rng):
    samples = rng.uniform(-0.3, 0.3, (2, 2 * RATE)).astype(np.float32)
    samples[1, 100] = 1
    paths = recording(dialog, until)
    assert not dialog.devices.isEnabled()
    feeding = loopback.feed(samples)
    until(
        lambda: dialog.meters[0].decibels > -12 and not dialog.message.text() and dialog.spectrogram.image.image.any()
    )
    assert [meter.clipped for meter in dialog.meters] == [False, True]
    until(lambda: feeding.poll() is not None and "silent" in dialog.message.text())
    dialog.record_button.click()
    assert dialog.state.text().startswith("Paused")
    dialog.stop_button.click()
    assert np.array_equal(trimmed(read_recording(paths[0]).sound.read()), samples)


def test_a_mono_microphone_is_recognised_and_remembered(qtbot, dialog, loopback, opened, until, rng):
    choose(qtbot, dialog.devices.list, "single")
    loopback.feed(rng.uniform(-0.3, 0.3, (2, 30 * RATE)), "single")
    until(lambda: "really one microphone" in dialog.message.text())
    qtbot.keyClick(dialog.picker.second, Qt.Key.Key_Home)
    dialog.reject()
    again = opened(RecordDialog())
    until(lambda: again.meters[0].decibels > -30)
    assert (again.devices.name[:6], again.picker.channels, again.message.text()) == ("single", (1,), "")


def test_after_unplugging_the_take_can_still_be_opened(dialog, loopback, until):
    paths = recording(dialog, until)
    loopback.unplug()
    until(lambda: "safe" in dialog.message.text())
    assert not dialog.record_button.isEnabled()
    dialog.stop_button.click()
    assert read_recording(paths[0]).sound.seconds >= 0.25


def test_closing_asks_before_a_take_is_lost(dialog, until, answer):
    paths, take = recording(dialog, until), dialog.take
    dialog.reject()
    answer("Go back")
    assert dialog.isVisible() and dialog.recorder.recording
    dialog.cancel_button.click()
    answer("Discard it")
    assert not paths and not take.path.exists()


def test_a_take_outlasts_the_program_closing_the_dialog(dialog, until):
    recording(dialog, until)
    recorder = dialog.recorder
    assert dialog.close()
    assert not recorder.alive
    assert read_recording(recorder.take.path).sound.length == recorder.take.length


def test_without_a_microphone_there_is_a_message(opened, until):
    dialog = opened(RecordDialog())
    until(lambda: "No microphone" in dialog.message.text())
    assert not dialog.record_button.isEnabled()


def test_the_output_device_is_chosen_from_a_list(qtbot, loopback, opened, until):
    player = Player()
    dialog = opened(OutputDialog(player))
    until(dialog.devices.list.count)
    choose(qtbot, dialog.devices.list, "other")
    assert player.device.startswith("other")
    qtbot.keyClick(dialog.devices.list, Qt.Key.Key_Home)
    assert player.device is None
