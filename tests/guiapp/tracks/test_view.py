"""The tracks under the mouse and the keys."""

from xml.etree import ElementTree

import numpy as np
import pytest
from PyQt6.QtCore import QPoint, QPointF, Qt
from PyQt6.QtGui import QImage
from PyQt6.QtTest import QTest

from engine.separation.hints import ruled_out


def absent(stand_in, seconds, hertz):
    """Who the last fit was told is not heard at a place."""
    hints = stand_in.calls[-1][1].hints
    return ruled_out(hints, 3, np.array([hertz]), np.array([seconds])).ravel().tolist()


@pytest.mark.parametrize("logarithmic", [False, True])
def test_the_read_out_gives_a_tones_time_frequency_and_level(user, audio_file, logarithmic):
    user.open(audio_file(0.1 * np.sin(2 * np.pi * 1000 * np.arange(32_000) / 16_000)))
    if logarithmic:
        user.window.tracks.tools.form.fields["logarithmic"].click()
        user.settle()
    view = user.window.tracks.lanes["mixture"].spectrogram
    QTest.mouseMove(view, QPoint(round(view.x_of(0.5)), round(view.y_of(1000))))
    pointer = user.document.timeline.pointer
    assert pointer.seconds == pytest.approx(0.5, abs=0.01)
    assert pointer.hertz == pytest.approx(1000, abs=15)
    assert pointer.decibels == pytest.approx(-20, abs=3)
    assert f"{pointer.hertz:,.0f} Hz" in user.window.transport.readout.text


def test_zoom_keeps_the_time_under_the_mouse_and_all_tracks_follow(working):
    tracks = working.window.tracks
    view = tracks.lanes["talker1"].spectrogram
    x = view.x_of(2)
    working.wheel(view, QPointF(x, 10), 4, Qt.KeyboardModifier.ControlModifier)
    working.settle()
    start, stop = working.document.timeline.visible
    assert stop - start == pytest.approx(3 / 1.3**4)
    assert view.seconds_at(x) == pytest.approx(2)
    for strip in (tracks.waveform, *(lane.spectrogram for lane in tracks.lanes.values())):
        assert strip.picture.order.visible == (start, stop)
        assert strip.mapTo(tracks, QPointF(strip.x_of(2), 0)).x() == view.mapTo(tracks, QPointF(x, 0)).x()
    working.press("F")
    assert working.document.timeline.visible == (0, 3)


def test_a_click_seeks_and_a_drag_selects(working):
    timeline = working.document.timeline
    working.select(2, 1)
    assert timeline.selection == pytest.approx((1, 2), abs=0.01)
    working.select(2, 2.5)  # takes hold of the edge
    assert timeline.selection == pytest.approx((1, 2.5), abs=0.01)
    working.stroke((0.5, 1000))
    assert (timeline.selection, timeline.position) == (None, pytest.approx(0.5, abs=0.01))


def test_a_hint_is_given_by_keyboard_alone(working, stand_in):
    working.press("Right", "Shift+Right", "Shift+Right")
    assert working.document.timeline.selection == pytest.approx((0.06, 0.18))
    working.menu("Edit", "Selection", "This is only", "Talker 3")
    working.settle()
    assert absent(stand_in, 0.1, 500) == [True, True, False]


@pytest.mark.parametrize(("key", "reaches_the_top"), [("B", False), ("X", False), ("T", True)])
def test_painted_hints_reach_the_fit_and_are_erased(working, stand_in, key, reaches_the_top):
    working.press(key)
    working.pick(working.window.tracks.tools.talker, "Talker 2")
    working.stroke((1, 1000), (2, 3000), track="talker3")
    working.settle()
    assert absent(stand_in, 1.5, 2000) == [True, False, True]
    assert any(absent(stand_in, 1.5, 7500)) == reaches_the_top
    assert not any(absent(stand_in, 0.5, 2000))
    working.press("E")
    working.stroke((1.4, 2000), (1.6, 2000))
    working.settle()
    assert not any(absent(stand_in, 1.5, 2000))
    working.press("Ctrl+Z", "Ctrl+Z")
    assert not working.document.choices.guidance.hints


def test_a_hint_follows_its_talker_when_the_order_changes(working, stand_in):
    working.press("X")
    working.pick(working.window.tracks.tools.kind, "This is not")
    working.pick(working.window.tracks.tools.talker, "Talker 3")
    stand_in.delays = [0.0, 0.4]
    working.stroke((1, 1000), (2, 3000))
    working.settle()
    assert working.names[1:] == ["Talker 2", "Talker 3"]
    assert absent(stand_in, 1.5, 2000) == [False, True, False]


def test_the_display_changes_the_picture_and_not_the_fit(working, stand_in):
    fields, view = working.window.tracks.tools.form.fields, working.window.tracks.lanes["mixture"].spectrogram
    working.pick(fields["colours"], "grey")
    working.type(fields["window_ms"], "5")
    working.settle()
    assert view.picture.image.allGray()
    assert (view.picture.order.settings.window_ms, len(stand_in.calls)) == (5, 1)


@pytest.mark.parametrize("what", ["All tracks", "Talker 2", "Convergence", "Phase difference"])
def test_pictures_are_saved_as_png_and_svg(working, tmp_path, what):
    for name in ("picture.png", "picture.svg"):
        working.menu("File", "Save a picture", what)
        working.name_file(tmp_path / name)
    image = QImage(str(tmp_path / "picture.png"))
    assert image.width() > 600
    assert not image.allGray()
    assert any(
        "".join(text.itertext()).strip() for text in ElementTree.parse(tmp_path / "picture.svg").findall(".//{*}text")
    )
