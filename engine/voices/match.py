"""Recognise learned voices among separated tracks."""

import itertools
from collections.abc import Sequence

import numpy as np

from engine.arrays import Floats
from engine.mono.bands import banded, bands_below
from engine.mono.dictionary import magnitudes_of
from engine.mono.explain import explained
from engine.mono.sources import Source
from engine.voices.bandwidth import bandwidth_of
from engine.voices.voice import Voice

_FRAMES = 96  # of each track, spread over its energy
_ITERATIONS = 12


def match_voices(tracks: Floats, voices: Sequence[Voice]) -> list[int]:
    """The track that holds each voice, among tracks (talkers, channels, samples at 16 kHz). No two share one.

    The voices' dictionaries and the one for anybody compete to explain each track, and each scores the share it wins.
    """
    frames = np.hstack([_telling_frames(track) for track in tracks])
    bands = bands_below(min([bandwidth_of(np.square(frames)), *(voice.bandwidth for voice in voices)]))
    sources = [*(Source.talker(voice.dictionary, voice.seconds, bands) for voice in voices), Source.anybody(bands)]
    parts = explained(banded(frames)[:bands], sources, _ITERATIONS).sum(axis=1)
    scores = np.log((parts / parts.sum(axis=0)).reshape(len(sources), len(tracks), -1).mean(axis=2))
    orders = np.array(list(itertools.permutations(range(len(tracks)), len(voices))))
    return orders[scores[range(len(voices)), orders].sum(axis=1).argmax()].tolist()


def _telling_frames(track: Floats) -> Floats:
    powers = np.square(track).mean(axis=1)
    magnitudes = magnitudes_of(track[powers.argmax()] / np.sqrt(powers.max() + np.float32(1e-20)))
    running = np.cumsum(np.linalg.norm(magnitudes, axis=0) ** 1.5, dtype=np.float64)
    return magnitudes[:, np.searchsorted(running, (np.arange(_FRAMES) + 0.5) / _FRAMES * running[-1])]
