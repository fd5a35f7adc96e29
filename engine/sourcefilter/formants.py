"""Resonances: of an all-pole filter, and of each frame of a model."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Doubles, Floats
from engine.sourcefilter.allpole import autocorrelator, levinson

# Lower poles follow the voice's fundamental or its tilt, and wider ones shape the spectrum without making a peak.
_LOWEST_HZ = 240
_WIDEST_HZ = 700

# A frame is taken to have five formants below _BAND_HZ, once its fall of 6 dB an octave has been undone.
_BAND_HZ = 5250
_FRAME_LOWEST_HZ = 180
_FRAME_WIDEST_HZ = 2000


@dataclass(frozen=True)
class Formant:
    """One resonance, in hertz."""

    frequency: float
    bandwidth: float


def formants(coefficients: Doubles, rate: float) -> list[tuple[Formant, ...]]:
    """The resonances of each filter, shape (filters, order), lowest first."""
    frequencies, bandwidths = _poles(coefficients, rate)
    return [
        tuple(
            Formant(*pole) for pole in sorted(zip(*row, strict=True)) if pole[0] >= _LOWEST_HZ and pole[1] <= _WIDEST_HZ
        )
        for row in zip(frequencies.tolist(), bandwidths.tolist(), strict=True)
    ]


def frame_formants(power: Floats, rate: float) -> Doubles:
    """F1 and F2 of each frame of (bins, frames), shape (2, frames), or NaN. The bins run from 0 to `rate` / 2.

    Several filters sound in a frame, and none has all its formants. So these come from linear prediction on the sum.
    """
    hertz = np.linspace(0, rate / 2, len(power))
    hertz = hertz[hertz <= _BAND_HZ]
    order = 2 * round(5 * hertz[-1] / _BAND_HZ)
    lags = (power[: len(hertz)].T * (hertz**2 + 50**2)) @ autocorrelator(order, len(hertz))
    frequencies, bandwidths = _poles(levinson(lags, 1e-6), 2 * hertz[-1])
    found = np.where((frequencies >= _FRAME_LOWEST_HZ) & (bandwidths <= _FRAME_WIDEST_HZ), frequencies, np.nan)
    return np.sort(found, axis=1)[:, :2].T


def _poles(coefficients: Doubles, rate: float) -> tuple[Doubles, Doubles]:
    """Frequencies and bandwidths, shape (filters, order). A real pole, or one below the axis, has the frequency 0."""
    filters, order = coefficients.shape
    companions = np.tile(np.eye(order, k=-1), (filters, 1, 1))
    companions[:, :1] = coefficients[:, None]
    poles = np.linalg.eigvals(companions)
    frequencies = np.where(poles.imag > 0, np.angle(poles), 0) * rate / (2 * np.pi)
    return frequencies, -np.log(np.abs(poles) + 1e-300) * rate / np.pi
