"""What numpy's Fourier transform needs to stand in for scipy's, which takes long to import."""

import itertools

import numpy as np

from engine.arrays import Floats, Spectrum


def windowed_rfft(frames: Floats, window: Floats, out: Spectrum | None = None) -> Spectrum:
    """The transform of `frames * window` along the last axis. Only when it normalises does numpy stay in float32."""
    scaled = frames * (window * window.shape[-1])
    return np.fft.rfft(scaled, norm="forward", out=out)  # type: ignore[return-value, arg-type]


def fast_length(least: int) -> int:
    """The first length from `least` up that has no prime factor above 5."""
    return next(length for length in itertools.count(least) if pow(30, 64, length) == 0)
