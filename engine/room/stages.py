"""The two stages on the long window that need no training: clustering each frequency, then the full-rank model."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Doubles, Floats
from engine.room import hermitian
from engine.room.clusters import RULED_OUT, Assignment, Mixture, shapes_of
from engine.room.fullrank import FullRank, normalised
from engine.room.locate import Located
from engine.room.observation import POWER_FLOOR, Observation
from engine.room.powers import blended, refit, start_models
from engine.separation.settings import SeparationSettings
from engine.sourcefilter.model import SourceFilterModel

_BANDS = 32
_ALIGN_EVERY = 6
NOISE = 0.1  # of the quietest frames' power


@dataclass(frozen=True, eq=False)
class Constraints:
    """What holds through all iterations: the user's hints, and the shapes that the rest of a long recording gave."""

    absent: NDArray[np.bool_] | None = None  # (talkers, bins, frames)
    anchors: Doubles | None = None  # (4, talkers, bins), whitened
    hold: Doubles | None = None  # (talkers, 1): how far each iteration returns to them

    def on_powers(self, powers: Floats) -> Floats:
        """The powers of the lowest bins, lowered in place where the hints say so."""
        if self.absent is not None:
            powers[self.absent[:, : powers.shape[1]]] *= RULED_OUT
        return powers

    def on_shapes(self, shapes: Doubles) -> Doubles:
        """The whitened shapes of the lowest bins, up to a factor."""
        if self.anchors is None or self.hold is None:
            return shapes
        anchors = hermitian.loaded(self.anchors[..., : shapes.shape[2]], 0)
        return (1 - self.hold) * hermitian.loaded(shapes, 0) + self.hold * anchors


@dataclass(frozen=True, eq=False)
class Modelled:
    """The state after an iteration of the full-rank model."""

    model: FullRank
    voices: tuple[SourceFilterModel, ...]
    voiced: Floats  # the voices' powers, (talkers, bins, frames)
    cost: float


def cluster(observation: Observation, located: Located, constraints: Constraints, count: int) -> Iterator[Assignment]:
    """`count` EM iterations from the talkers' places and their activity on the short window."""
    mixture = Mixture(observation, _BANDS, constraints.absent)
    moments = constraints.anchors
    if moments is None:
        moments = observation.whitened(located.places.covariances(len(observation.power)))
    weights = located.weights_for(mixture)
    for iteration in range(1, count + 1):
        assignment = mixture.assign(shapes_of(moments), weights)
        aligning = iteration % _ALIGN_EVERY == 0 and iteration < count and constraints.anchors is None
        moments = constraints.on_shapes(mixture.aligned(assignment) if aligning else assignment.moments)
        weights = mixture.weights(assignment.shares)
        yield replace(assignment, moments=moments)


def model(
    observation: Observation, clustered: Assignment, settings: SeparationSettings, constraints: Constraints, count: int
) -> Iterator[Modelled]:
    """`count` iterations, each of every talker's source-filter model and then of the shapes."""
    heard = clustered.posterior * observation.power + np.float32(POWER_FLOOR)
    shapes = normalised(shapes_of(clustered.moments), observation)
    voices, noise = start_models(heard, settings), np.full_like(observation.power, NOISE)
    for _ in range(count):
        voices, voiced = refit(voices, heard)
        powers = constraints.on_powers(blended(heard, voiced))
        shapes, heard, cost = FullRank(observation, shapes, powers, noise).sweep()
        shapes = normalised(constraints.on_shapes(shapes), observation)
        yield Modelled(FullRank(observation, shapes, powers, noise), voices, voiced, cost)
