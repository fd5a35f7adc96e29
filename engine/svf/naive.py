"""The method `naive`: the second baseline of Table 1, with one loudness envelope per talker (eq. 8)."""

from collections.abc import Iterator

import numpy as np

from engine.arrays import Floats
from engine.separation.method import Estimate, Guidance
from engine.separation.settings import SeparationSettings
from engine.svf.em import Recipe, run

_QUIETEST = np.float32(0.25)  # the likelihood grows without bound as an envelope vanishes, and one talker takes all


def fit(samples: Floats, settings: SeparationSettings, guidance: Guidance) -> Iterator[Estimate]:
    """Separate two channels by each talker's delay and share of each frame."""
    return run(samples, guidance, Recipe(settings, "Clustering phases and envelopes", lambda *_: envelope_step))


def envelope_step(masks: Floats) -> tuple[Floats, float]:
    """Under eq. 8, |X| cancels from eq. 7, and the likeliest squared envelope is the frame's mean mask."""
    envelopes = np.maximum(masks.mean(axis=1, keepdims=True), _QUIETEST)
    return np.repeat(-1 / envelopes, masks.shape[1], axis=1), float(np.log(envelopes).sum()) * masks.shape[1]
