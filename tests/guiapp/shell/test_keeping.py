"""Opening, saving, closing and recovering."""

import numpy as np
import pytest
import soundfile
from PyQt6.QtWidgets import QDialog

from guiapp.control import recovery
from guiapp.sound.takes import Take


def save_as(user, path):
    user.press("Ctrl+Shift+S")
    user.name_file(path)
    user.settle()


def left_behind(mix, monkeypatch):
    """A take whose process has ended."""
    monkeypatch.setattr("guiapp.sound.takes._held", held := {})
    take = Take(16_000, 2)
    take.append(mix[:, 48_000:64_000].T)
    take.close()
    held.pop(take.path).unlock()
    return take.path


def do_some_work(user):
    user.type(user.window.tracks.lanes["talker1"].header.name, "Änna")
    user.set("seed", 3)
    user.press("X")
    user.stroke((0.5, 1000), (1, 3000))
    user.settle()


def test_a_file_is_opened_through_the_dialog_and_remembered(user, stand_in, short):
    user.press("Ctrl+O")
    user.name_file(short)
    user.settle()
    assert user.window.windowTitle().startswith("short.wav")
    user.click("Example")
    user.settle()
    user.menu("File", "Open recent", "short.wav")
    user.settle()
    assert user.document.recording.path == short


@pytest.mark.parametrize("name", ["notes.wav", "notes.talkapart", "missing.wav"])
def test_a_bad_file_gets_a_message_and_the_work_stays(working, tmp_path, name):
    before = working.document.tracks
    if name != "missing.wav":
        (tmp_path / name).write_text("not sound")
    working.open(tmp_path / name)
    assert name in working.notice
    assert working.document.tracks == before


def test_a_mono_file_gets_the_ways_forward(user, audio_file, dry):
    user.open(audio_file(dry[0, :32_000], "memo.wav"))
    assert "memo.wav" in user.notice
    assert not user.window.notices.latest.alarming
    assert user.window.voices.isVisible()
    assert user.names == ["Mixture"]
    user.click("Study the voice instead")
    user.settle()
    assert (user.names, user.notice) == (["Mixture", "Reconstruction", "Residual"], "")


def test_the_pair_of_many_channels_is_shown_and_can_be_changed(user, stand_in, audio_file, mix):
    part = mix[:, 48_000:64_000]
    user.open(audio_file([0 * part[0], *part, part[0, ::-1]]))
    assert user.window.tracks.lanes["mixture"].header.score.text.startswith("ch. 2, 3 of 4")
    user.click("Choose channels…")
    assert len(user.dialogs(QDialog)) == 1


def test_several_dropped_files_become_a_batch(user, short, audio_file, mix):
    user.drop(short, audio_file(mix[:, :16_000]))
    assert [type(dialog).__name__ for dialog in user.dialogs(QDialog)] == ["BatchDialog"]


def test_a_long_file_waits_for_run_and_keeps_its_finished_part(user, stand_in, audio_file, mix):
    user.open(audio_file(np.tile(mix, 6), subtype="PCM_16"))
    assert "Press Run" in user.notice
    assert not stand_in.calls
    user.click("Run")
    user.settle()
    assert not user.notice
    assert {track.sound.length for track in user.document.tracks} == {6 * mix.shape[1]}


def test_a_moved_project_opens_as_it_was_saved(working, launch, stand_in, short, tmp_path):
    do_some_work(working)
    save_as(working, tmp_path / "work")
    assert not working.window.isWindowModified()
    short.unlink()
    (tmp_path / "elsewhere").mkdir()
    fits, other = len(stand_in.calls), launch()
    other.open((tmp_path / "work.talkapart").rename(tmp_path / "elsewhere" / "moved.talkapart"))
    assert (other.names, other.document.choices) == (working.names, working.document.choices)
    assert (list(other.document.runs), len(stand_in.calls)) == (list(working.document.runs), fits)
    for ours, theirs in zip(working.document.tracks, other.document.tracks, strict=True):
        assert np.allclose(ours.sound.read(), theirs.sound.read(), atol=1e-6)


def test_a_name_that_gets_its_suffix_replaces_nothing_unasked(working, tmp_path):
    (earlier := tmp_path / "take.2.talkapart").write_text("earlier work")
    save_as(working, tmp_path / "take.2")
    working.answer("Cancel")
    assert earlier.read_text() == "earlier work"


