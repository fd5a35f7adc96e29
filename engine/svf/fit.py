"""The method `svf`: phase differences and a log-spectral prior, as Araki and Nakatani propose."""

from collections.abc import Iterator

from engine.arrays import Floats
from engine.separation.method import Estimate, Guidance
from engine.separation.settings import SeparationSettings
from engine.svf.em import Recipe, run
from engine.svf.spectral import SpectralModel


def fit(samples: Floats, settings: SeparationSettings, guidance: Guidance) -> Iterator[Estimate]:
    """Separate two channels by each talker's delay and spectra. The first talkers are the given voices."""
    recipe = Recipe(
        settings,
        "Factorizing sparse vectors",
        lambda observation, masks: SpectralModel(observation, masks, guidance.voices).step,
    )
    return run(samples, guidance, recipe, guidance.voices)
