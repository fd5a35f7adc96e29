"""The inverse-gamma prior on the gains: eq. 12."""

import math
from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats


@dataclass(frozen=True)
class SparsityPrior:
    """Each gain U costs (alpha + 1) log U + beta / U. With alpha = -1 and beta = 0 it is free."""

    alpha: float
    beta: float

    def cost(self, gains: Floats) -> Floats:
        """The cost of (pairs, frames) in each frame, counted from its least value where it has one."""
        shape = self.alpha + 1
        least = shape * (math.log(self.beta / shape) + 1) if shape and self.beta else 0
        return (shape * np.log(gains) + self.beta / gains).sum(axis=0) - least * len(gains)
