"""The pitch of an excitation or a frame, from the spacing of its harmonics."""

import functools

import numpy as np

from engine.arrays import Doubles, Floats
from engine.sourcefilter.model import SourceFilterModel
from engine.sourcefilter.ripple import ripples

LOWEST_HZ = 60
HIGHEST_HZ = 600

_BAND_HZ = 2500  # harmonics above it are blurred by the pitch's own movement
_VOICED = 0.14
_OWN_SHARE = 0.25
_MOST_CELLS = 100_000  # bins times frames that are looked at


def pitches(model: SourceFilterModel, rate: float) -> Doubles:
    """Each excitation's fundamental in hertz, or NaN if it is unvoiced. The bins run from 0 to `rate` / 2.

    An excitation may hold just one or two harmonics. So the frames in which it sounds have most of the say.
    """
    model = model.during(slice(None, None, -(-model.frames * model.bins // _MOST_CELLS)))
    powers = model.pair_powers().sum(axis=1, dtype=np.float64)
    weights = powers**1.5 / powers.sum(axis=0)
    company = weights / weights.sum(axis=1, keepdims=True) @ ripples(model.power().T, rate)
    return _best_combs(_OWN_SHARE * ripples(model.excitations, rate) + (1 - _OWN_SHARE) * company, rate)


def frame_pitches(power: Floats, rate: float) -> Doubles:
    """The same for each frame of (bins, frames). It may lie between the pitches of the excitations that sound."""
    return _best_combs(ripples(power.T, rate), rate)


def pitch_label(hertz: float) -> str:
    """What an excitation of this pitch is called."""
    return "unvoiced" if np.isnan(hertz) else f"{hertz:.0f} Hz"


def _best_combs(ripple: Floats | Doubles, rate: float) -> Doubles:
    candidates, combs = _combs(ripple.shape[1], rate)
    scores = (ripple[:, : len(combs)] - 1) @ combs
    return np.where(scores.max(axis=1) > _VOICED, candidates[scores.argmax(axis=1)], np.nan)


@functools.lru_cache(maxsize=8)
def _combs(bins: int, rate: float) -> tuple[Doubles, Doubles]:
    spacing = rate / 2 / (bins - 1)
    frequencies = np.arange(min(bins, int(_BAND_HZ / spacing)))[:, None] * spacing
    lowest = min(max(LOWEST_HZ, 2.2 * spacing), HIGHEST_HZ)
    candidates = np.geomspace(lowest, HIGHEST_HZ, 600)
    weights = (frequencies > candidates / 2) * np.exp(-frequencies / 1000)
    combs = np.cos(2 * np.pi * frequencies / candidates) * weights / weights.sum(axis=0)
    return candidates, combs
