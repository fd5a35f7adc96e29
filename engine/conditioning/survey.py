"""A quick look at a sound's spectrum, for deciding what is wrong with it."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from engine.arrays import Floats, Spectrum
from engine.audio.fourier import windowed_rfft
from engine.audio.stft import Stft


def whole_frames(samples: Floats, stft: Stft) -> Floats:
    """A view of the frames that lie wholly inside (channels, samples), shape (channels, frames, size)."""
    if samples.shape[1] < stft.size:
        samples = np.pad(samples, ((0, 0), (0, stft.size - samples.shape[1])))
    return sliding_window_view(samples, stft.size, axis=1)[:, :: stft.hop]


def survey(samples: Floats, stft: Stft) -> Spectrum:
    """The spectra of those frames, shape (channels, bins, frames). Unlike `stft.forward` it sees no cut at the ends."""
    return windowed_rfft(whole_frames(samples, stft), stft.window).transpose(0, 2, 1)


def to_unit_peak(samples: Floats) -> tuple[Floats, Floats]:
    """Each channel scaled so that its squares stay within float32, and the scales that undo it."""
    peaks = np.maximum(np.maximum(samples.max(axis=1), -samples.min(axis=1)), np.float32(1e-30))[:, None]
    return samples / peaks, peaks
