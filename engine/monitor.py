"""Watch sound as it comes in from microphones: its level, its spectrogram, and what is wrong with it."""

import numpy as np

from engine.arrays import Floats
from engine.audio.microphones import one_microphone
from engine.audio.stft import Stft

SECONDS = 6.0  # of spectrogram
TOP_HZ = 8000
FLOOR_DB = -120.0

_FULL_SCALE = 0.999
_SILENT = 10 ** (-85 / 20)  # about two steps of 16 bits
_FIRST_VERDICT_SECONDS = 0.4
_JUDGED_SECONDS = 1.5


class Monitor:
    """Holds the last few seconds."""

    def __init__(self, rate: int, channels: int) -> None:
        self.rate = rate
        self._stft = Stft.lasting(32, rate, overlap=2)
        frequencies = self._stft.frequencies(rate)
        bins = int(np.searchsorted(frequencies, TOP_HZ, side="right"))
        self.top_hz = float(frequencies[bins - 1])
        self.spectrogram = np.full((bins, round(SECONDS * rate / self._stft.hop)), FLOOR_DB, np.float32)  # dB
        self.peaks_db = np.full(channels, FLOOR_DB)  # of the last block
        self.clipped = np.zeros(channels, np.bool_)  # at any time; may be reset
        self._recent = self._undrawn = np.zeros((channels, 0), np.float32)

    def add(self, block: Floats) -> None:
        """Take in (channels, samples)."""
        if not block.size:
            return
        peaks = np.abs(block).max(axis=1)
        self.peaks_db = _decibels(peaks**2)
        self.clipped |= peaks >= _FULL_SCALE
        self._recent = np.concatenate([self._recent, block], axis=1)[:, -round(_JUDGED_SECONDS * self.rate) :]
        self._draw(np.concatenate([self._undrawn, block], axis=1))

    def warning(self) -> str:
        """What would spoil a recording made now, or nothing."""
        recent = self._recent
        if recent.shape[1] < _FIRST_VERDICT_SECONDS * self.rate:
            return ""
        if np.ptp(recent, axis=1).max() < 2 * _SILENT:
            return "The input is silent. Check that the microphone is on, and that Talkapart is allowed to use it."
        if len(recent) == 2 and (reason := one_microphone(recent, self.rate)):
            return (
                f"This is really one microphone: {reason}. "
                "Talkers can then be separated only with an example of their voices."
            )
        return ""

    def _draw(self, samples: Floats) -> None:
        size, hop = self._stft.size, self._stft.hop
        count = max((samples.shape[1] - size) // hop + 1, 0)
        self._undrawn = samples[:, count * hop :]
        if count:
            bins, width = self.spectrogram.shape
            whole_frames = self._stft.forward(samples)[:, :bins, 1 : count + 1]
            power = np.abs(whole_frames * (4 / size)).mean(axis=0) ** 2  # a full-scale tone is at 0 dB
            self.spectrogram = np.concatenate([self.spectrogram, _decibels(power)], axis=1)[:, -width:]


def _decibels(power: Floats) -> Floats:
    return 10 * np.log10(np.maximum(power, 10 ** (FLOOR_DB / 10)))
