"""What the refining network is told about one side of a split, against the other."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Spectrum
from engine.mono.bands import BANDS, banded, summed
from engine.mono.dictionary import STFT
from engine.mono.factorization import FLOOR
from engine.mono.sources import Source

FEATURES = 13
_QUIET = np.float32(3e-3)  # against magnitudes of mean power one


def band_magnitudes(spectrum: Spectrum, bands: int) -> Floats:
    """(channels, bins, frames) as (bands, frames), at a mean power of one.

    The channels' powers are averaged: adding their samples instead could cancel a talker.
    """
    power = np.square(np.abs(spectrum)).mean(axis=0)
    return banded(np.sqrt(power / (power.mean() + np.float32(1e-30))) + FLOOR)[:bands]


@dataclass(frozen=True)
class Mixture:
    """The sound that is to be split."""

    spectrum: Spectrum  # shape (channels, bins, frames)
    magnitudes: Floats  # shape (bands, frames)
    floor: Floats  # each band's lower quartile, shape (bands, 1)

    @classmethod
    def of(cls, spectrum: Spectrum, magnitudes: Floats) -> "Mixture":
        quartile = magnitudes.shape[1] // 4
        return cls(spectrum, magnitudes, np.partition(magnitudes, quartile)[:, quartile, None])

    def during(self, frames: slice) -> "Mixture":
        return Mixture(self.spectrum[..., frames], self.magnitudes[:, frames], self.floor)


@dataclass(frozen=True)
class Side:
    """One or more sources, taken together."""

    magnitudes: Floats  # what their dictionaries explain, shape (bands, frames)
    profile: Floats  # their examples' mean magnitudes at the level found, shape (bands, 1)
    knowledge: float
    is_noise: bool

    @classmethod
    def of(cls, sources: Sequence[Source], parts: Floats) -> "Side":
        """`parts` are the sources' magnitudes, shape (sources, bands, frames)."""
        profile = np.stack([source.profile for source in sources], axis=1) @ parts.sum(axis=1).mean(axis=1)
        knowledge = min(source.knowledge for source in sources)
        return cls(parts.sum(axis=0), profile[:, None], knowledge, all(source.is_noise for source in sources))

    def during(self, frames: slice) -> "Side":
        return Side(self.magnitudes[:, frames], self.profile, self.knowledge, self.is_noise)


def features(mixture: Mixture, own: Side, other: Side) -> Floats:
    """Shape (frames, `BANDS`, `FEATURES`), with zeros in the bands that are not in use."""
    bands, frames = mixture.magnitudes.shape
    heard = np.log(mixture.magnitudes + _QUIET)
    compared = (own.magnitudes, other.magnitudes, own.profile, other.profile, mixture.floor)
    across, along = (values[:bands] for values in _coherences(mixture.spectrum))
    maps = [
        (heard + 2) / 2,
        *((np.log(values + _QUIET) - heard) / 2 for values in compared),
        *(across.real, across.imag, along.real, along.imag),
        *np.array([own.knowledge, other.knowledge, other.is_noise], np.float32),
    ]
    stacked = np.zeros((FEATURES, BANDS, frames), np.float32)
    for row, values in zip(stacked, maps, strict=True):
        row[:bands] = values
    return np.ascontiguousarray(stacked.T)


def _coherences(spectrum: Spectrum) -> tuple[Spectrum, Spectrum]:
    """How each band agrees with the neighbouring bins, and with the neighbouring frames. Both are (bands, frames).

    The first angle says when in the frame its sound lies, and the second where in the bin: a knock has one time for all
    its bins, and a harmonic one frequency. Both are zero in the middle.
    """
    power = np.square(np.abs(spectrum)).sum(axis=0)

    def agreement(axis: int, turn: Spectrum | int) -> Spectrum:
        values, powers = np.moveaxis(spectrum, axis, 0), np.moveaxis(power, axis, 0)
        ends = ((1, 1), (0, 0))
        products = np.pad((values[1:] * values[:-1].conj()).sum(axis=1), ends)
        scales = np.pad(powers[1:] + powers[:-1], ends)
        above, below = (np.moveaxis(pairs[1:] + pairs[:-1], 0, axis) for pairs in (products, scales))
        return np.asarray(summed(above * turn) / (summed(below) / 2 + np.float32(1e-10)), np.complex64)

    advance = np.exp(-2j * np.pi * np.arange(STFT.bins) / STFT.overlap).astype(np.complex64)
    return agreement(-2, -1), agreement(-1, advance[:, None])
