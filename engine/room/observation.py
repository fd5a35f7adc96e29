"""What the two microphones heard, in the form that every stage works on."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.arrays import Doubles, Floats, Spectrum
from engine.audio.stft import Stft
from engine.compute.elementary import f32
from engine.compute.jit import kernel
from engine.compute.threads import spread
from engine.room import hermitian
from engine.separation.method import RATE

POWER_FLOOR = 1e-9  # the mean power of a bin is one
_LOADING = 1e-4
_QUIET_SHARE = 0.08
_QUIET_HERTZ = 125


@dataclass(frozen=True, eq=False)
class Observation:
    """Each frequency is whitened, so that close microphones do not exhaust float32."""

    stft: Stft
    spectrum: Spectrum  # (2, bins, frames), as recorded
    colouring: Doubles  # (4, bins): the matrix that undoes the whitening
    products: Floats  # (4, bins, frames): x x^H of the whitened spectrum
    power: Floats  # (bins, frames): the channels' mean, as recorded

    @classmethod
    def of(cls, spectrum: Spectrum, stft: Stft) -> "Observation":
        """From the transform of samples whose mean power is one."""
        bins, frames = spectrum.shape[1:]
        (first, second), cross = np.vecdot(spectrum, spectrum).real, np.vecdot(spectrum[0], spectrum[1])
        mean = np.array([(first + second) / 2, (second - first) / 2, cross.real, cross.imag], np.float64)
        mean /= frames * _gain(stft)
        mean[0] = mean[0] * (1 + _LOADING) + 100 * POWER_FLOOR
        colouring = hermitian.root(mean)
        products, power = np.empty((4, bins, frames), np.float32), np.empty((bins, frames), np.float32)
        whitening = (_inverse(colouring) / np.sqrt(_gain(stft))).astype(np.float32)
        spread(_multiply, bins, spectrum.view(np.float32), whitening, f32(0.5 / _gain(stft)), products, power)
        return cls(stft, spectrum, colouring, products, power)

    @property
    def frequencies(self) -> Doubles:
        return self.stft.frequencies(RATE)

    @property
    def times(self) -> Doubles:
        return self.stft.times(self.power.shape[1], RATE)

    @cached_property
    def whitening(self) -> Doubles:
        return _inverse(self.colouring)

    @cached_property
    def mean(self) -> Doubles:
        """The recording's covariance, shape (4, bins). Its `dot` with a whitened matrix is the recorded power."""
        return np.concatenate(
            [[hermitian.dot(self.colouring, self.colouring)], 2 * self.colouring[0] * self.colouring[1:]]
        )

    def whitened(self, matrices: Doubles) -> Doubles:
        """Recorded covariances, shape (4, talkers, bins), as they are among `products`."""
        return hermitian.sandwich(self.whitening[:, None], matrices)

    def coloured(self, matrices: Doubles) -> Doubles:
        """The inverse of `whitened`."""
        return hermitian.sandwich(self.colouring[:, None], matrices)

    @cached_property
    def quiet(self) -> Doubles:
        """The whitened covariance of each frequency in the frames where its band is quietest, shape (4, bins)."""
        bins, frames = self.power.shape
        edges = np.arange(0, bins - 1, max(round(_QUIET_HERTZ * self.stft.size / RATE), 1))
        levels = np.add.reduceat(self.products[0], edges)
        margin = min(self.stft.overlap // 2, frames // 4)  # these frames hang over the ends
        levels[:, :margin] = levels[:, frames - margin :] = np.inf
        count = max(round(_QUIET_SHARE * frames), min(4, frames // 2))
        chosen = (levels <= np.partition(levels, count - 1)[:, count - 1, None]).astype(np.float32)
        chosen /= chosen.sum(axis=1, keepdims=True)
        return np.vecdot(self.products, np.repeat(chosen, np.diff(edges, append=bins), axis=0)).astype(np.float64)

    @cached_property
    def quiet_power(self) -> Floats:
        """The recorded power of `quiet`, shape (bins,)."""
        return hermitian.dot(self.quiet, self.mean).astype(np.float32)


def _gain(stft: Stft) -> float:
    """The power of a bin for white noise of power one."""
    return 3 * stft.size / 8


def _inverse(matrices: Doubles) -> Doubles:
    return hermitian.adjugate(matrices) / hermitian.determinant(matrices)


@kernel
def _multiply(
    low: int, high: int, spectrum: Floats, whitening: Floats, scale: np.float32, products: Floats, power: Floats
) -> None:
    for f in range(low, high):
        w0, w1, re, im = whitening[0, f], whitening[1, f], whitening[2, f], whitening[3, f]
        for t in range(power.shape[1]):
            a, b = spectrum[0, f, 2 * t], spectrum[0, f, 2 * t + 1]
            c, d = spectrum[1, f, 2 * t], spectrum[1, f, 2 * t + 1]
            power[f, t] = scale * (a * a + b * b + c * c + d * d) + f32(POWER_FLOOR)
            p, q = (w0 - w1) * a + re * c + im * d, (w0 - w1) * b + re * d - im * c
            r, s = (w0 + w1) * c + re * a - im * b, (w0 + w1) * d + re * b + im * a
            first, second = f32(0.5) * (p * p + q * q), f32(0.5) * (r * r + s * s)
            products[0, f, t] = first + second + f32(1e-8)
            products[1, f, t] = second - first
            products[2, f, t] = r * p + s * q
            products[3, f, t] = s * p - r * q
