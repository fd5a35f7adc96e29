"""Mixing, fading and looping, without a device."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.audio.sound import Sound
from guiapp.sound.mix import Fader, Part, gains, read_mix
from guiapp.sound.transport import Cue, Limiter, Programme, Transport

RATE = 8000


def tone(hertz):
    return Sound.of(0.5 * np.sin(2 * np.pi * hertz * np.arange(4 * RATE) / RATE), RATE)


def test_solo_wins_over_mute():
    assert gains([Fader(), Fader(mute=True), Fader(gain_db=-20)]) == pytest.approx([1, 0, 0.1])
    assert gains([Fader(), Fader(solo=True, mute=True), Fader(solo=True, gain_db=20)]) == pytest.approx([0, 1, 10])


def test_parts_are_placed_scaled_and_heard_as_they_grow():
    growing = Sound.of([1, 1], RATE)
    parts = [Part(growing, 0.5, start=1), Part(Sound.of([[1], [2]], RATE))]
    assert read_mix(parts, 0, 4).T.tolist() == [[1, 0.5, 0.5, 0], [2, 0.5, 0.5, 0]]
    growing.append(np.ones((1, 1), np.float32))
    assert read_mix(parts, 3, 1).tolist() == [[0.5, 0.5]]


def test_switching_between_the_mixture_and_its_tracks_changes_no_sample(example, mix):
    cue, transport = Cue(0), Transport(16_000)
    whole, apart = (Part(example.recording.sound),), tuple(map(Part, example.images))
    blocks = [transport.advance(Programme(parts, 16_000, cue), 1000)[1] for parts in (whole, apart) * 20]
    assert np.array_equal(np.concatenate(blocks).T, mix[:, :40_000])


CHANGES = st.tuples(st.sampled_from(["switch", "gain", "seek", "loop", "pause"]), st.floats(0, 1), st.integers(1, 900))


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(CHANGES, min_size=1, max_size=12))
def test_no_change_clicks(changes):
    sounds, gain, cue, loop = [tone(31), tone(47)], 1.0, Cue(0), None
    transport, blocks = Transport(RATE), [np.zeros((2, 2))]
    for change, value, count in changes:
        sounds = sounds[::-1] if change == "switch" else sounds
        gain = value if change == "gain" else gain
        cue = Cue(value) if change in ("seek", "pause") else cue
        loop = (value, value + 0.033) if change == "loop" else loop
        programme = None if change == "pause" else Programme((Part(sounds[0], gain),), RATE, cue, loop)
        while count:
            blocks.append(transport.advance(programme, count)[1])
            count -= len(blocks[-1])
    assert np.abs(np.diff(np.concatenate(blocks)[:, 0])).max() < 0.06  # a cut could jump by 1


def test_the_limiter_touches_only_what_would_clip(rng):
    limiter, block = Limiter(RATE), rng.uniform(-1, 1, (RATE, 2)).astype(np.float32)
    assert limiter.limited(block) is block
    assert np.allclose(limiter.limited(3 * block), block, atol=1e-3)
    assert np.abs(limiter.limited(block)).max() < 0.7
    limiter.limited(block)
    assert limiter.limited(block) is block
