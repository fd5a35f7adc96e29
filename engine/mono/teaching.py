"""Frames of the recording in which one source is alone join its dictionary, and so mend other parts."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Doubles, Floats
from engine.mono.sources import Source

_MOST_FRAMES = 96  # for each source
_HINTED, _MASKED = 0.9, 0.85  # the share that a source must have, to count as alone
_SYLLABLE, _PHRASE = 15, 63  # frames


def taught_by_hints(sources: Sequence[Source], magnitudes: Floats, present: NDArray[np.bool_]) -> tuple[Source, ...]:
    """`present`, shape (talkers, bands, frames), is False where hints rule out one of the first sources."""
    taught, power = list(sources), np.square(magnitudes)
    energies = power.sum(axis=0)
    for talker, own in enumerate(present):
        alone = (power * (own & (present.sum(axis=0) == 1))).sum(axis=0) > _HINTED * energies
        taught[talker] = _with_frames(taught[talker], magnitudes[:, alone & (energies > 0.1 * energies.mean())])
    return tuple(taught)


def taught_by_masks(sources: Sequence[Source], magnitudes: Floats, parts: Floats, masks: Floats) -> tuple[Source, ...]:
    """Learn from a first separation. Of the frames that its masks give to a source, only the surer half is taken.

    The masks tell best when somebody is alone, and the dictionaries' `parts` over a whole phrase tell best who it is.
    """
    levels, taught = magnitudes.sum(axis=0), []
    masked, explained = _shares(masks * magnitudes, _SYLLABLE), _shares(parts, _PHRASE)
    for source, mask, share, sureness in zip(sources, masks, masked, explained, strict=True):
        frames = np.flatnonzero((share > _MASKED) & (levels > 0.4 * levels.mean()))
        frames = np.sort(frames[np.argsort(-sureness[frames])[: len(frames) // 2]])[::2]
        taught.append(_with_frames(source, magnitudes[:, frames] * (mask[:, frames] + np.float32(0.02))))
    return tuple(taught)


def _shares(parts: Floats, frames: int) -> Doubles:
    """Each source's share of the `frames` around each frame, shape (sources, frames)."""
    sums = np.array([np.convolve(own, np.ones(frames))[frames // 2 :][: len(own)] for own in parts.sum(axis=1)])
    return sums / (sums.sum(axis=0) + 1e-30)


def _with_frames(source: Source, frames: Floats) -> Source:
    return source.with_spectra(frames[:, :: max(-(-frames.shape[1] // _MOST_FRAMES), 1)])
