from dataclasses import replace

import numpy as np
import pytest
from PyQt6.QtCore import QPointF, Qt
from PyQt6.QtTest import QTest

from engine.sourcefilter import observation
from guiapp.document.choices import Choices
from guiapp.document.timeline import Pointer
from guiapp.document.track import Track
from guiapp.plots.saving import save_picture
from guiapp.theme import apply_theme
from tests.vowels import NOTE_SECONDS, RATE, VOWELS, recording, sung

LEFT, CTRL = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ControlModifier
PAGES = ("Parts", "Vowels", "Pairs", "Time", "Frame", "Sizes")


def loud_notes(samples):
    shares = (samples.reshape(9, -1) ** 2).sum(axis=1) / (sung().reshape(9, -1) ** 2).sum(axis=1)
    return np.flatnonzero(shares > 0.4).tolist()


def change(student, **settings):
    student.document.edit("Change", decomposition=replace(student.document.choices.decomposition, **settings))


def test_the_dictionaries_are_labelled_and_a_click_plays_a_part(student, tmp_path):
    page = student.page("Parts")
    assert [ridge.label for ridge in page.view.excitations.ridges] == ["160 Hz", "200 Hz", "unvoiced"]
    np.testing.assert_allclose([ridge.marks[:2] for ridge in page.view.filters.ridges], [v[:2] for v in VOWELS], 0.15)

    student.click(page.view.excitations, (1, 0))
    assert student.user.heard == {"part": 1} and student.user.names[-1] == "Excitation 2"
    assert loud_notes(student.samples("part")) == [3, 4, 5]
    student.click(page.view.filters, (0, 0))
    student.click(page.view.filters, (2, 0), CTRL)
    assert loud_notes(student.samples("part")) == [0, 2, 3, 5, 6, 8]
    assert page.bar.line.text.startswith("Filters 1, 3: ") and page.view.filters.lit == {0, 2}

    page.view.excitations.setFocus()
    for key in (Qt.Key.Key_Up, Qt.Key.Key_Return):
        QTest.keyClick(page.view.excitations, key)
    student.user.settle()
    assert loud_notes(student.samples("part")) == [0, 1, 2]
    save_picture(page.view.excitations, tmp_path / "parts.svg")
    assert "160 Hz" in (tmp_path / "parts.svg").read_text()


def test_the_whole_model_can_be_heard_four_ways(student):
    page = student.page("Parts")
    for text, key, name in [
        ("Model", "reconstruction", "Reconstruction"),
        ("Residual", "residual", "Residual"),
        ("Whisper", "part", "Whisper"),
        ("Source", "part", "Bare source"),
    ]:
        student.user.click(text, page)
        student.user.settle()
        assert student.user.heard == {key: 1} and name in student.user.names
        assert np.abs(student.samples(key)).max() > 0.01


def test_the_dictionaries_follow_a_fit_and_a_pick_ends_with_its_model(student):
    page, fitter = student.page("Parts"), student.user.window.fitter
    student.click(page.view.excitations, (1, 0))
    change(student, excitations=5, iterations=100_000)
    student.user.until(lambda: len(page.view.excitations.ridges) == 5)
    first = student.bench.dictionaries
    student.user.until(lambda: student.bench.dictionaries is not first)
    assert fitter.running and not student.bench.audition.picked
    assert "part" not in [track.key for track in student.document.tracks]
    fitter.stop()
    student.user.until(
        lambda: not fitter.busy and student.bench.dictionaries is student.document.run.result.dictionaries
    )


def test_the_vowel_chart_shows_filters_and_frames(student):
    chart = student.page("Vowels").chart
    student.user.until(lambda: len(chart.dots.points()) == 3 and len(chart.cloud.points()) > 50)
    spot = chart.dots.points()[2].pos()
    np.testing.assert_allclose([spot.y(), spot.x()], VOWELS[2][:2], rtol=0.15)
    QTest.mouseClick(chart.viewport(), LEFT, pos=chart.mapFromScene(chart.plotItem.vb.mapViewToScene(spot)))
    student.user.settle()
    assert loud_notes(student.samples("part")) == [2, 5, 8]

    student.document.timeline.select((0.05, 0.2))
    student.user.until(lambda: len(chart.vowels.seconds) < 15)
    student.document.timeline.point(Pointer(0.1))
    np.testing.assert_allclose(np.ravel(chart.cursor_ring.getData())[::-1], VOWELS[0][:2], rtol=0.25)


def test_the_gains_follow_the_view_and_a_click_seeks(student):
    page, timeline = student.page("Time"), student.document.timeline
    timeline.show(0.8, 1.4)
    student.user.until(
        lambda: page.gains.course.seconds[0] > 0.7 and page.gains.viewRange()[0] == pytest.approx([0.8, 1.4])
    )
    assert set(page.gains.course.excitations_db.argmax(axis=0)) == {1}
    student.user.until(lambda: len(page.sparseness.curve.getData()[0]) == len(page.gains.course.sparseness))
    place = page.gains.mapFromScene(page.gains.plotItem.vb.mapViewToScene(QPointF(1.0, 1)))
    QTest.mouseClick(page.gains.viewport(), LEFT, pos=place)
    assert timeline.position == pytest.approx(1.0, abs=0.01)


