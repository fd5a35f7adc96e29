"""The two stages on the long window that need no training: clustering each frequency, then the full-rank model."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats
from engine.room.clusters import Assignment, Mixture, shapes_of
from engine.room.constraints import Constraints
from engine.room.fullrank import FullRank, normalised
from engine.room.locate import Located
from engine.room.observation import POWER_FLOOR, Observation
from engine.room.powers import blended, refit, start_models
from engine.separation.settings import SeparationSettings
from engine.sourcefilter.model import SourceFilterModel

_BANDS = 32
_ALIGN_EVERY = 6
NOISE = 0.1  # of the quietest frames' power


def cluster(observation: Observation, located: Located, constraints: Constraints, count: int) -> Iterator[Assignment]:
    """`count` EM iterations from the talkers' places and their activity on the short window."""
    mixture = Mixture(observation, _BANDS, constraints.unlikely)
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


@dataclass(frozen=True, eq=False)
class Modelled:
    """A state of the full-rank model. Powers have the shape (talkers, bins, frames)."""

    model: FullRank
    heard: Floats  # the posterior powers
    voices: tuple[SourceFilterModel, ...]
    voiced: Floats  # the voices' powers
    cost: float

    @classmethod
    def starting(cls, observation: Observation, clustered: Assignment, settings: SeparationSettings) -> "Modelled":
        heard = clustered.posterior * observation.power + np.float32(POWER_FLOOR)
        shapes = normalised(shapes_of(clustered.moments), observation)
        model = FullRank(observation, shapes, heard, np.full_like(observation.power, NOISE))
        return cls(model, heard, start_models(heard, settings), heard, clustered.cost)

    def iterated(self, constraints: Constraints) -> "Modelled":
        """After an iteration of every talker's source-filter model, and then of the shapes."""
        voices, voiced = refit(self.voices, self.heard)
        model = replace(self.model, powers=constraints.on_powers(blended(self.heard, voiced)))
        shapes, heard, cost = model.sweep()
        shapes = normalised(constraints.on_shapes(shapes), model.observation)
        return Modelled(replace(model, shapes=shapes), heard, voices, voiced, cost)

    def relabelled(self, labels: NDArray[np.intp]) -> "Modelled":
        """With talker k given, at bin f, what talker `labels[k, f]` had."""
        bins = np.arange(labels.shape[1])
        model = replace(self.model, shapes=self.model.shapes[:, labels, bins], powers=self.model.powers[labels, bins])
        return replace(self, model=model, heard=self.heard[labels, bins], voiced=self.voiced[labels, bins])
