"""What is heard."""

import numpy as np
import pytest

from tests.loopback import RATE, trimmed


def test_digits_switch_between_mixture_and_tracks(working):
    for key, heard in (("2", "talker2"), ("9", "talker2"), ("1", "talker1"), ("0", "mixture")):
        working.press(key)
        assert working.heard == {heard: 1}


def test_mute_gain_and_solo(working):
    lanes = working.window.tracks.lanes
    working.click("M", lanes["talker1"])
    lanes["talker2"].header.gain.setValue(-20)
    assert working.heard == {"talker2": pytest.approx(0.1), "talker3": 1}
    working.click("S", lanes["talker3"])
    assert working.heard == {"talker3": 1}
    working.press("0")
    assert working.heard == {"mixture": 1}


def test_without_a_device_play_says_so_and_the_rest_works(working):
    working.press("Space")
    working.until(lambda: working.notice)
    assert working.window.transport.play.text() == "Play"
    working.set("talkers", 2)
    working.settle()
    assert len(working.names) == 3


def test_a_talker_reaches_the_loudspeaker_and_moves_the_playhead(loopback, user, stand_in, audio_file, rng):
    user.open(audio_file(0.1 * rng.standard_normal((2, RATE)), rate=RATE))
    heard, timeline = loopback.listen(), user.document.timeline
    user.click("Play alone", user.window.tracks.lanes["talker2"])
    user.until(lambda: timeline.position == timeline.seconds and not user.window.listening.player.playing)
    wanted = user.document.tracks[2].sound.read(RATE // 2, RATE // 2 + 100)
    user.until(lambda: wanted[0, -1] in heard()[0])
    arrived = trimmed(heard())
    start = np.flatnonzero(arrived[0] == wanted[0, 0])[0]
    assert np.array_equal(arrived[:, start : start + 100], wanted)


def test_a_loop_goes_on_while_a_new_result_arrives(loopback, working):
    working.select(1, 1.3)
    working.press("L", "1", "Space")
    timeline, player = working.document.timeline, working.window.listening.player
    working.until(lambda: timeline.position > 1.1)
    working.set("seed", 1)
    working.settle()
    assert player.playing
    assert timeline.selection[0] <= timeline.position <= timeline.selection[1]
    assert working.window.listening.heard()[0][0].sound is working.document.run.sounds[0]
