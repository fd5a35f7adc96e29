"""Where the talkers are: the second paper's delay, and what the room and the microphones add to it."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.arrays import Doubles
from engine.room import hermitian
from engine.room.observation import Observation
from engine.separation.method import RATE, Direction

_WIDTH = 0.15  # of the smoothing, as a share of the frequency
_LEAST_WIDTH = 2  # bins


@dataclass(frozen=True, eq=False)
class Places:
    """One entry per talker."""

    delays: Doubles  # in samples
    tilts: Doubles  # the difference of the channels' powers over their sum
    signatures: Doubles  # (4, talkers, bins): covariances without the delay, smooth over frequency

    @classmethod
    def at(cls, delays: Doubles, tilts: Doubles) -> "Places":
        """Talkers without any echo."""
        direct = np.array([np.ones_like(tilts), tilts, np.sqrt(1 - np.minimum(tilts**2, 1)), np.zeros_like(tilts)])
        return cls(delays, tilts, direct[..., None])

    @classmethod
    def marked(cls, markers: Sequence[Direction]) -> "Places":
        delays, levels = np.array([(marker.delay_ms, marker.level_db) for marker in markers], np.float64).T
        return cls.at(delays * RATE / 1000, np.tanh(levels * np.log(10) / 20))

    @property
    def directions(self) -> tuple[Direction, ...]:
        levels = 20 / np.log(10) * np.arctanh(np.clip(self.tilts, -0.999, 0.999))
        return tuple(map(Direction, (self.delays * 1000 / RATE).tolist(), levels.tolist()))

    def __len__(self) -> int:
        return len(self.delays)

    def only(self, talkers: ArrayLike) -> "Places":
        chosen = np.asarray(talkers)
        return Places(self.delays[chosen], self.tilts[chosen], self.signatures[:, chosen])

    def covariances(self, bins: int) -> Doubles:
        """The recorded covariances on any grid of frequencies, shape (4, talkers, bins)."""
        known = self.signatures.shape[2]
        signatures = self.signatures
        if known != bins:
            position = np.linspace(0, known - 1, bins)
            below, above = np.floor(position).astype(int), np.ceil(position).astype(int)
            signatures = signatures[..., below] + (position - below) * (signatures[..., above] - signatures[..., below])
        return hermitian.turned(signatures, self._phasors(bins))

    def direct(self, shapes: Doubles, observation: Observation) -> Doubles:
        """What these whitened shapes of the talkers would be without any echo, at a mean power of one."""
        sharp = self._sharpened(observation.coloured(shapes))
        return hermitian.loaded(observation.whitened(sharp.covariances(shapes.shape[2])), 0)

    def fitted_to(self, covariances: Doubles) -> "Places":
        """The same delays, with the signatures of recorded covariances (4, talkers, bins)."""
        bins = covariances.shape[2]
        aligned = hermitian.turned(covariances / (covariances[0] + 1e-100), self._phasors(bins).conj())
        return Places(self.delays, self.tilts, aligned @ _smoothing(bins))

    def _sharpened(self, covariances: Doubles) -> "Places":
        """Delays and tilts by robust regression on recorded covariances: without echo, to a thousandth of a sample."""
        bins = covariances.shape[2]
        aligned = hermitian.turned(covariances, self._phasors(bins).conj())[..., bins // 50 : -bins // 8]
        omega = np.linspace(0, np.pi, bins)[bins // 50 : -bins // 8]
        length = np.sqrt(hermitian.dot(aligned[1:], aligned[1:])) + 1e-100
        phases, tilts, blur = np.arctan2(aligned[3], aligned[2]), aligned[1] / length, 1 - length / aligned[0]
        shift, tilt = np.zeros((len(self), 1)), self.tilts[:, None]
        for _ in range(6):
            weights = 1 / ((phases - shift * omega) ** 2 + (tilts - tilt) ** 2 + np.abs(blur) + 1e-5)
            shift = ((weights * phases) @ omega / (weights @ omega**2))[:, None]
            tilt = (np.vecdot(weights, tilts) / weights.sum(axis=1))[:, None]
        return Places.at(self.delays + shift[:, 0], tilt[:, 0])

    def _phasors(self, bins: int) -> NDArray[np.complex128]:
        return np.exp(1j * np.outer(self.delays, np.linspace(0, np.pi, bins)))


@functools.cache
def _smoothing(bins: int) -> Doubles:
    index = np.arange(bins)
    kernel = np.exp(-np.minimum(0.5 * ((index[:, None] - index) / np.maximum(_WIDTH * index, _LEAST_WIDTH)) ** 2, 50))
    return kernel / kernel.sum(axis=0)
