"""Mend the low frequencies at which talkers have swapped labels, so that a loud harmonic is on the wrong track.

There, close microphones hardly tell talkers apart. A small network scores each cluster as each talker, by how its
loudness moves with theirs at other frequencies, by direction, and by the hints. `training/room_labels.py` trains it.
"""

import functools
import itertools
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Doubles, Floats
from engine.compute.threads import together
from engine.room import hermitian
from engine.room.clusters import best_labels
from engine.room.network import parameters
from engine.room.observation import Observation

HIGHEST = 1000  # hertz; the bins up to twice this are evidence
REACHES = (1, 3, 8, 2)  # of each block, in bins
_POOL = 4  # bins
_HARMONICS = (1 / 2, 2 / 3, 4 / 3, 3 / 2, 2, 3, 4)
_DISTANCES = (0, 12, 35, 80, 160, 400, 2000)  # hertz


def mended_labels(
    observation: Observation, shapes: Doubles, direct: Doubles, heard: Floats, absent: NDArray[np.bool_] | None
) -> NDArray[np.intp]:
    """Which cluster each talker should have at each frequency, shape (talkers, bins)."""
    labels = np.repeat(np.arange(len(heard))[:, None], heard.shape[1], axis=1)
    fits = scores(parameters("labels"), measured(observation, shapes, direct, heard, absent))
    labels[:, : fits.shape[2]] = best_labels(fits.transpose(0, 2, 1))
    return labels


def measured(
    observation: Observation, shapes: Doubles, direct: Doubles, heard: Floats, absent: NDArray[np.bool_] | None
) -> Floats:
    """Shape (clusters, talkers, lowest bins, measures). `direct` are the talkers' shapes without echo."""
    spacing, talkers = float(observation.frequencies[1]), len(heard)
    bins = int(HIGHEST / spacing) // _POOL * _POOL
    heard, around = heard[:, : 2 * bins], _surroundings(bins, spacing)
    pooled = heard.reshape(talkers, -1, _POOL, heard.shape[2]).sum(axis=2)
    views = (functools.partial(_movements, view, heard[:, :bins], pooled, around) for view in _VIEWS)
    *movements, directions = together(*views, lambda: _directions(observation, shapes, direct, bins))
    energies, pooled_energies = heard[:, :bins].mean(axis=2), pooled.mean(axis=2)
    measures = [
        *itertools.chain(*movements),
        *(0.4 * np.log(pooled_energies / pooled_energies.mean() + 1e-4) @ around).T[:, None],
        *(0.4 * np.log(energies / total + 1e-4)[:, None] for total in (energies.mean(axis=0), energies.mean())),
        *directions,
        2 * np.eye(talkers)[..., None],
        *(np.log2((np.arange(bins) + 4) * spacing / 300), np.log2(spacing / 4), talkers - 3),
        *(_objections(heard, absent, bins) if absent is not None else (0, 0, 0)),
    ]
    return np.stack(np.broadcast_arrays(*measures), axis=-1, dtype=np.float32)


def scores(weights: dict[str, Any], measures: Any) -> Any:
    """The network, for arrays of numpy or of PyTorch: how well each cluster fits each talker at each frequency."""
    state = measures @ weights["enter"][:-1] + weights["enter"][-1]
    each, index = np.arange(len(state)), np.arange(state.shape[2])
    for block, reach in enumerate(REACHES):
        own, below, above, opposite, clusters, talkers, kept, back = weights[f"block.{block}"]
        hidden = state @ own + (state @ opposite).swapaxes(0, 1) + (state[each, each] @ kept)[:, None]
        hidden = hidden + state.mean(0) @ clusters + (state.mean(1) @ talkers)[:, None]
        hidden = hidden + state[:, :, (index - reach).clip(0)] @ below
        state = state + (hidden + state[:, :, (index + reach).clip(0, index[-1])] @ above).clip(0) @ back
    return (state @ weights["leave"])[..., 0]


def _shares(powers: Floats) -> Floats:
    total = powers.sum(axis=0)
    return (powers - total / len(powers)) / (total + 0.2 * total.mean(axis=1, keepdims=True))


