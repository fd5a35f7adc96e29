"""What the refining network is shown of a model's lowest bins. Every number is within a few units of zero."""

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Doubles, Floats
from engine.compute.threads import together
from engine.room import hermitian
from engine.room.fullrank import FullRank
from engine.room.network import PATCH
from engine.room.observation import POWER_FLOOR, Observation

PLANES = 8
STEADY = 4 * PATCH + 6


class Evidence:
    """`features` has the shape (PLANES * PATCH, talkers, patches, frames), and `shown` renews what a pass changes."""

    def __init__(self, observation: Observation, direct: Doubles, modelled: Floats, blur: float) -> None:
        """For the bins of `modelled`, the source-filter models' powers. `direct` are whitened shapes without echo."""
        talkers, bins, frames = modelled.shape
        self._products, self._power = observation.products[:, :bins], observation.power[:bins]
        self._direct = hermitian.loaded(direct, 1e-4)
        self.features = np.empty((PLANES * PATCH, talkers, bins // PATCH, frames), np.float32)
        self._planes = [as_bins(plane) for plane in self.features.reshape(PLANES, PATCH, *self.features.shape[1:])]
        self._importance = np.sqrt(self._power.reshape(-1, PATCH, frames).sum(axis=1)) + np.float32(1e-3)

        together(
            lambda: self._show(4, self._posterior(hermitian.loaded(direct, 0.15))[0]),
            lambda: self._show(5, self._relative(modelled)),
            lambda: self._show(6, 0.25 * np.log(self._power + np.float32(1e-6)) + 0.5),
            lambda: self._show(7, self._relative(observation.quiet_power[:bins, None] + np.float32(POWER_FLOOR))),
        )
        hertz = observation.frequencies[PATCH // 2 : bins : PATCH]
        scene = (np.log2(observation.stft.size / 2048), 2 / talkers - 1, np.log(blur + 0.01) / 2 + 1, 1)
        self._scene = np.array(np.broadcast_arrays(np.log2(hertz / 500) / 2, np.exp(-hertz / 100), *scene))

    def shown(self, model: FullRank, heard: Floats) -> tuple[Floats, Floats, Floats]:
        """For the bins of `model`: the features, those that are the same in all frames, and the importance."""
        shapes = hermitian.loaded(model.shapes, 0.002)
        talkers, bins = shapes.shape[1:]

        def show_directions() -> None:
            posterior, distance = self._posterior(shapes)
            self._show(2, posterior)
            self._show(3, 0.5 * np.log(distance) + 0.5)

        together(
            show_directions,
            lambda: self._show(0, self._relative(heard)),
            lambda: self._show(1, self._relative(model.powers)),
        )

        flipped, patches = hermitian.adjugate(shapes), bins // PATCH
        apart = hermitian.dot(flipped[:, None], shapes[:, :, None]) + 2 * np.eye(talkers)[..., None]
        astray = hermitian.dot(flipped, self._direct[..., :bins])
        typical = np.broadcast_to(np.exp(np.log(astray).mean(axis=0)), astray.shape)
        measures = 0.4 * np.log([hermitian.determinant(shapes), astray, typical, apart.min(axis=0)]) + 0.5
        patched = measures.reshape(4, talkers, -1, PATCH).transpose(0, 3, 1, 2).reshape(4 * PATCH, talkers, -1)
        scene = np.repeat(self._scene[:, None, :patches], talkers, axis=1)
        steady = np.concatenate([patched, scene], dtype=np.float32)
        return self.features[:, :, :patches], steady, self._importance[:patches]

    def _show(self, plane: int, values: NDArray[np.floating]) -> None:
        patches, frames = values.shape[-2] // PATCH, values.shape[-1]
        self._planes[plane][:, :patches] = values.reshape(-1, patches, PATCH, frames)

    def _relative(self, powers: Floats) -> Floats:
        return 0.4 * np.log(np.clip(powers / self._power[: powers.shape[-2]], 1e-4, 100)) + 0.8

    def _posterior(self, shapes: Doubles) -> tuple[Floats, Floats]:
        """Each talker's claim on each bin by direction alone, from -1 to 2, and the bin's distance from the talker."""
        flipped = hermitian.adjugate(shapes).astype(np.float32).transpose(2, 1, 0)
        products = self._products[:, : len(flipped)]
        distance = (flipped @ products.transpose(1, 0, 2)).transpose(1, 0, 2) / products[0]
        density = hermitian.determinant(shapes).astype(np.float32)[..., None] / (distance * distance)
        return density * (3 / density.sum(axis=0)) - 1, distance


def as_bins(patched: Floats) -> Floats:
    """A view of (PATCH, talkers, patches, frames) in the order of a spectrogram: (talkers, patches, PATCH, frames)."""
    return patched.transpose(1, 2, 0, 3)
