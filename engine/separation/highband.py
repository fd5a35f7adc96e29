"""Share out the band that a fit at 16 kHz did not see.

The top of the fitted tracks says who is active when. From that, a few steps of a complex angular central Gaussian
mixture learn each track's spatial covariance at each higher frequency, and a multichannel Wiener filter divides the
sound. A 2 x 2 Hermitian matrix is held as four reals: both powers, then the cross term's two parts.
"""

import numpy as np

from engine.arrays import Doubles, Floats, Spectrum
from engine.audio.fourier import windowed_rfft
from engine.audio.stft import Stft
from engine.compute.threads import each
from engine.conditioning.survey import to_unit_peak
from engine.separation.method import RATE
from engine.steps import Work

_WINDOW_MS = 48
_ITERATIONS = 4
_BINS_AT_ONCE = 24  # so that the arrays stay in the cache
_EMPTY = 1e-9  # of the strongest bin's power
_MATTERS = 10 ** (-36 / 10)  # of the tracks' power
_STEADY = 0.2  # a bin's lower quartile over its mean: about 0.4 for noise, and a hundredth for speech
_ABOVE_STEADY = 6  # times that quartile, which noise seldom exceeds
_LOADING = np.array([1, 1, 0, 0], np.float32) * np.float32(2e-4)
_ADJUGATE = np.array([1, 1, -2, -2], np.float32)


class HighBand:
    """The top of `remainder` (channels, samples), which `fitted` (tracks, channels, samples at 16 kHz) could not carry.

    Where it holds a steady whistle or hiss, no track gets a share of that, and `whistles` is true.
    """

    def __init__(self, remainder: Floats, rate: int, fitted: Floats) -> None:
        stft, edge = Stft.lasting(_WINDOW_MS, rate, overlap=2), min(rate, RATE) / 2
        scaled, peaks = to_unit_peak(remainder)
        spectrum = stft.forward(scaled)
        power = np.vecdot(spectrum, spectrum).real.sum(axis=0)
        first = int(np.searchsorted(stft.frequencies(rate), 0.88 * edge))
        self._bins = range(first, int(np.flatnonzero(power >= _EMPTY * power.max())[-1]) + 1)
        self._stft, self._spectrum, self._peaks = stft, spectrum, peaks
        self._activity = _activity(fitted, edge, stft.times(spectrum.shape[-1], rate))
        energy = np.einsum("tcn,tcn->", fitted, fitted, dtype=np.float64) / np.mean(np.float64(peaks) ** 2)
        least = _MATTERS * energy / fitted.shape[-1] * stft.size * np.sum(stft.window**2) / 2
        self.whistles = _take_steady(spectrum[:, first : self._bins.stop], least)

    def add_to(self, tracks: Floats) -> Work[None]:
        """Add their shares to the first tracks, shape (tracks, channels, samples), at the remainder's rate."""
        spectrum = self._spectrum
        shares = np.zeros((len(tracks), *spectrum.shape), np.complex64)

        def divide(start: int) -> None:
            bins = slice(start, min(start + _BINS_AT_ONCE, self._bins.stop))
            if len(spectrum) == 1:
                shares[:, :, bins] = self._activity[: len(tracks), None, None] * spectrum[:, bins]
            else:
                _wiener(spectrum[:, bins], self._activity, shares[:, :, bins])

        starts = self._bins[::_BINS_AT_ONCE] if len(tracks) else range(0)
        for half, some in enumerate((starts[::2], starts[1::2]), 1):
            each(divide, some)
            yield 0.25 * half
        for done, (track, share) in enumerate(zip(tracks, shares, strict=True), 1):
            samples = self._stft.inverse(share, track.shape[1])
            samples *= self._peaks
            track += samples
            yield 0.5 + 0.5 * done / len(tracks)


def _take_steady(spectrum: Spectrum, least: float) -> bool:
    """Remove from (channels, bins, frames) what never pauses, if its power in a frame is more than `least`."""
    power = (spectrum.real**2 + spectrum.imag**2).sum(axis=0)
    if power.sum() < least * power.shape[1]:
        return False
    floor = np.sort(power, axis=1)[:, power.shape[1] // 4]
    steady = np.flatnonzero(floor > _STEADY * power.mean(axis=1))
    if floor[steady].sum() <= least:
        return False
    spectrum[:, steady] *= np.maximum(1 - _ABOVE_STEADY * floor[steady, None] / (power[steady] + 1e-30), 0)
    return True


def _activity(tracks: Floats, edge: float, times: Doubles) -> Floats:
    """Each track's share of the power just below `edge` hertz at these times, shape (tracks, times)."""
    stft = Stft.lasting(_WINDOW_MS, RATE, overlap=2)
    low, high = np.searchsorted(stft.frequencies(RATE), [0.8 * edge, edge])
    padded = np.pad(tracks, ((0, 0), (0, 0), (stft.hop, 3 * stft.size)))
    frames = np.lib.stride_tricks.sliding_window_view(padded, stft.size, axis=-1)
    starts = np.round(times * RATE).astype(int)
    window = stft.window / (np.abs(tracks).max() + np.float32(1e-30))

    def top_power(track: int) -> Floats:
        spectrum = windowed_rfft(frames[track][:, starts], window)[..., low:high]
        return np.vecdot(spectrum, spectrum).real.sum(axis=0)

    power = np.array(each(top_power, range(len(tracks))))
    power += 5e-3 * power.sum(axis=0) + 1e-20
    return power / power.sum(axis=0)


def _wiener(spectrum: Spectrum, activity: Floats, shares: Spectrum) -> None:
    """Fill the first tracks' `shares` (tracks, 2, bins, frames) from `spectrum` (2, bins, frames)."""
    left, right = spectrum
    cross = left * right.conj()
    outer = np.stack([np.abs(left) ** 2, np.abs(right) ** 2, cross.real, cross.imag], axis=1)
    outer[:, :2] += 1e-20
    outer /= outer[:, :1] + outer[:, 1:2]
    weights = activity**2
    for _ in range(_ITERATIONS):
        covariances = weights @ outer.transpose(0, 2, 1)
        covariances /= covariances[..., :1] + covariances[..., 1:2]
        covariances += _LOADING
        adjugates = covariances[..., [1, 0, 2, 3]] * _ADJUGATE
        determinants = np.vecdot(adjugates, covariances)[..., None] / 2
        closeness = 1 / (adjugates @ outer)
        posterior = closeness * closeness * (determinants * activity)
        posterior /= posterior.sum(axis=1, keepdims=True)
        weights = posterior * closeness
        activity = (activity + posterior.mean(axis=0)) / 2
    a, d, real, imaginary = (covariances.transpose(0, 2, 1) @ posterior).transpose(1, 0, 2)
    b, scale = real + 1j * imaginary, 1 / (a * d - real**2 - imaginary**2)
    first, second = (d * left - b * right) * scale, (a * right - b.conj() * left) * scale
    for track, (a, d, real, imaginary) in enumerate(covariances.transpose(1, 2, 0)[: len(shares), ..., None]):
        b = real + 1j * imaginary
        np.multiply(a * first + b * second, posterior[:, track], out=shares[track, 0])
        np.multiply(b.conj() * first + d * second, posterior[:, track], out=shares[track, 1])