def _quick_changes(powers: Floats) -> Floats:
    roots = np.sqrt(np.sqrt(powers))
    return 2 * roots - np.roll(roots, 2, axis=2) - np.roll(roots, -2, axis=2)


_VIEWS: tuple[Callable[[Floats], Floats], ...] = (np.sqrt, _shares, _quick_changes)


def _movements(view: Callable[[Floats], Floats], heard: Floats, pooled: Floats, around: Floats) -> Floats:
    """How a view of each cluster correlates over time with each talker's around it: on average, and at best."""
    talkers, bins, frames = heard.shape
    centred = (each - each.mean(axis=2, keepdims=True) for each in (view(heard), view(pooled)))
    own, theirs = (each / np.sqrt(np.vecdot(each, each) + np.float32(1e-20))[..., None] for each in centred)
    alike = (own.transpose(1, 0, 2).reshape(-1, frames) @ theirs.reshape(-1, frames).T).reshape(bins, talkers**2, -1)
    means = np.concatenate([3 * alike @ around, 3 * (np.maximum(alike, 0) ** 2) ** 2 @ around + 1e-3], axis=2)
    return (np.sign(means) * np.sqrt(np.abs(means))).T.reshape(-1, talkers, talkers, bins)


def _directions(observation: Observation, shapes: Doubles, direct: Doubles, bins: int) -> list[Doubles]:
    """How far each cluster is from each talker's direct sound and shapes nearby, and how diffuse it is."""
    own = hermitian.loaded(shapes[..., :bins], 0.02)
    recorded = hermitian.loaded(observation.coloured(shapes), 0)[..., : 2 * bins]
    whitening, neighbours = observation.whitening[:, None, :bins], _neighbours(bins, float(observation.frequencies[1]))
    expected = [direct[..., :bins], *(hermitian.sandwich(whitening, recorded @ weights) for weights in neighbours)]
    flipped = hermitian.adjugate(own)[:, :, None]
    distances = [np.log(hermitian.dot(flipped, hermitian.loaded(each, 0.02)[:, None])) + 0.5 for each in expected]
    return [*distances, 0.5 * np.log(hermitian.determinant(own))[:, None] + 1]


def _objections(heard: Floats, absent: NDArray[np.bool_], bins: int) -> list[Floats]:
    """How much of a cluster is painted, how much of it where a talker is absent, and how much of the paint that is."""
    absent = absent[:, : heard.shape[1]]
    painted = heard * absent.any(axis=0)
    under = painted.sum(axis=(0, 1))
    under = under + np.roll(under, 1) + np.roll(under, -1) + np.float32(1e-3)
    own = painted[:, :bins] / heard[:, :bins].sum(axis=2, keepdims=True)
    against = [np.einsum("kft,jft->kjf", each, absent[:, :bins]) for each in (own, painted[:, :bins] / under)]
    return [3 * np.sqrt(each) for each in (own.sum(axis=2)[:, None], against[0], 4 * against[1])]


@functools.lru_cache(4)
def _surroundings(bins: int, spacing: float) -> Floats:
    """Weights that average pools of bins around a bin, or at its harmonics: shape (bins, pools, kinds)."""
    own, pools = np.arange(bins)[:, None] * spacing, (np.arange(0, 2 * bins, _POOL) + (_POOL - 1) / 2) * spacing
    apart = np.abs(pools - own)
    kinds = [(apart >= near) & (apart < far + _POOL * spacing / 2) for near, far in itertools.pairwise(_DISTANCES)]
    kinds += [np.maximum(1 - np.abs(pools - ratio * own) / (_POOL * spacing), 0) for ratio in _HARMONICS]
    weights = np.stack(kinds, axis=-1, dtype=np.float32)
    return weights / (weights.sum(axis=1, keepdims=True) + np.float32(1e-6))


@functools.lru_cache(4)
def _neighbours(bins: int, spacing: float) -> list[Doubles]:
    """Weights that average the bins at three distances from a bin: each of shape (2 * bins, bins)."""
    apart = np.abs(np.arange(2 * bins)[:, None] - np.arange(bins)) * spacing
    return [np.maximum(1 - np.abs(apart / distance - 1), 0) for distance in (10, 30, 90)]
