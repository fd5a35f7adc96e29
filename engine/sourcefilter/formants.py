"""The resonances of an all-pole filter."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Doubles

# Lower poles follow the voice's fundamental or its tilt, and wider ones shape the spectrum without making a peak.
_LOWEST_HZ = 180
_WIDEST_HZ = 700


@dataclass(frozen=True)
class Formant:
    """One resonance, in hertz."""

    frequency: float
    bandwidth: float


def formants(coefficients: Doubles, rate: float) -> tuple[Formant, ...]:
    """The resonances of one filter, shape (order,), lowest first."""
    poles = np.roots(np.concatenate([[1], -coefficients]))
    poles = poles[poles.imag > 0]
    found = zip(np.angle(poles) * rate / (2 * np.pi), -np.log(np.abs(poles)) * rate / np.pi, strict=True)
    return tuple(
        Formant(float(frequency), float(bandwidth))
        for frequency, bandwidth in sorted(found)
        if frequency >= _LOWEST_HZ and bandwidth <= _WIDEST_HZ
    )
