"""Spectra at chosen places in a sound of any length."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from engine.arrays import Spectrum
from engine.audio.sound import Sound


def spectra_at(sound: Sound, centres: NDArray[np.int64], size: int) -> Spectrum:
    """Hann-windowed spectra around rising samples, shape (channels, centres, bins). A full-scale sine peaks at 1."""
    starts = centres - size // 2
    if starts[-1] - starts[0] < 4 * size * len(starts):
        stretch = sound.read(int(starts[0]), int(starts[-1]) + size)
        frames = sliding_window_view(stretch, size, axis=1)[:, starts - starts[0]]
    else:
        frames = np.stack([sound.read_interleaved(start, start + size).T for start in starts.tolist()], axis=1)
    window = np.hanning(size + 1)[:-1].astype(np.float32)
    # With this norm numpy stays in single precision, which is twice as fast.
    return np.fft.rfft(frames * (4 * window), norm="forward").astype(np.complex64, copy=False)


def fast_size(milliseconds: float, rate: int) -> int:
    """The nearest number of samples that is 4, 5, 6 or 7 times a power of two."""
    wanted = max(milliseconds * rate / 1000, 16)
    unit = 2 ** (int(np.log2(wanted)) - 2)
    return unit * round(wanted / unit)
