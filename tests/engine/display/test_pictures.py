import numpy as np
import pytest

from engine.audio.sound import Sound
from engine.display.cues import Cues
from engine.display.spectrogram import FrequencyAxis, loudest_level, spectrogram_passes
from engine.display.waveform import Outline

RATE = 16_000


@pytest.mark.parametrize("logarithmic", [False, True])
def test_a_tone_stands_at_its_height_and_level(logarithmic):
    sound = Sound.of(0.1 * np.sin(2 * np.pi * 2000 * np.arange(RATE) / RATE), RATE)
    axis = FrequencyAxis(8000, logarithmic)
    *_, levels = spectrogram_passes(sound, 0, RATE, (100, 50), axis, 32)
    assert levels[:, 25].argmax() == pytest.approx(100 * axis.height(2000) - 0.5, abs=1)
    assert levels.max() == pytest.approx(-20, abs=0.2)
    assert loudest_level(sound, 32) == pytest.approx(-20, abs=0.2)


def test_a_click_does_not_fade_when_zoomed_out():
    samples = np.zeros(30 * RATE)
    samples[123_456] = 1
    sound, axis = Sound.of(samples, RATE), FrequencyAxis(8000)
    *_, far = spectrogram_passes(sound, 0, sound.length, (8, 100), axis, 32)
    *_, near = spectrogram_passes(sound, 123_000, 124_000, (8, 100), axis, 32)
    assert far.max() > near.max() - 6.1
    assert far.max(axis=0).argmax() == 25


@pytest.mark.parametrize("length", [4096, 2**22])
def test_a_waveform_holds_each_columns_extremes(rng, length):
    samples = rng.standard_normal((2, length), np.float32)
    *_, (lows, highs) = Outline(Sound.of(samples, RATE)).passes(0, length, 8)
    columns = samples.reshape(2, 8, -1)
    assert np.array_equal(lows, columns.min(axis=(0, 2)))
    assert np.array_equal(highs, columns.max(axis=(0, 2)))


def test_cues_point_towards_the_earlier_and_louder_channel(rng):
    noise = rng.standard_normal(RATE + 8)
    cues = Cues.of(Sound.of([noise[:-8], 2 * noise[8:]], RATE), 0, RATE)
    assert np.median(cues.delays_ms) == pytest.approx(0.5, abs=0.02)
    assert np.median(cues.levels_db) == pytest.approx(6, abs=0.3)
