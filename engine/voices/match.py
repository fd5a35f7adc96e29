"""Recognise learned voices among separated tracks."""

import itertools
from collections.abc import Sequence

import numpy as np

from engine.arrays import Floats
from engine.svf.prior import general_prior, log_spectra_of
from engine.voices.voice import Voice


def match_voices(tracks: Floats, voices: Sequence[Voice]) -> list[int]:
    """The track that holds each voice, among tracks (talkers, channels, samples at 16 kHz). No two share one."""
    scores = np.array([_likeness(track, voices) for track in tracks])
    orders = np.array(list(itertools.permutations(range(len(tracks)), len(voices))))
    return orders[scores[orders, range(len(voices))].sum(axis=1).argmax()].tolist()


def _likeness(track: Floats, voices: Sequence[Voice]) -> list[float]:
    powers = np.square(track).mean(axis=1)
    spectra = log_spectra_of(track[powers.argmax()] / np.sqrt(powers.max() + np.float32(1e-20)))
    anybody = general_prior().posterior(spectra)[1]
    return [float(np.mean(voice.prior.posterior(spectra)[1] - anybody)) for voice in voices]
