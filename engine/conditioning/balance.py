"""Bring any level, any pair of channel gains and either polarity to the same form."""

from dataclasses import dataclass, replace

import numpy as np
import scipy.fft

from engine.arrays import Floats
from engine.audio.microphones import SpeechBand
from engine.separation.method import Direction


@dataclass(frozen=True)
class Balance:
    """A gain for each channel, shape (channels, 1), that gives a method the sound that it expects."""

    gains: Floats

    @classmethod
    def of_level(cls, samples: Floats, gains: Floats | float = 1.0) -> "Balance":
        """Keep the ratio of these gains, and bring (channels, samples) to a mean power of one."""
        powers = np.einsum("cn,cn->c", samples, samples, dtype=np.float64)[:, None] / samples.shape[1]
        return cls((gains * np.ones_like(powers) / np.sqrt(np.mean(powers * gains**2))).astype(np.float32))

    @classmethod
    def of_pair(cls, samples: Floats, band: SpeechBand) -> "Balance":
        """Also make the speech equally loud in both channels, and of the same polarity."""
        polarity = np.array([1, -1 if _is_inverted(band) else 1])
        return cls.of_level(samples, (polarity / np.sqrt(band.powers))[:, None])

    def applied(self, samples: Floats) -> Floats:
        return samples * self.gains

    def undone(self, samples: Floats) -> Floats:
        return samples * (1 / self.gains)

    def applied_to(self, directions: tuple[Direction, ...]) -> tuple[Direction, ...]:
        """Directions in the recording, as the method sees them."""
        return tuple(replace(each, level_db=each.level_db + self._tilt_db) for each in directions)

    def undone_for(self, directions: tuple[Direction, ...]) -> tuple[Direction, ...]:
        """The method's directions, as they are in the recording."""
        return tuple(replace(each, level_db=each.level_db - self._tilt_db) for each in directions)

    @property
    def _tilt_db(self) -> float:
        return float(20 * np.log10(abs(self.gains[-1, 0] / self.gains[0, 0])))


def _is_inverted(band: SpeechBand) -> bool:
    """Each talker is a peak in the channels' whitened cross-correlation. With one wire swapped, they point down."""
    cross = band.spectrum[0] * band.spectrum[1].conj()
    size = np.abs(cross)
    whitened = (cross * (1 / (size + 0.1 * size.mean(axis=1, keepdims=True) + 1e-20))).mean(axis=1)
    correlation = scipy.fft.irfft(np.pad(whitened, (band.first_bin, 0)), 8 * len(whitened))
    return bool(np.sum(correlation**3) < 0)
