import numpy as np

from engine.separation.hints import Box, Hint, ruled_out


def test_later_strokes_win_and_unknown_talkers_are_ignored():
    strokes = [
        Hint(0, "is", (Box(0, 2, 0, 150),)),
        Hint(0, "erase", (Box(1, 1, 0, 150),)),
        Hint(2, "is", (Box(2, 2, 0, 150),)),
        Hint(1, "not", (Box(3, 9, 0, 150),)),
        Hint(5, "is", (Box(0, 9, 0, 900),)),
    ]
    absent = ruled_out(strokes, 3, np.array([100.0, 200.0]), np.arange(4.0))
    assert absent[:, 0].tolist() == [[0, 0, 1, 0], [1, 0, 1, 1], [1, 0, 0, 0]]
    assert not absent[:, 1].any()


def test_not_takes_back_an_earlier_is():
    strokes = [Hint(1, kind, (Box(0, 1, 0, 1),)) for kind in ("is", "not")]
    assert ruled_out(strokes, 3, np.zeros(1), np.zeros(1)).ravel().tolist() == [False, True, False]
