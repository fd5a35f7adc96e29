"""What the sources learn from the recording, from hints and from each other."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Doubles, Floats
from engine.mono.bands import BANDS, banded, unbanded
from engine.mono.dictionary import Dictionary
from engine.mono.explain import explained
from engine.mono.sources import Source

_MOST_FRAMES = 96  # for each source
_HINTED, _MASKED = 0.9, 0.85  # the share that a source must have, to count as alone
_SPEECH_LEFT = 0.5  # of a pair's norm: with less, it was a pause
_FAINT = 10**-2.2  # of the recording's power. Three talkers at once stay below it, and noise at 12 dB SNR reaches it
_SYLLABLE, _PHRASE = 15, 63  # frames


def without_noise(voice: Dictionary, noise: Dictionary) -> Dictionary:
    """A voice that was learned in the noise would claim it. This one has lost what the noise explains of each pair."""
    spectra = voice.spectra()
    parts = np.square(explained(banded(spectra), [Source.anybody(BANDS), Source.noise(noise, BANDS)]))
    masks = np.maximum(unbanded(parts[0] / parts.sum(axis=0)), np.float32(0.02))
    left = np.linalg.norm(spectra * masks, axis=0)
    kept = left >= _SPEECH_LEFT * left.max()
    return Dictionary((voice.excitations * masks.T)[kept], voice.ar_coefficients[kept], (voice.gains * left)[kept])


def steady_noise(magnitudes: Floats) -> Source | None:
    """The noise under a recording, from what each band hardly ever falls below. None if it is faint."""
    floor = np.quantile(magnitudes, 0.1, axis=1).astype(np.float32)
    return Source.steady(floor) if floor @ floor > _FAINT * np.square(magnitudes).sum(axis=0).mean() else None


def taught_by_hints(sources: Sequence[Source], magnitudes: Floats, present: NDArray[np.bool_]) -> tuple[Source, ...]:
    """Frames that hints give to one talker join that talker's dictionary, and so mend other parts of the recording.

    `present`, shape (talkers, bands, frames), is False where hints rule out one of the first sources.
    """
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
    masked, fitted = _shares(masks * magnitudes, _SYLLABLE), _shares(parts, _PHRASE)
    for source, mask, share, sureness in zip(sources, masks, masked, fitted, strict=True):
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
