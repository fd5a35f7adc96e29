"""What Talkapart knows about one voice, or one noise."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from engine.mono.dictionary import Dictionary
    from engine.svf.prior import SpectralPrior

SUFFIX = ".voice"


@dataclass(frozen=True, eq=False)
class Voice:
    """A voice or a noise, learned from examples. It holds typical spectra, and none of the sound itself."""

    name: str
    seconds: float  # how much sound it was learned from
    bandwidth: float  # hertz: the examples held nothing above it, so there the models say nothing
    prior: SpectralPrior  # for `svf`
    dictionary: Dictionary  # for `mono`