def test_what_was_true_of_one_recording_is_not_applied_to_the_next(working, short):
    working.set("talkers", 2)
    working.set("seed", 5)
    working.click("Study", working.window.tracks.lanes["talker1"])
    working.drop(short)
    working.answer("Discard")
    working.settle()
    assert (len(working.document.run.identities), working.document.run.result.settings.seed) == (3, 5)


def test_work_is_not_discarded_unasked(working, tmp_path):
    working.set("seed", 1)
    working.click("Example")
    working.answer("Cancel")
    working.window.close()
    working.answer("Cancel")
    assert working.window.isVisible()
    assert working.document.recording.name == "short.wav"
    working.window.close()
    working.answer("Save")
    working.name_file(tmp_path / "work.talkapart")
    working.until(working.window.isHidden)
    assert (tmp_path / "work.talkapart").exists()


def test_closing_waits_for_a_save(working, tmp_path):
    working.window.files.save(tmp_path / "work.talkapart")
    working.window.close()
    working.until(working.window.isHidden)
    assert (tmp_path / "work.talkapart").exists()


def test_a_failed_save_keeps_the_window_open(working, short):
    working.window.files.save(short / "work.talkapart")
    working.window.close()
    working.answer("Cancel")
    assert "work.talkapart" in working.notice
    assert working.window.isWindowModified()


def test_a_costly_fit_under_way_is_stopped_and_saved_on_closing(working, launch, stand_in, monkeypatch, tmp_path):
    monkeypatch.setattr("guiapp.document.run._COSTLY_SECONDS", 0)
    stand_in.hold(3)
    working.click("Run")
    working.until(working.window.isWindowModified)
    working.window.close()
    working.answer("Save")
    working.name_file(tmp_path / "work.talkapart")
    working.until(working.window.isHidden)
    other = launch()
    other.open(tmp_path / "work.talkapart")
    assert [run.state for run in other.document.runs.values()] == ["done", "stopped"]


def test_a_costly_fit_is_kept_when_another_takes_its_place(working, stand_in, monkeypatch):
    monkeypatch.setattr("guiapp.document.run._COSTLY_SECONDS", 0)
    stand_in.hold(3)
    working.click("Run")
    working.until(lambda: working.document.sounding.live)
    working.set("seed", 1)
    stand_in.release()
    working.settle()
    assert [run.state for run in working.document.runs.values()] == ["done", "stopped", "done"]


def test_work_is_recovered_after_a_crash(working, launch, monkeypatch):
    monkeypatch.setattr(recovery, "DELAY_MS", 0)
    do_some_work(working)
    assert not launch().window.notices.offers  # its window is still alive
    working.window.recovery._own.lock.unlock()
    other = launch()
    other.click("Recover")
    other.settle()
    assert (other.names, other.document.choices) == (working.names, working.document.choices)
    assert list(other.document.runs) == list(working.document.runs)
    assert other.window.isWindowModified()


def test_an_unsaved_take_is_offered_back_and_kept_until_it_is_saved(launch, stand_in, mix, tmp_path, monkeypatch):
    take = left_behind(mix, monkeypatch)
    user = launch()
    user.click("Open", user.window.notices)
    user.settle()
    assert user.window.isWindowModified()
    assert take.exists()
    save_as(user, tmp_path / "take")
    assert not take.exists()


def test_a_take_is_deleted_only_after_a_question(launch, mix, monkeypatch):
    take = left_behind(mix, monkeypatch)
    user = launch()
    for answer, kept in (("Keep", True), ("Delete", False)):
        user.click("Delete…")
        user.answer(answer)
        assert take.exists() == kept


def test_recording_pauses_the_player(loopback, working):
    working.press("L", "Space", "R")
    assert working.dialogs(QDialog)
    assert not working.window.listening.player.playing


def test_tracks_are_exported_under_their_names(working, short):
    working.type(working.window.tracks.lanes["talker1"].header.name, "Anna")
    working.click("Export")
    working.click("Export", working.dialogs(QDialog)[0])
    working.settle()
    samples, _ = soundfile.read(short.with_name("short tracks") / "Anna.wav", dtype="float32")
    assert np.array_equal(samples.T, working.document.tracks[1].sound.read())


def test_the_layout_and_the_display_are_remembered(working, launch, short):
    working.menu("View", "Plots")
    working.type(working.window.tracks.tools.form.fields["range_db"], "50")
    working.window.close()
    other = launch()
    other.open(short)
    assert (other.window.model.isVisible(), other.window.settings.isVisible()) == (False, True)
    assert other.window.tracks.display.settings.range_db == 50
