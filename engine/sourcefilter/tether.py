"""Keep the filters looking like a voice.

A colour that all filters share can move to the excitations, and back, without changing the model's power. `listening`
hardly sees the quiet bands, so there the two drift apart by 60 dB unless something holds them.
"""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats
from engine.sourcefilter.model import SourceFilterModel

_WEIGHT = 1e-4


@dataclass(frozen=True, eq=False)
class Tether:
    """A slight cost on each filter's distance from its `envelopes`, whatever its scale: the cosh measure."""

    envelopes: Floats  # shape (filters, bins)

    def pulls(self, model: SourceFilterModel) -> tuple[Floats, float]:
        """Up and down, shape (2, filters, bins), as they add to those of the model's frames, and the cost per bin."""
        ratios = self.envelopes / model.envelopes()
        both = np.stack([ratios, 1 / ratios])
        means = both.mean(axis=2, keepdims=True)
        distances = np.sqrt(means[0] * means[1])
        weight = _WEIGHT * model.frames * (model.bins - 1) / model.bins / len(ratios)
        return both * (weight * distances / means), 2 * _WEIGHT * float(distances.mean() - 1)
