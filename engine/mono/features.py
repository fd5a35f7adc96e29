"""What a refining network is told about one side of a split, against the other."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats
from engine.mono.bands import BANDS
from engine.mono.sources import Source

FEATURES = 7
_QUIET = np.float32(3e-3)  # against magnitudes of mean power one


@dataclass(frozen=True)
class Side:
    """One or more sources, taken together."""

    magnitudes: Floats  # what their dictionaries explain, shape (bands, frames)
    profile: Floats  # their examples' mean magnitudes at the level found, shape (bands, 1)
    knowledge: float

    @classmethod
    def of(cls, sources: Sequence[Source], parts: Floats) -> "Side":
        """`parts` are the sources' magnitudes, shape (sources, bands, frames)."""
        profile = np.stack([source.profile for source in sources], axis=1) @ parts.sum(axis=1).mean(axis=1)
        return cls(parts.sum(axis=0), profile[:, None], min(source.knowledge for source in sources))

    def during(self, frames: slice) -> "Side":
        return Side(self.magnitudes[:, frames], self.profile, self.knowledge)


def features(magnitudes: Floats, own: Side, other: Side) -> Floats:
    """Shape (frames, `BANDS`, `FEATURES`), with zeros in the bands that are not in use."""
    heard, mine, theirs, my_profile, their_profile = (
        np.log(values + _QUIET) for values in (magnitudes, own.magnitudes, other.magnitudes, own.profile, other.profile)
    )
    maps = [
        (heard + 2) / 2,
        (mine - heard) / 2,
        (theirs - heard) / 2,
        (my_profile - heard) / 2,
        (their_profile - heard) / 2,
        np.float32(own.knowledge),
        np.float32(other.knowledge),
    ]
    stacked = np.zeros((magnitudes.shape[1], BANDS, FEATURES), np.float32)
    for index, values in enumerate(maps):
        stacked[:, : len(magnitudes), index] = values.T
    return stacked
