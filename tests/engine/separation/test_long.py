import itertools
import tracemalloc

import numpy as np
import pytest

import engine
from engine.audio import sound
from engine.audio.sound import Recording, Sound
from engine.scoring import image_sdr, score_arrays
from engine.separation.method import Direction, Estimate
from engine.separation.pipeline import separate_steps
from engine.separation.settings import SeparationSettings

PIECE = 160_000


def halves(shares):
    """A method that gives the first of two talkers the next of these shares of each block."""

    def fit(samples, *_):
        share = np.float32(next(shares))
        yield Estimate(
            "",
            1,
            0,
            2,
            lambda: np.array([share * samples, (1 - share) * samples]),
            (Direction(-1), Direction(1)),
            follow=fit,
        )

    return fit


def test_talkers_keep_their_tracks_through_pauses_and_late_entries(images, mix):
    present = np.array([[1, 1, 0], [1, 1, 0], [1, 0, 0], [0, 0, 0], [0, 0, 0], [1, 0, 0], [1, 1, 0], [1, 1, 1]], bool)
    truth = np.concatenate([images * row[:, None, None] for row in present], axis=-1)
    result = engine.separate(truth.sum(axis=0), 16_000, talkers=3)
    np.testing.assert_allclose(result.talkers.sum(axis=0) + result.background, truth.sum(axis=0), atol=1e-6)
    for row, piece in zip(present, np.split(result.talkers, len(present), axis=-1), strict=True):
        if row.any():
            assert [score.estimate for score in score_arrays(images[row], piece)] == np.flatnonzero(row).tolist()
    alone = image_sdr(images, engine.separate(mix, 16_000, talkers=3).talkers).mean()
    assert image_sdr(images, result.talkers[..., -PIECE:]).mean() > alone - 1


@pytest.mark.parametrize(
    ("delay", "turns", "talkers", "expected"),
    [
        (0.96, [0] * 6 + [1] * 6, None, [-1, 0.98]),
        (0.96, [0, 1] * 6, None, [-1, 0.96, 1]),
        (0.96, [0, 1] * 6, 2, [-1, 0.98]),
        (0.96, [0] * 6 + [1] * 6, 3, [-1, 0.96, 1]),
        (0.5, [0] * 6 + [1] * 6, None, [-1, 0.5, 1]),
    ],
    ids=["moved", "neighbours", "told fewer", "told as many", "another seat"],
)
def test_someone_who_moves_is_one_talker_but_neighbours_are_two(install_method, mix, delay, turns, talkers, expected):
    def fit(samples, settings, guidance):
        places = guidance.markers or (Direction(-1), Direction(delay), Direction(1))
        turn = np.array(turns)[np.arange(samples.shape[1]) * len(turns) // samples.shape[1]]
        shares = np.float32([np.full(len(turn), 0.1), 0.9 * turn, 0.9 * (1 - turn)])[: len(places), None]
        follow = lambda samples, _: fit(samples, settings, guidance)  # noqa: E731
        yield Estimate("", 1, 0, len(places), lambda: shares * samples, places, follow=follow)

    install_method(fit)
    found = engine.separate(np.tile(mix, 5), 16_000, method="phase", talkers=talkers).found
    assert [place["delay_ms"] for place in found["directions"]] == expected


def test_blocks_that_disagree_are_joined_without_a_seam(install_method, mix):
    install_method(halves(itertools.cycle([0.2, 0.8])))
    samples = np.tile(mix, 5)
    first = engine.separate(samples, 16_000, method="phase").talkers[0, 0]
    clear = np.abs(samples[0]) > 0.3 * mix.std()
    share = first[clear] / samples[0, clear]
    assert np.ptp(share) == pytest.approx(0.6, abs=0.01)
    assert np.abs(np.diff(share) / np.diff(np.flatnonzero(clear))).max() < 1e-3


def test_the_finished_part_can_be_read_while_the_rest_runs(install_method, mix):
    install_method(halves(itertools.repeat(0.5)))
    recording, lengths, shares = Recording(Sound.of(np.tile(mix, 5), 16_000)), set(), []
    for step in separate_steps(recording, SeparationSettings(method="phase")):
        lengths |= {track.length for track in step.tracks}
        shares.append(step.progress)
    assert len(lengths) > 3 and max(lengths) == recording.sound.length
    assert shares == sorted(shares) and shares[-1] == 1


def test_memory_does_not_grow_with_length(install_method, monkeypatch, tmp_path, mix):
    install_method(halves(itertools.repeat(0.5)))
    monkeypatch.setattr(sound, "MEMORY_BYTES", 2**16)
    monkeypatch.setenv("TALKAPART_SCRATCH", str(tmp_path))

    def peak(repeats):
        recording = Recording(Sound.of(np.tile(mix, repeats), 16_000))
        tracemalloc.start()
        try:
            for _ in separate_steps(recording, SeparationSettings(method="phase")):
                pass
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(40) < 1.25 * peak(8)
