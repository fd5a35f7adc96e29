"""The dialogs that read and write files."""

import numpy as np
import soundfile
from PyQt6.QtCore import QMimeData, QPointF, Qt, QUrl
from PyQt6.QtGui import QDropEvent

from engine.audio.decode import read_recording
from engine.audio.sound import Recording, Sound
from engine.separation.settings import SeparationSettings
from guiapp.dialogs.batch import BatchDialog
from guiapp.dialogs.channels import ChannelsDialog
from guiapp.dialogs.export import ExportDialog
from guiapp.dialogs.icon import application_icon
from guiapp.dialogs.mixture import MixtureDialog


def test_export_writes_what_is_ticked_reports_its_gain_and_asks_before_replacing(
    opened, until, answer, audio_file, images, mix
):
    source = audio_file(mix, "talk.wav")
    tracks = {name: Sound.of(8 * image, 16_000) for name, image in zip(("A/B", "<i>", "Rest"), images, strict=True)}
    dialog = opened(ExportDialog(tracks, read_recording(source), talkers=2))
    dialog.destination.formats.setCurrentText("WAV, 16-bit")
    dialog.list.item(2).setCheckState(Qt.CheckState.Unchecked)
    dialog.labels["turns.TextGrid"].click()
    dialog.export_button.click()
    until(lambda: "Wrote 3 files" in dialog.message.text())
    folder = source.with_name("talk tracks")
    assert sorted(file.name for file in folder.iterdir()) == ["A_B.wav", "_i_.wav", "turns.TextGrid"]
    assert f"turned down by {20 * np.log10(8 * np.abs(images[:2]).max()):.2f} dB" in dialog.message.text()
    dialog.destination.formats.setCurrentIndex(0)
    for reply, subtype in (("Keep them", "PCM_16"), ("Replace", "FLOAT")):
        dialog.export_button.click()
        answer(reply)
        until(lambda: not dialog.working)
        assert soundfile.info(folder / "A_B.wav").subtype == subtype


def test_export_mixes_the_ticked_tracks_and_cuts_them_and_their_turns_to_the_selection(
    opened, until, example, images, tmp_path
):
    tracks = {name: Sound.of(image[:, 8000:], 16_000) for name, image in zip(example.names, images, strict=True)}
    dialog = opened(ExportDialog(tracks, example.recording, 3, start=8000, selection=(24_000, 64_000)))
    dialog.destination.path.setText(str(tmp_path))
    dialog.list.item(1).setCheckState(Qt.CheckState.Unchecked)
    for box in (dialog.together, dialog.selection_only, dialog.labels["turns.txt"]):
        box.click()
    dialog.export_button.click()
    until(lambda: "Wrote 2 files" in dialog.message.text())
    assert np.array_equal(
        soundfile.read(tmp_path / "Allison + June.wav")[0].T, (images[0] + images[2])[:, 24_000:64_000]
    )
    turns = [line.split("\t") for line in (tmp_path / "turns.txt").read_text().splitlines()]
    assert max(float(stop) for _, stop, _ in turns) == 2.5
    assert 0.45 < min(float(start) for start, _, name in turns if name == "Carlo") < 0.75  # he starts after 2 s


def test_the_recording_itself_can_be_exported_beside_its_tracks(opened, until, example, mix, tmp_path):
    dialog = opened(ExportDialog({"Mixture": example.images[0]}, example.recording, 1))
    dialog.destination.path.setText(str(tmp_path))
    dialog.list.item(1).setCheckState(Qt.CheckState.Checked)
    dialog.export_button.click()
    until(lambda: "Wrote 2 files" in dialog.message.text())
    assert np.array_equal(soundfile.read(tmp_path / "Mixture-2.wav")[0].T, mix)


def test_export_never_replaces_the_input(opened, until, audio_file, mix):
    recording = read_recording(audio_file(mix, "Anna.wav"))
    dialog = opened(ExportDialog({"Anna": recording.sound}, recording))
    dialog.destination.path.setText(str(recording.path.parent))
    dialog.export_button.click()
    until(lambda: "is an input" in dialog.message.text())
    assert dialog.export_button.isEnabled()


def test_a_batch_goes_on_past_a_bad_file_and_resumes(opened, until, audio_file, mix, tmp_path):
    short = mix[:, 48_000:64_000]
    files = [audio_file(short, "a/talk.wav"), audio_file(short[0], "mono.wav"), audio_file(short, "b/talk.wav")]
    dialog = opened(BatchDialog(files, SeparationSettings(2, "phase")))
    dialog.destination.path.setText(str(tmp_path / "out"))
    dialog.overwrite.click()
    dialog.start_button.click()
    dialog.start_button.click()
    assert (dialog.start_button.text(), dialog.message.text()) == ("Resume", "Stopped after 0 of 3 files.")
    dialog.start_button.click()
    until(lambda: not dialog.working)
    assert dialog.message.text().startswith("2 done, 1 failed.")
    assert "one microphone" in dialog.table.topLevelItem(1).text(1)
    assert sorted(file.parent.name for file in tmp_path.glob("out/*/talker2.wav")) == ["talk", "talk-2"]
    dialog.overwrite.click()
    dialog.start_button.click()
    until(lambda: not dialog.working)
    assert dialog.message.text().startswith("2 already done, 1 failed.")


def test_a_mixture_is_made_of_the_examples_voices_and_files(qtbot, opened, until, audio_file, dry):
    dialog, made = opened(MixtureDialog()), []
    dialog.made.connect(made.append)
    until(lambda: dialog.rows)
    assert [row.angle.value() for row in dialog.rows] == [25, 90, 150]
    dialog.rows[1].remove_button.click()
    assert [row.angle.value() for row in dialog.rows] == [45, 150]
    qtbot.mousePress(dialog.stage, Qt.MouseButton.LeftButton, pos=dialog.stage.place_of(45).toPoint())
    qtbot.mouseMove(dialog.stage, dialog.stage.place_of(180).toPoint())
    qtbot.mouseRelease(dialog.stage, Qt.MouseButton.LeftButton)
    assert [row.angle.value() for row in dialog.rows] == [180, 150]
    dialog.add_files([audio_file(0 * dry[1], "mute.wav")])
    until(lambda: "mute.wav is silent" in dialog.message.text())
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(audio_file(dry[1], "Mine.flac")))])
    plain = (Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
    dialog.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, *plain))
    until(lambda: len(dialog.rows) == 3)
    assert not dialog.grab().isNull()
    dialog.make_button.click()
    until(lambda: made)
    assert (len(made[0].images), made[0].recording.sound.seconds) == (3, 10)
    again = opened(MixtureDialog(recipe=made[0].recipe))
    assert [(row.voice.name, row.angle.value()) for row in again.rows[1:]] == [("June", 150), ("Allison", 180)]


def test_choosing_the_other_sides_channel_swaps_them(qtbot, opened, example):
    dialog, chosen = opened(ChannelsDialog(Recording(example.recording.sound, "x", (1, 2), 4))), []
    dialog.chosen.connect(chosen.append)
    qtbot.keyClick(dialog.picker.first, Qt.Key.Key_Down)
    assert dialog.picker.channels == (2, 1)
    qtbot.keyClick(dialog.picker.second, Qt.Key.Key_End)
    dialog.accept()
    assert chosen == [(2, 4)]


def test_the_icon_is_drawn():
    assert application_icon().pixmap(32).toImage().pixelColor(16, 4).alpha() == 255
