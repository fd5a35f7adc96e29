"""The short-time Fourier transform, with an exact inverse at any length."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from engine.arrays import Doubles, Floats, Spectrum
from engine.audio.fourier import fast_length, windowed_rfft
from engine.compute.threads import each


@dataclass(frozen=True)
class Stft:
    """A periodic Hann window of `size` samples, moved by `size / overlap`. Frame n is centred on sample n * hop."""

    size: int
    overlap: int = 4

    @classmethod
    def lasting(cls, milliseconds: float, rate: int, overlap: int = 4) -> "Stft":
        """The transform of about this duration whose size is fast and divides into whole hops."""
        unit = 2 * overlap
        return cls(unit * fast_length(max(round(milliseconds * rate / 1000 / unit), 1)), overlap)

    @property
    def hop(self) -> int:
        return self.size // self.overlap

    @property
    def bins(self) -> int:
        return self.size // 2 + 1

    @property
    def window(self) -> Floats:
        return (np.sin(np.pi * np.arange(self.size) / self.size) ** 2).astype(np.float32)

    def frames(self, length: int) -> int:
        """How many frames cover `length` samples."""
        return -(-length // self.hop) + 1

    def frequencies(self, rate: int) -> Doubles:
        """Each bin's frequency in hertz."""
        return np.arange(self.bins, dtype=np.float64) * (rate / self.size)

    def times(self, frames: int, rate: int) -> Doubles:
        """Each frame's centre in seconds."""
        return np.arange(frames, dtype=np.float64) * (self.hop / rate)

    def forward(self, samples: Floats) -> Spectrum:
        """Transform (..., samples) into (..., bins, frames)."""
        length, window = samples.shape[-1], self.window
        frames = self.frames(length)
        spectrum = np.empty((*samples.shape[:-1], self.bins, frames), np.complex64)

        def transform(row: tuple[int, ...]) -> None:
            padded = np.zeros((frames - 1) * self.hop + self.size, np.float32)
            padded[self.size // 2 : self.size // 2 + length] = samples[row]
            windowed_rfft(sliding_window_view(padded, self.size)[:: self.hop], window, out=spectrum[row].T)

        each(transform, np.ndindex(samples.shape[:-1]))
        return spectrum

    def inverse(self, spectrum: Spectrum, length: int) -> Floats:
        """Transform (..., bins, frames) into (..., length), by least-squares overlap-add."""
        frames, window = spectrum.shape[-1], self.window
        kept = slice(self.size // 2, self.size // 2 + length)
        weight = self._overlap_add(np.broadcast_to(window**2, (frames, self.size)))[kept]
        samples = np.empty((*spectrum.shape[:-2], length), np.float32)

        def transform(row: tuple[int, ...]) -> None:
            pieces = np.empty((frames, self.size), np.float32)  # left to itself, numpy would put frames innermost
            np.fft.irfft(spectrum[row].T, self.size, out=pieces)  # type: ignore[arg-type]
            pieces *= window
            np.divide(self._overlap_add(pieces)[kept], weight, out=samples[row])

        each(transform, np.ndindex(spectrum.shape[:-2]))
        return samples

    def _overlap_add(self, pieces: Floats) -> Floats:
        frames = len(pieces)
        total = np.zeros((frames + self.overlap - 1, self.hop), np.float32)
        for part in range(self.overlap):
            total[part : part + frames] += pieces[:, part * self.hop : (part + 1) * self.hop]
        return total.ravel()
