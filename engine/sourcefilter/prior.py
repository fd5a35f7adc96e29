"""The inverse-gamma prior on the gains: eq. 12."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats


@dataclass(frozen=True)
class SparsityPrior:
    """Each gain U costs (alpha + 1) log U + beta / U. With alpha = -1 and beta = 0 it is free."""

    alpha: float
    beta: float

    def cost(self, gains: Floats) -> Floats:
        """The cost of (pairs, frames) in each frame."""
        return ((self.alpha + 1) * np.log(gains) + self.beta / gains).sum(axis=0)
