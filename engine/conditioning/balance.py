"""Bring any level, any pair of channel gains, either polarity and tracks that are out of step to the same form."""

from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Floats, Spectrum
from engine.audio.microphones import SpeechBand
from engine.audio.stft import Stft
from engine.conditioning.survey import survey, to_unit_peak
from engine.separation.method import RATE, Direction

_LONG = Stft(8192, overlap=1)
_LATEST = RATE // 8  # samples by which one channel may be out of step
_ACOUSTIC = RATE * 4 // 1000  # the delay between microphones 1.4 m apart
_CLEAR = 10  # how far the peak of a talker stands above the correlation's RMS
_RIVAL = 0.7  # of a far peak: with a peak this high at an acoustic delay, the far one is an echo or a noise


@dataclass(frozen=True)
class Balance:
    """What gives a method the sound that it expects."""

    gains: Floats  # (channels, 1)
    lag: int = 0  # samples by which the second channel is held back, or if negative the first

    @classmethod
    def of_level(cls, samples: Floats, gains: Floats | float = 1.0) -> "Balance":
        """Keep the ratio of these gains, and bring (channels, samples) to a mean power of one."""
        powers = np.einsum("cn,cn->c", samples, samples, dtype=np.float64)[:, None] / samples.shape[1]
        return cls((gains * np.ones_like(powers) / np.sqrt(np.mean(powers * gains**2))).astype(np.float32))

    @classmethod
    def of_pair(cls, samples: Floats, band: SpeechBand) -> "Balance":
        """Also make the speech equally loud in both channels, in step, and of the same polarity."""
        lag = _lag(samples)
        in_step = SpeechBand.of(_shifted(samples, lag), RATE) if lag else band
        polarity = np.array([1, -1 if _is_inverted(in_step) else 1])
        return replace(cls.of_level(samples, (polarity / np.sqrt(band.powers))[:, None]), lag=lag)

    def applied(self, samples: Floats) -> Floats:
        """(channels, samples) as the method gets them: longer by the lag."""
        return _shifted(samples * self.gains, self.lag)

    def undone(self, tracks: Floats) -> Floats:
        """The method's (tracks, channels, samples) as they are in the recording."""
        if self.lag:
            length, starts = tracks.shape[-1] - abs(self.lag), (max(-self.lag, 0), max(self.lag, 0))
            tracks = np.stack([tracks[:, side, start : start + length] for side, start in enumerate(starts)], axis=1)
        return tracks * np.reciprocal(self.gains)

    def applied_to(self, directions: tuple[Direction, ...]) -> tuple[Direction, ...]:
        """Directions in the recording, as the method sees them."""
        return self._turned(directions, 1)

    def undone_for(self, directions: tuple[Direction, ...]) -> tuple[Direction, ...]:
        """The method's directions, as they are in the recording."""
        return self._turned(directions, -1)

    def _turned(self, directions: tuple[Direction, ...], sign: int) -> tuple[Direction, ...]:
        tilt_db, lag_ms = float(20 * np.log10(abs(self.gains[-1, 0] / self.gains[0, 0]))), 1000 * self.lag / RATE
        return tuple(
            replace(each, delay_ms=each.delay_ms - sign * lag_ms, level_db=each.level_db + sign * tilt_db)
            for each in directions
        )


def _shifted(samples: Floats, lag: int) -> Floats:
    if not lag:
        return samples
    first, second = max(-lag, 0), max(lag, 0)
    return np.stack([np.pad(samples[0], (first, second)), np.pad(samples[1], (second, first))])


def _lag(samples: Floats) -> int:
    """The middle of the talkers' delays, where it is more than the way between two microphones explains."""
    spectrum = survey(to_unit_peak(samples)[0], _LONG)
    correlation = np.abs(np.roll(np.fft.irfft(_whitened(spectrum)), _LATEST)[: 2 * _LATEST + 1])
    lags, peak = np.arange(-_LATEST, _LATEST + 1), correlation.argmax()
    in_step = correlation[np.abs(lags) <= _ACOUSTIC].max()
    if in_step > _RIVAL * correlation[peak] or correlation[peak] < _CLEAR * np.sqrt(np.mean(correlation**2)):
        return 0
    talkers = lags[(correlation > 0.4 * correlation[peak]) & (np.abs(lags - lags[peak]) < 4 * _ACOUSTIC)]
    return int(talkers[0] + talkers[-1]) // 2


def _is_inverted(band: SpeechBand) -> bool:
    """Each talker is a peak in the channels' whitened cross-correlation. With one wire swapped, they point down."""
    whitened = _whitened(band.spectrum)
    correlation = np.fft.irfft(np.pad(whitened, (band.first_bin, 0)), 8 * len(whitened))
    return bool(np.sum(correlation**3) < 0)


def _whitened(spectrum: Spectrum) -> Spectrum:
    """The mean cross-spectrum of (2, bins, frames), in which each frame that is not faint counts alike."""
    cross = spectrum[0] * spectrum[1].conj()
    size = np.abs(cross)
    return (cross * (1 / (size + 0.1 * size.mean(axis=1, keepdims=True) + 1e-20))).mean(axis=1)
