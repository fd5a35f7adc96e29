"""Running, stopping, tweaking and comparing."""

import numpy as np
import pytest
from PyQt6.QtWidgets import QApplication

from engine.errors import InputError
from engine.sourcefilter.settings import DecompositionSettings
from tests.guiapp.stand_in import ITERATIONS

TALKERS = ["Mixture", "Talker 1", "Talker 2", "Talker 3"]


def sums_to_the_mixture(document):
    mixture, *parts = (track.sound.read() for track in document.tracks)
    return np.allclose(sum(parts), mixture, atol=1e-5)


def test_one_click_separates_the_example(user):
    user.click("Example", user.window.welcome)
    user.settle()
    assert user.names[:4] == TALKERS
    assert sums_to_the_mixture(user.document)
    assert min(score.sdr for score in user.document.run.scores) > 4
    for lane in user.window.tracks.lanes.values():
        assert lane.spectrogram.picture.order.sound is lane.spectrogram.track.sound
    assert user.window.tracks.lanes["talker2"].header.score.text.startswith("SDR")
    assert {turn.talker for turn in user.document.run.turns} == {0, 1, 2}
    assert user.status.startswith("Run 1: 3 talkers")


@pytest.mark.parametrize(("preset", "method"), [("Araki and Nakatani", "svf"), ("Phase-only baseline", "phase")])
def test_presets_give_the_second_papers_methods(working, preset, method):
    working.set("talkers", 2)
    working.pick(working.window.settings.presets, preset)
    working.settle()
    assert working.document.run.result.settings.method == method
    assert working.names[:3] == TALKERS[:3]


def test_a_talker_is_sent_to_the_source_filter_model_with_one_click(working):
    talker = working.document.tracks[2]
    working.document.edit("", decomposition=DecompositionSettings(iterations=3))
    working.click("Study", working.window.tracks.lanes[talker.key])
    working.settle()
    assert working.names == ["Mixture", "Talker 2", "Reconstruction", "Residual"]
    assert np.allclose(sum(track.sound.read() for track in working.document.tracks[2:]), talker.sound.read(), atol=1e-5)
    assert working.heard == {"subject": 1}
    assert "SNR" in working.window.runs.list.item(0).text()
    working.task(0)
    working.settle()
    assert working.names == TALKERS
    assert len(working.document.runs) == 2


def test_stop_keeps_the_last_state(user, stand_in, short):
    stand_in.hold(3)
    user.drop(short)
    user.until(lambda: user.names == TALKERS and "Refining" in user.status)
    assert user.window.transport.progress.isVisible()
    user.click("Stop")
    user.press("Esc")
    user.settle()
    assert (user.document.run.state, user.document.run.result.progress) == ("stopped", 0.5)
    assert sums_to_the_mixture(user.document)
    assert user.window.fit_commands.run_or_stop.text() == "Run"


def test_a_long_decomposition_grows_and_stop_keeps_what_is_there(user, audio_file, dry, monkeypatch):
    monkeypatch.setattr("engine.sourcefilter.observation._MOST_CELLS", 2**17)
    user.open(audio_file(np.tile(dry[0], 4), subtype="PCM_16"))
    user.task(1)
    user.set("iterations", 2)
    for name in ("excitations", "filters", "order"):
        user.set(name, 1)
    fitter, lengths = user.window.fitter, []
    for far_enough in (lambda run: run.has_substance, lambda run: run.sounds and run.sounds[1].length > 200_000):
        while not (fitter.live_run and far_enough(fitter.live_run)):
            before = fitter.live_run
            user.press(".")
            user.until(lambda before=before: fitter.live_run not in (None, before))
        user.press("Esc")
        user.settle()
        lengths.append(user.document.tracks[1].sound.length)
    user.click("Run")
    user.settle()
    assert 0 < lengths[0] < lengths[1] < user.document.tracks[1].sound.length == 4 * dry.shape[1]
    assert (user.document.run.state, sums_to_the_mixture(user.document)) == ("done", True)


def test_a_fit_is_stepped_and_continued(working):
    fitter = working.window.fitter
    for count in (1, 2, 3):
        working.press(".")
        working.until(lambda count=count: fitter.live_run and len(fitter.live_run.result.objective) >= count)
        assert len(fitter.live_run.result.objective) == count
    assert working.status.startswith("Paused")
    working.press("P")
    working.settle()
    assert (working.document.run.state, len(working.document.run.result.objective)) == ("done", ITERATIONS)


