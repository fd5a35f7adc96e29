import numpy as np
import pytest

from engine.audio.sound import Sound
from engine.scoring import score_arrays, score_sounds


def test_scores_follow_their_definitions_under_the_best_assignment(rng):
    truth = rng.standard_normal((2, 2, 200_000))
    estimates = np.array([0.9 * truth[1] + 0.1 * truth[0], truth[0] + 0.01 * truth[1]])
    first, second = score_sounds([Sound.of(each, 8000) for each in truth], [Sound.of(each, 8000) for each in estimates])
    assert (first.estimate, second.estimate) == (1, 0)
    assert second.sdr == pytest.approx(10 * np.log10(np.sum(truth[1] ** 2) / np.sum((truth[1] - estimates[0]) ** 2)))
    assert (first.sir, second.sir) == pytest.approx((40, 20 * np.log10(9)), abs=0.05)
    assert score_arrays(truth, estimates)[0].sdr == pytest.approx(first.sdr, abs=1e-3)


def test_a_reference_without_an_estimate_scores_nothing(rng):
    truth = rng.standard_normal((2, 1000))
    missed, found = score_arrays(truth, truth[1:])
    assert (missed.estimate, missed.sdr, found.estimate) == (None, 0, 0)
    assert found.sdr == pytest.approx(120)
