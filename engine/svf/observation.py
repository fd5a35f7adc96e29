"""The two features of each time-frequency bin: the phase difference and the first microphone's power."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Spectrum
from engine.audio.stft import Stft
from engine.separation.method import RATE

WINDOW_MS = 32.0
EMPTY = 1e-7  # a bin with less power, against a mean of one, holds nothing but rounding errors


@dataclass(frozen=True)
class Observation:
    """Two channels, transformed. All arrays but the spectrum have shape (bins, frames)."""

    stft: Stft
    length: int
    spectrum: Spectrum
    phases: Floats  # A
    power: Floats  # |X|^2
    heard: Floats  # 1 where both channels hold sound, and 0 where the phase means nothing

    @classmethod
    def of(cls, samples: Floats, window_ms: float | None) -> "Observation":
        stft = Stft.lasting(window_ms or WINDOW_MS, RATE)
        spectrum = stft.forward(samples)
        power = power_density(spectrum, stft)
        cross = spectrum[1] * spectrum[0].conj()
        heard = (power.min(axis=0) > EMPTY).astype(np.float32)
        heard[[0, -1]] = 0
        return cls(stft, samples.shape[1], spectrum, np.angle(cross), power[0], heard)

    @property
    def frequencies(self) -> Floats:
        """Each bin's angular frequency, in radians per sample."""
        return np.linspace(0, np.pi, self.stft.bins, dtype=np.float32)


@dataclass(frozen=True)
class Masking:
    """Eq. 19 on both channels. Calling it gives the tracks, shape (talkers, channels, samples)."""

    observation: Observation
    masks: Floats  # shape (talkers, bins, frames)

    def __call__(self) -> Floats:
        observation = self.observation
        return observation.stft.inverse(self.masks[:, None] * observation.spectrum, observation.length)


def power_density(spectrum: Spectrum, stft: Stft) -> Floats:
    """Squared magnitudes, on a scale where white noise of power one gives one with any window."""
    return np.square(np.abs(spectrum)) / np.square(stft.window).sum()
