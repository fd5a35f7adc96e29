"""The pitch of an excitation, from the spacing of its harmonics."""

import functools

import numpy as np

from engine.arrays import Doubles, Floats

LOWEST_HZ = 60
HIGHEST_HZ = 600

_BAND_HZ = 2500  # harmonics above it are blurred by the pitch's own movement
_VOICED = 0.3


def pitches(excitations: Floats, rate: float) -> Doubles:
    """Each excitation's fundamental in hertz, or NaN if it is unvoiced. Its bins run from 0 to `rate` / 2."""
    candidates, combs, smoother = _tables(excitations.shape[1], rate)
    magnitudes = np.sqrt(excitations[:, : len(smoother)])
    ripple = magnitudes / (magnitudes @ smoother) - 1
    scores = ripple @ combs
    best = scores.argmax(axis=1)
    return np.where(scores.max(axis=1) > _VOICED, candidates[best], np.nan)


def pitch_label(hertz: float) -> str:
    """What an excitation of this pitch is called."""
    return "unvoiced" if np.isnan(hertz) else f"{hertz:.0f} Hz"


@functools.lru_cache(maxsize=8)
def _tables(bins: int, rate: float) -> tuple[Doubles, Doubles, Doubles]:
    spacing = rate / 2 / (bins - 1)
    frequencies = np.arange(min(bins, int(_BAND_HZ / spacing)))[:, None] * spacing
    lowest = min(max(LOWEST_HZ, 2.2 * spacing), HIGHEST_HZ)
    candidates = np.geomspace(lowest, HIGHEST_HZ, 600)
    weights = (frequencies > candidates / 2) * np.exp(-frequencies / 1000)
    combs = np.cos(2 * np.pi * frequencies / candidates) * weights / weights.sum(axis=0)
    smoother = np.exp(-0.5 * ((frequencies - frequencies.T) / 200) ** 2)
    return candidates, combs, smoother / smoother.sum(axis=0)
