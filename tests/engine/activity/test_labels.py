import numpy as np
import parselmouth
import pytest
from parselmouth.praat import call

from engine.activity.export import LABEL_FILES, export_with_labels
from engine.activity.labels import write_labels
from engine.activity.turns import Turn
from engine.errors import ResultExistsError

TURNS = [Turn(0, 0, 1.5), Turn(1, 1e-5, np.float64(2.25)), Turn(0, 3, 4)]


@pytest.mark.parametrize(
    ("name", "shown"),
    [(name, name) for name in ("Anna", 'Say "ah"', "李 Zoë 🎙", "<b>a&b</b> ! [1] = 2", "\\ef")]
    + [("a\tb\r\nc", "a b c")],
)
def test_praat_and_audacity_read_any_name(tmp_path, name, shown):
    for file in ("turns.TextGrid", "turns.txt"):
        write_labels(tmp_path / file, TURNS, [name, "Bo", "Silent"], 4)
    grid = parselmouth.read(str(tmp_path / "turns.TextGrid"))
    tiers = [
        [
            (call(grid, "Get label of interval", tier, k), call(grid, "Get end time of interval", tier, k))
            for k in range(1, call(grid, "Get number of intervals", tier) + 1)
        ]
        for tier in (1, 2, 3)
    ]
    assert tiers == [[(shown, 1.5), ("", 3), (shown, 4)], [("", 1e-5), ("Bo", 2.25), ("", 4)], [("", 4)]]
    assert call(grid, "Get tier name", 1) == shown
    lines = (tmp_path / "turns.txt").read_text("utf-8").splitlines()
    assert lines == [f"0.000000\t1.500000\t{shown}", "0.000010\t2.250000\tBo", f"3.000000\t4.000000\t{shown}"]


def test_labels_are_exported_with_the_tracks_and_guarded_like_them(tmp_path, example):
    talkers = dict(zip(example.names, example.images, strict=True))
    tracks = {"June": talkers["June"]}
    *_, export = export_with_labels(tracks, talkers, list(LABEL_FILES), tmp_path)
    assert sorted(export.files) == sorted(tmp_path.iterdir())
    assert [file.name for file in export.files] == ["June.wav", "turns.txt", "turns.TextGrid"]
    assert {line.split("\t")[2] for line in export.files[1].read_text().splitlines()} == set(example.names)
    with pytest.raises(ResultExistsError):
        list(export_with_labels({}, talkers, ["turns.txt"], tmp_path))
