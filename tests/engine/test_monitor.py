import numpy as np
import pytest

from engine.monitor import Monitor


def watched(samples, rate=16_000, size=700):
    monitor = Monitor(rate, len(samples))
    for start in range(0, samples.shape[1], size):
        monitor.add(samples[:, start : start + size].astype(np.float32))
    return monitor


@pytest.mark.parametrize("rate", [8000, 44_100])
def test_a_tone_shows_at_its_level_and_frequency_however_it_is_cut(rate):
    tone = 0.1 * np.sin(2 * np.pi * 1000 * np.arange(rate) / rate)[None]
    monitor = watched(tone, rate)
    column = monitor.spectrogram[:, -1]
    assert column.argmax() / (len(column) - 1) * monitor.top_hz == pytest.approx(1000, abs=20)
    assert (column.max(), monitor.peaks_db[0]) == pytest.approx((-20, -20), abs=1.5)
    assert np.allclose(np.maximum(monitor.spectrogram, -80), np.maximum(watched(tone, rate, 97).spectrogram, -80))


def test_the_clip_light_stays_on():
    samples = np.zeros((2, 3000))
    samples[1, 5] = -1
    assert watched(samples).clipped.tolist() == [False, True]


def test_half_a_second_tells_what_is_wrong(mix, rng):
    speech = mix[:, 48_000:56_000]
    assert watched(speech).warning() == watched(speech[:1]).warning() == ""
    assert watched(3e-4 * rng.normal(size=speech.shape)).warning() == ""  # a quiet room
    assert "silent" in watched(0 * speech + 0.01).warning()
    assert "same signal" in watched(speech[[0, 0]] * [[1], [0.5]]).warning()
    assert "second channel is silent" in watched(speech * [[1], [0]]).warning()
