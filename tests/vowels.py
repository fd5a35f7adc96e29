"""Sound whose excitations and filters are known."""

import itertools

import numpy as np
from scipy.signal import lfilter

from engine.audio.sound import Recording, Sound
from engine.sourcefilter.decompose import decompose_steps
from engine.sourcefilter.settings import DecompositionSettings
from engine.steps import finish, fitted

RATE = 16_000
PITCHES = (160, 200, None)
VOWELS = ((350, 2200, 3000, 3800, 4700), (500, 900, 2500, 3500, 4500), (750, 1400, 2600, 3600, 4600))
NOTES = list(itertools.product(PITCHES, VOWELS))
NOTE_SECONDS = 0.25


def resonator(formants, bandwidth=150):
    """The all-pole filter with these formants, in the sign of eq. 6."""
    poles = np.exp((-np.pi * bandwidth + 2j * np.pi * np.array(formants)) / RATE)
    return -np.poly(np.concatenate([poles, poles.conj()])).real[1:]


def sung():
    """Each of the vowels at each pitch, and whispered."""
    rng, length, notes = np.random.default_rng(0), round(NOTE_SECONDS * RATE), []
    for pitch, vowel in NOTES:
        source = np.arange(length) % (RATE // pitch) == 0 if pitch else rng.normal(size=length)
        source = lfilter([1], [1, -0.9], source - source.mean())  # a voice falls with frequency
        note = lfilter([1], [1, *-resonator(vowel)], source)
        notes.append(0.1 * note / note.std() * np.hanning(length) ** 0.2)
    return np.concatenate(notes).astype(np.float32)


def recording(samples, rate=RATE):
    return Recording(Sound.of(samples, rate))


def decomposed(samples, rate=RATE, span=None, **settings):
    return finish(fitted(decompose_steps(recording(samples, rate), DecompositionSettings(**settings), span)))