def test_an_edit_replaces_the_fit_under_way(working, stand_in):
    stand_in.hold(2)
    working.set("seed", 1)
    working.until(lambda: working.document.run.live)
    working.set("seed", 2)
    stand_in.release()
    working.settle()
    assert [run.result.settings.seed for run in working.document.runs.values()] == [0, 2]
    assert working.document.tracks[1].sound is working.document.run.result.tracks[0]


def test_the_old_result_stays_until_there_is_a_new_one(working, stand_in):
    before, stand_in.error = working.document.tracks, InputError("It cannot be done.")
    working.set("seed", 1)
    working.settle()
    assert (working.document.tracks, working.notice) == (before, "It cannot be done.")
    stand_in.error = None
    working.set("seed", 2)
    working.settle()
    assert working.document.tracks != before
    assert not working.notice


def test_without_rerun_edits_wait_for_run(working, stand_in):
    working.menu("Fit", "Re-run")
    working.set("talkers", 2)
    working.settle()
    assert (len(stand_in.calls), working.status) == (1, "Press Run to apply your changes")
    working.click("Run")
    working.settle()
    assert working.names == ["Mixture", "Talker 1", "Talker 3"]


def test_undo_brings_back_the_earlier_result_without_a_fit(working, stand_in):
    first = working.document.tracks
    working.set("talkers", 2)
    working.settle()
    working.press("Ctrl+Z")
    working.settle()
    assert working.document.tracks == first
    assert working.window.settings.forms["separate"].fields["talkers"].text() == "auto"
    working.press("Ctrl+Shift+Z")
    working.settle()
    assert (len(working.names), len(stand_in.calls)) == (3, 2)


def test_a_fit_is_limited_to_the_selection(working):
    working.select(1, 2)
    working.click("Selection only")
    working.settle()
    talker = working.document.tracks[1]
    assert (talker.start, talker.sound.length) == pytest.approx((16_000, 16_000), abs=200)
    working.select(0.25, 0.75)
    working.click("Run")
    working.settle()
    assert working.document.run.start == pytest.approx(4000, abs=200)


def test_talkers_keep_their_names_and_colours_when_another_is_lost(working, stand_in):
    working.type(working.window.tracks.lanes["talker3"].header.name, "<b>June</b> & co")
    stand_in.delays = [0.03, 0.38]
    working.click("Run")
    working.settle()
    assert working.names == ["Mixture", "Talker 2", "<b>June</b> & co"]
    assert [track.colour for track in working.document.tracks[1:]] == [1, 2]
    working.press("Ctrl+Z")
    assert working.names[-1] == "Talker 3"


def test_a_switches_between_two_runs_at_the_same_position(working):
    first = working.document.tracks
    working.set("seed", 7)
    working.settle()
    second = working.document.tracks
    working.stroke((1.5, 1000))
    working.press("2", "A")
    assert (working.document.tracks, working.heard) == (first, {"talker2": 1})
    working.press("A")
    assert working.document.tracks == second
    assert working.document.timeline.position == pytest.approx(1.5, abs=0.02)
    assert "seed 7" in working.window.runs.list.item(0).text()


def test_references_give_scores(working, audio_file, images):
    paths = [audio_file(image[:, 48_000:96_000], f"truth/{n}.wav") for n, image in enumerate(images)]
    working.window.files.open_references(paths)
    working.settle()
    assert len(working.document.run.scores) == 3
    assert "SDR" in working.window.runs.list.item(0).text()


def test_settings_are_copied_as_a_command_line(working, short):
    working.set("talkers", 2)
    working.press("Ctrl+Shift+C")
    assert QApplication.clipboard().text() == f"talkapart-cli separate {short} -o results --talkers 2"


def test_an_unforeseen_error_is_shown_and_logged_and_the_work_survives(working, stand_in, caplog):
    before, stand_in.error = working.document.tracks, ZeroDivisionError("oh")
    working.click("Run")
    working.settle()
    assert working.faults.pop() is stand_in.error
    assert "Your work is still here" in working.notice
    assert "ZeroDivisionError" in caplog.text
    assert working.document.tracks == before
