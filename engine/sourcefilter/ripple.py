"""Split spectra into their broad colour and the ripple of their harmonics."""

import numpy as np

from engine.arrays import Floats

_WIDTH_HZ = 190  # the standard deviation of the bell that smooths them


def colours(spectra: Floats, rate: float) -> Floats:
    """Each of (spectra, bins) without its harmonics. The bins run from 0 to `rate` / 2."""
    lags = np.fft.irfft(spectra.astype(np.float64))
    seconds = np.fft.fftfreq(lags.shape[1], 1 / lags.shape[1]) / rate
    smooth = np.fft.rfft(lags * np.exp(-2 * (np.pi * _WIDTH_HZ * seconds) ** 2)).real
    return np.maximum(smooth, 1e-12 * smooth.max(axis=1, keepdims=True)).astype(np.float32)


def ripples(powers: Floats, rate: float) -> Floats:
    """The magnitudes of each of (spectra, bins) over their colour: about one on average."""
    magnitudes = np.sqrt(powers + np.float32(1e-20))
    return magnitudes / colours(magnitudes, rate)
