"""Steady sound that belongs to nobody: an offset, hum and rumble."""

from typing import NamedTuple

import numpy as np

from engine.arrays import Floats
from engine.conditioning import tones
from engine.conditioning.rumble import has_rumble, rumble_of
from engine.conditioning.survey import survey, to_unit_peak

_OFFSET_MATTERS = 10 ** (-36 / 10)  # of a channel's power


class Stray(NamedTuple):
    """What was found, as a sound and in the user's words."""

    samples: Floats
    kinds: tuple[str, ...]


def find_stray(samples: Floats, offset_only: bool = False) -> Stray | None:
    """The stray sound in (channels, samples) at the methods' rate, or None if there is too little to matter."""
    rest, peaks = to_unit_peak(samples)
    kinds = []
    offsets = rest.mean(axis=1, keepdims=True)
    if (offsets[:, 0] ** 2 * rest.shape[1] > _OFFSET_MATTERS * np.vecdot(rest, rest)).any():
        rest -= offsets
        kinds.append("a constant offset")
    if not offset_only:
        spectrum = survey(rest, tones.STFT)
        if len(frequencies := tones.tone_frequencies(spectrum)):
            rest -= tones.tones_at(frequencies, rest)
            rest -= rest.mean(axis=1, keepdims=True)
            spectrum = survey(rest, tones.STFT)
            kinds.append("hum")
        if has_rumble(spectrum):
            rest -= rumble_of(rest)
            kinds.append("rumble")
    return Stray(samples - rest * peaks, tuple(kinds)) if kinds else None
