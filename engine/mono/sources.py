"""The dictionaries with which a recording is explained: one for each track."""

from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Floats
from engine.mono.bands import band_frequencies, banded
from engine.mono.dictionary import Dictionary, general_dictionary
from engine.mono.factorization import unit_norm

_SPEECH_SPARSITY, _NOISE_SPARSITY = 3.0, 2.0
_PITCH_STEP = 1.04
_PAIRS_WITH_PITCHES = 768  # a small dictionary is tried at more pitches than a large one
_MOST_PITCH_STEPS = 3
_BUMP_HERTZ, _BUMP_OCTAVES = np.array([0, 30, 60, 400, 1200]), np.array([0.6, 0.6, 0.6, 1, 1])


@dataclass(frozen=True, eq=False)
class Source:
    """One track's dictionary, over the bands in use."""

    spectra: Floats  # shape (bands, pairs), at unit norm
    profile: Floats  # the examples' mean magnitudes, shape (bands,), with a sum of one
    sparsity: float
    knowledge: float  # -1 for anybody, 0 for a voice from a few seconds, up to 1 for one from half a minute
    is_noise: bool = False

    @classmethod
    def talker(cls, dictionary: Dictionary, seconds: float, bands: int) -> "Source":
        """A learned voice, which may also say each vowel a little higher or lower than in its examples."""
        steps = min(max((_PAIRS_WITH_PITCHES // len(dictionary.gains) - 1) // 2, 1), _MOST_PITCH_STEPS)
        knowledge = float(np.clip(np.log(seconds / 5) / np.log(6), 0, 1))
        return cls._of(dictionary, steps, bands, _SPEECH_SPARSITY, knowledge)

    @classmethod
    def anybody(cls, bands: int) -> "Source":
        return cls._of(general_dictionary(), 0, bands, _SPEECH_SPARSITY, -1)

    @classmethod
    def noise(cls, dictionary: Dictionary, bands: int) -> "Source":
        """A learned noise, which may also thump or knock in ways that its example did not."""
        return cls._of(dictionary, 0, bands, _NOISE_SPARSITY, 0)._as_noise()

    @classmethod
    def steady(cls, floor: Floats) -> "Source":
        """A noise of which only the typical magnitudes are known, shape (bands,)."""
        return cls(unit_norm(floor[:, None]), floor / floor.sum(), _NOISE_SPARSITY, 0)._as_noise()

    def _as_noise(self) -> "Source":
        octaves = np.log2((band_frequencies()[: len(self.profile), None] + 60) / (_BUMP_HERTZ + 60))
        bumps = np.exp(-0.5 * (octaves / _BUMP_OCTAVES) ** 2) + 1e-4
        return replace(self, is_noise=True).with_spectra(bumps.astype(np.float32))

    def with_spectra(self, magnitudes: Floats) -> "Source":
        """This source, which now also knows some frames (bands, frames)."""
        return replace(self, spectra=np.hstack([self.spectra, unit_norm(magnitudes)]))

    @classmethod
    def _of(cls, dictionary: Dictionary, pitch_steps: int, bands: int, sparsity: float, knowledge: float) -> "Source":
        pitches = _PITCH_STEP ** np.arange(-pitch_steps, pitch_steps + 1)
        spectra = [banded(dictionary.spectra(pitch))[:bands] for pitch in pitches]
        profile = spectra[pitch_steps] @ dictionary.gains
        return cls(unit_norm(np.hstack(spectra)), profile / profile.sum(), sparsity, knowledge)
