"""Whether two channels are really two microphones."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Doubles, Floats, Spectrum
from engine.audio.fourier import windowed_rfft
from engine.audio.stft import Stft

_LOW, _HIGH = 150, 4000  # hertz
_SAME = 1e-4  # the share of one channel's power that a scaled copy of the other leaves unexplained
_HISS = 10 ** (-27 / 10)  # the same share, where it is only the hiss of two inputs wired to one microphone
_MATCHED = 10 ** (-2 / 10)  # the ratio of two such inputs' powers
_CROSSTALK = 10 ** (-25 / 10)  # the share of a faint channel that a filtered copy of the other leaves unexplained
_SILENT = 1e-9  # of the other channel's power
_FAINT = 10 ** (-25 / 10)
_LIVELY = 3  # a microphone's loud frames have at least this many times the power of its quiet ones


@dataclass(frozen=True)
class SpeechBand:
    """The part of a sound by which to compare its channels, clear of rumble and of most hiss."""

    spectrum: Spectrum  # (channels, bins, frames), each channel on a scale of its own
    first_bin: int
    loudness: Doubles  # (channels, frames): power on the scale of the sound

    @classmethod
    def of(cls, samples: Floats, rate: int) -> "SpeechBand":
        """Measure (channels, samples)."""
        stft = Stft.lasting(32, rate)
        first, last = np.searchsorted(stft.frequencies(rate), [_LOW, _HIGH])
        if samples.shape[1] < stft.size:
            samples = np.pad(samples, ((0, 0), (0, stft.size)))
        frames = samples[:, : samples.shape[1] // stft.size * stft.size].reshape(len(samples), -1, stft.size)
        peaks = np.abs(samples).max(axis=1).astype(np.float64)[:, None] + 1e-30
        spectrum = windowed_rfft(frames, (stft.window / peaks).astype(np.float32)[:, None])[..., first:last]
        return cls(spectrum.transpose(0, 2, 1), int(first), np.vecdot(spectrum, spectrum).real * peaks**2)

    @property
    def powers(self) -> Doubles:
        return self.loudness.mean(axis=1)

    def fault(self) -> str | None:
        """Why the channels amount to one microphone, as a clause, or None if they are two."""
        if len(self.spectrum) == 1:
            return "it has one channel"
        weak = int(self.powers.argmin())
        side, ratio = ("first", "second")[weak], self.powers[weak] / max(self.powers.max(), 1e-300)
        if ratio < _SILENT:
            return f"its {side} channel is silent"
        faint, other = self.spectrum[weak], self.spectrum[1 - weak]
        if ratio < _FAINT and _is_lively(self.loudness[1 - weak]):
            crosstalk = np.vecdot(other, faint) / (np.vecdot(other, other).real + 1e-20)
            own = _frame_powers(faint - other * crosstalk[:, None])
            if not _is_lively(own) or own.sum() < _CROSSTALK * _frame_powers(faint).sum():
                return f"its {side} channel holds only faint noise or a trace of the other"
        own = _frame_powers(faint - other * (np.vdot(other, faint).real / np.vdot(other, other).real))
        share = own.sum() / _frame_powers(faint).sum()
        if share < _SAME or (share < _HISS and ratio > _MATCHED and not _is_lively(own)):
            return "its two channels carry the same signal"
        return None

    def is_lively(self) -> bool:
        """Whether anything rises above a steady noise."""
        return any(map(_is_lively, self.loudness))


def _frame_powers(spectrum: Spectrum) -> Floats:
    return np.vecdot(spectrum.T, spectrum.T).real


def _is_lively(powers: Floats | Doubles) -> bool:
    rising = np.sort(powers)
    return bool(rising[int(0.98 * len(rising))] > _LIVELY * rising[len(rising) // 4])


def one_microphone(samples: Floats, rate: int) -> str | None:
    """Why (channels, samples) amount to one microphone, such as "its second channel is silent", or else None."""
    return SpeechBand.of(samples, rate).fault()
