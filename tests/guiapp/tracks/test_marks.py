import numpy as np

from engine.display.spectrogram import FrequencyAxis
from engine.separation.hints import Box, Hint, ruled_out
from guiapp.tracks.marks import Canvas, marked


def test_what_is_drawn_is_what_the_fit_is_told(rng):
    def box():
        return Box(*np.sort(rng.choice(21, 2, replace=False)), *np.sort(128 * rng.choice(9, 2, replace=False)))

    meanings = [(0, "is"), (1, "is"), (2, "not"), (0, "erase")]
    for _ in range(30):
        hints = [Hint(*meanings[choice], (box(), box())) for choice in rng.integers(len(meanings), size=5)]
        drawn = np.zeros((3, 8, 20), bool)
        for (kind, talker), mask in marked({}, hints, Canvas((0, 20), FrequencyAxis(1024), 8, 20, 1)).items():
            drawn[np.arange(3) != talker if kind == "is" else talker] |= mask
        told = ruled_out(hints, 3, np.arange(64, 1024, 128), np.arange(20) + 0.5)
        assert np.array_equal(drawn, told)
