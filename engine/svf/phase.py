"""The method `phase`: the first baseline of Table 1, which clusters phase differences alone."""

from collections.abc import Iterator

from engine.arrays import Floats
from engine.separation.method import Estimate, Guidance
from engine.separation.settings import SeparationSettings
from engine.svf.em import Recipe, run


def fit(samples: Floats, settings: SeparationSettings, guidance: Guidance) -> Iterator[Estimate]:
    """Separate two channels by each talker's delay."""
    return run(samples, guidance, Recipe(settings, "Clustering phase differences"))
