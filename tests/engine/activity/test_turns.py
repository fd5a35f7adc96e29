import numpy as np
import pytest

from engine.activity.turns import turn_steps
from engine.audio.resample import resampled
from engine.audio.sound import Sound
from engine.steps import finish

RATE = 16_000
PLAN = [(0, 0.5, 2.5), (1, 2.0, 4.0), (0, 5.0, 6.0), (1, 7.0, 7.6)]


@pytest.fixture
def talk(rng):
    """Two talkers of noise in syllables, shape (2, samples)."""
    time = np.arange(9 * RATE) / RATE
    tracks = np.zeros((2, len(time)), np.float32)
    for talker, start, stop in PLAN:
        tracks[talker] += (start <= time) & (time < stop)
    return tracks * rng.normal(size=tracks.shape) * (0.6 + 0.4 * np.sin(2 * np.pi * 4 * time))


def turns(tracks, rate=RATE, start=0):
    return np.array(finish(turn_steps([Sound.of(track, rate) for track in tracks], start)))


@pytest.mark.parametrize("accident", ["none", "quiet", "soft talker", "leakage", "noise", "rumble"])
def test_turns_are_found_despite(accident, talk, rng):
    spoiled = {
        "none": talk,
        "quiet": 1e-6 * talk,
        "soft talker": talk * [[1], [0.3]],
        "leakage": talk + 0.08 * talk[::-1],
        "noise": talk + 0.05 * rng.normal(size=talk.shape),
        "rumble": talk + np.sin(2 * np.pi * 30 * np.arange(talk.shape[1]) / RATE),
    }[accident]
    assert turns(spoiled) == pytest.approx(np.array(PLAN), abs=0.08)


def test_times_are_on_the_recordings_timeline_at_any_rate(talk):
    found = turns(resampled(talk.astype(np.float32), RATE, 44_100), 44_100, start=441_000)
    assert found == pytest.approx(np.add(PLAN, [0, 10, 10]), abs=0.08)


def test_one_short_remark_in_a_long_silence_is_found(talk):
    assert turns([np.pad(talk[1, 6 * RATE :], (0, 100 * RATE))]) == pytest.approx(np.array([[0, 1, 1.6]]), abs=0.08)


def test_silence_and_leakage_alone_have_no_turns(talk):
    assert not len(turns([])) and not len(turns([np.zeros(0)])) and not len(turns(np.zeros((2, RATE))))
    assert set(turns([talk[0], 0.1 * talk[0]])[:, 0]) == {0}


def test_the_examples_talkers_begin_when_they_do(images):
    found = turns(images)
    assert [found[found[:, 0] == talker][0, 1] for talker in range(3)] == pytest.approx([0.1, 2.1, 1.2], abs=0.25)