def test_the_frame_follows_the_cursor_and_then_the_playhead(student):
    page, timeline = student.page("Frame"), student.document.timeline
    timeline.seek(8.5 * NOTE_SECONDS)
    timeline.point(Pointer(5.5 * NOTE_SECONDS))
    student.user.until(lambda: page.pairs[0].text().endswith("Excitation 2 (200 Hz) through filter 3"))
    timeline.point(None)
    student.user.until(lambda: page.pairs[0].text().endswith("Excitation 3 (unvoiced) through filter 3"))
    student.user.until(lambda: page.plot.accessibleName() == "Frame at 0:02.13")
    page.pairs[0].trigger()
    student.user.settle()
    assert loud_notes(student.samples("part")) == [8]


def test_a_sweep_fills_the_table_and_a_click_loads_a_cell(student):
    page, user = student.page("Sizes"), student.user
    user.type(page.filters, "1 <b>")
    assert "whole number" in page.note.text() and not page.table.snr_db
    user.type(page.filters, "3;1")
    user.type(page.excitations, "2, 4")
    user.settle()
    assert sorted(page.table.snr_db) == [(2, 1), (2, 3), (4, 1), (4, 3)]
    student.click(page.table, (1, 1))
    user.until(lambda: student.document.run.result.settings.excitations == 4 and student.document.run.snr_db)
    assert student.document.run.snr_db == pytest.approx(page.table.snr_db[4, 3], abs=0.01)
    change(student, order=4)
    assert not page.table.snr_db


@pytest.mark.parametrize("size", [(1, 1, 0), (100, 16, 40)])
def test_every_page_draws_any_size_of_model_within_its_tab(student, size):
    grid = student.page("Pairs").grid
    student.page("Parts")
    change(student, excitations=size[0], filters=size[1], order=size[2], iterations=2)
    student.user.until(lambda: student.document.run.result.settings.order == size[2])
    apply_theme("dark")
    for title in PAGES:
        page = student.page(title)
        assert page.size() == page.parentWidget().size() and page.width() < 450
        assert not page.grab().isNull()
    assert student.bench.dictionaries.shares.shape == size[:2]
    assert student.page("Pairs") and grid.area((1, 1)).height() >= 14


def test_pages_wait_for_a_model(student):
    student.click(student.page("Pairs").grid, (1, 1))
    student.document.remove_run(student.document.run.number)
    for title in PAGES:
        assert not student.page(title).grab().isNull()
    assert student.bench.dictionaries is None and len(student.document.tracks) == 1
    assert student.page("Parts").view.placeholder.isVisible()


def test_a_track_that_begins_late_is_studied_in_its_place(student):
    late = recording(sung()[RATE:]).sound
    student.document.study(Track("talker1", "Late", late, RATE, talker=0))
    page = student.page("Frame")
    student.document.timeline.seek(5.5 * NOTE_SECONDS)
    student.user.until(lambda: page.plot.moment.seconds == pytest.approx(5.5 * NOTE_SECONDS, abs=0.01))
    assert page.plot.moment.active[0].pitch == pytest.approx(200, rel=0.03)
    page.pairs[0].trigger()
    student.user.settle()
    assert student.document.tracks[-1].start == RATE


def test_of_a_long_recording_a_part_is_made_around_the_playhead(student, monkeypatch):
    monkeypatch.setattr(observation, "_MOST_CELLS", 257 * 256)
    settings = replace(student.document.choices.decomposition, prior=False, iterations=5)
    student.document.load(recording(np.tile(sung(), 4)), choices=Choices("decompose", decomposition=settings))
    page = student.page("Parts")
    student.document.timeline.seek(7)
    student.click(page.view.filters, (0, 0))
    part = student.document.tracks[-1]
    assert part.start / RATE == pytest.approx(2, abs=0.05) and part.start + part.sound.length == 4 * len(sung())


def test_each_talkers_dictionaries_are_shown_and_one_click_studies_them(user, student_of, short):
    student = student_of(user)
    user.set("talkers", 2)
    user.open(short)
    page = student.page("Their voices")
    first = user.until(lambda: page.view.excitations.ridges)
    assert len(first) == user.document.choices.separation.excitations
    user.pick(page.talker, "Talker 2")
    user.until(lambda: page.view.excitations.ridges is not first)
    second = student.samples("talker2")
    change(student, iterations=3)
    user.click("Study this talker", page)
    user.until(lambda: user.document.run.task == "decompose")
    assert student.page("Parts").view.excitations.ridges
    np.testing.assert_allclose(student.samples("reconstruction") + student.samples("residual"), second, atol=1e-6)
