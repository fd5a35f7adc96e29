"""How close separated tracks come to the truth.

Image SDR is a reference's energy over that of its difference from the estimate, over all channels, with nothing
rescaled or filtered. For SIR the estimate is fitted by least squares, channel by channel, as a weighted sum of all the
references: it is the energy of the talker's own part over that of the others' parts.
"""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Doubles
from engine.audio.sound import Sound
from engine.errors import InputError

MAX_TRACKS = 8
_RANGE = 1e-12  # figures stay within 120 dB of zero


@dataclass(frozen=True)
class Score:
    """How well one reference was recovered."""

    estimate: int | None  # which estimate stands for it, from 0; None if there were too few
    sdr: float  # dB
    sir: float  # dB


def score_sounds(references: Sequence[Sound], estimates: Sequence[Sound], start: int = 0) -> tuple[Score, ...]:
    """One score per reference, under the assignment with the best mean SDR. Memory does not grow with length.

    The estimates begin at sample `start` of the references, and are scored over their own length.
    """
    sounds = [*references, *estimates]
    if not references or not estimates or max(len(references), len(estimates)) > MAX_TRACKS:
        raise InputError(f"Scoring needs 1 to {MAX_TRACKS} references, and 1 to {MAX_TRACKS} estimates.")
    if len({(sound.rate, sound.channels) for sound in sounds}) > 1:
        raise InputError("References and estimates must have the same sample rate and number of channels.")
    length = max(sound.length for sound in estimates)
    offsets = [start] * len(references) + [0] * len(estimates)
    products = np.zeros((sounds[0].channels, len(sounds), len(sounds)))
    for first in range(0, length, 2**17):
        last = min(first + 2**17, length)
        reads = [sound.read(first + offset, last + offset) for sound, offset in zip(sounds, offsets, strict=True)]
        block = np.stack(reads, axis=1, dtype=np.float64)
        products += block @ block.transpose(0, 2, 1)
    return _scores(products, len(references))


def score_arrays(references: ArrayLike, estimates: ArrayLike) -> tuple[Score, ...]:
    """`score_sounds` for arrays of shape (tracks, channels, samples) or (tracks, samples)."""
    truth = np.asarray(references)
    tracks = np.concatenate([truth, np.asarray(estimates)], dtype=np.float64)
    block = tracks.reshape(len(tracks), -1, tracks.shape[-1]).transpose(1, 0, 2)
    return _scores(block @ block.transpose(0, 2, 1), len(truth))


def image_sdr(references: ArrayLike, estimates: ArrayLike) -> Doubles:
    """Each reference's image SDR in dB under the best assignment. One that is left without an estimate gets 0."""
    return np.array([score.sdr for score in score_arrays(references, estimates)])


def _scores(products: Doubles, references: int) -> tuple[Score, ...]:
    """Scores from the inner products of references, then estimates, shape (channels, tracks, tracks)."""
    total = products.sum(axis=0)
    wanted, found = total.diagonal()[:references, None], total.diagonal()[references:]
    sdr = _decibels(wanted, wanted - 2 * total[:references, references:] + found)
    sdr = np.pad(sdr, ((0, 0), (0, max(references - len(found), 0))))
    rows = range(references)
    orders = np.array(list(itertools.permutations(range(sdr.shape[1]), references)))
    best = orders[sdr[rows, orders].sum(axis=1).argmax()]
    return tuple(
        Score(int(column), float(sdr[row, column]), _sir(products, references, row, column))
        if column < len(found)
        else Score(None, 0.0, 0.0)
        for row, column in enumerate(best)
    )


def _sir(products: Doubles, references: int, talker: int, estimate: int) -> float:
    among = products[:, :references, :references]
    weights = (np.linalg.pinv(among, hermitian=True) @ products[:, :references, references + estimate, None])[..., 0]
    own = weights[:, talker] ** 2 @ among[:, talker, talker]
    weights[:, talker] = 0
    return float(_decibels(own, np.einsum("ci,cij,cj->", weights, among, weights)))


def _decibels(wanted: Doubles, unwanted: Doubles) -> Doubles:
    floor = _RANGE * np.maximum(wanted, unwanted) + np.finfo(np.float64).tiny
    return 10 * np.log10(np.maximum(wanted, floor) / np.maximum(unwanted, floor))
