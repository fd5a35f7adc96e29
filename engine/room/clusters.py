"""A complex angular central Gaussian mixture at each frequency, with weights that vary in time and are shared in bands.

For a whitened shape B and a bin's product X, the density is det(B) / tr(adj(B) X / tr X)^2, up to a constant.
"""

import itertools
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Doubles, Floats
from engine.compute.elementary import f32, log
from engine.compute.jit import kernel
from engine.compute.threads import spread
from engine.room import hermitian
from engine.room.observation import Observation

_ALL_BANDS = 0.3  # the share of a band's weights that is the mean of all bands
_LEAST_WEIGHT = 0.005
_EMPTY = 1e-4  # of a frequency's mean power: a bin with less says nothing about shapes
_HINTED = 3.0  # a painted bin counts as this many
UNLIKELY = 0.02  # the prior of a talker where a hint says that they are absent


@dataclass(frozen=True, eq=False)
class Assignment:
    """The outcome of an E step."""

    posterior: Floats  # (talkers, bins, frames)
    moments: Doubles  # (4, talkers, bins): the next shapes, up to a factor
    shares: Floats  # (talkers, bands, frames): each band's mean posterior
    cost: float


class Mixture:
    """The part of the mixture that no iteration changes."""

    def __init__(self, observation: Observation, bands: int, absent: NDArray[np.bool_] | None = None) -> None:
        self.observation = observation
        bins = len(observation.power)
        self.edges = np.unique(np.round(np.linspace(bins**0.5 / 12, bins**0.5, bands + 1) ** 2).astype(np.int64))
        self.edges[0] = 0
        self._trust = observation.products[0] / (observation.products[0] + f32(_EMPTY))
        self._allowed = np.empty((0, 0, 0), np.float32)
        if absent is not None:
            self._allowed = np.where(absent, f32(UNLIKELY), f32(1))
            self._trust[absent.any(axis=0)] *= _HINTED
        places = np.arange(len(self.edges) - 1)
        near = np.exp(-0.5 * (places[:, None] - places) ** 2)
        self._sharing = ((1 - _ALL_BANDS) * near / near.sum(axis=1, keepdims=True) + _ALL_BANDS / len(places)).astype(
            f32
        )

    @property
    def centres(self) -> Doubles:
        """Each band's centre in hertz."""
        return self.observation.frequencies[(self.edges[:-1] + self.edges[1:]) // 2]

    def weights(self, shares: Floats) -> Floats:
        """The M step for the weights, shape (talkers, bands, frames)."""
        weights = self._sharing @ shares + f32(_LEAST_WEIGHT)
        return weights / weights.sum(axis=0)

    def assign(self, shapes: Doubles, weights: Floats) -> Assignment:
        """The E step, for shapes (4, talkers, bins) of mean power one."""
        products = self.observation.products
        posterior = np.empty((len(weights), *products.shape[1:]), np.float32)
        moments = np.empty(shapes.shape, np.float32)
        shares = np.zeros((len(weights), len(self.edges) - 1, products.shape[2]), np.float32)
        given = (self.edges, products, self._trust, self._allowed, shapes.astype(np.float32, order="C"), weights)
        likelihood = sum(spread(_assign, products.shape[1], *given, posterior, moments, shares))
        return Assignment(posterior, moments.astype(np.float64), shares, -likelihood / products[0].size)

    def aligned(self, assignment: Assignment) -> Doubles:
        """The moments, with labels swapped at each frequency whose activity fits its neighbours' better that way."""
        weights = self.weights(assignment.shares)
        weights -= weights.mean(axis=2, keepdims=True)
        weights /= np.linalg.norm(weights, axis=2, keepdims=True) + 1e-6
        bands = enumerate(itertools.pairwise(self.edges))
        fits = np.concatenate([assignment.posterior[:, a:b] @ weights[:, band].T for band, (a, b) in bands], axis=1)
        return assignment.moments[:, best_labels(fits), np.arange(fits.shape[1])]


def best_labels(fits: Floats) -> NDArray[np.intp]:
    """Each talker's cluster at each frequency, by swapping pairs. `fits` has the shape (clusters, bins, talkers)."""
    talkers, bins = fits.shape[:2]
    labels, every = np.repeat(np.arange(talkers)[:, None], bins, axis=1), np.arange(bins)
    for a, b in 2 * list(itertools.combinations(range(talkers), 2)):
        first, second = fits[labels[a], every], fits[labels[b], every]
        swap = first[:, b] + second[:, a] > first[:, a] + second[:, b]
        labels[a, swap], labels[b, swap] = labels[b, swap], labels[a, swap]
    return labels


def shapes_of(moments: Doubles, loading: float = 0.01) -> Doubles:
    """The M step for the shapes."""
    return hermitian.loaded(moments, loading)


@kernel
def _assign(
    low: int,
    high: int,
    edges: NDArray[np.int64],
    products: Floats,
    trust: Floats,
    allowed: Floats,
    shapes: Floats,
    weights: Floats,
    posterior: Floats,
    moments: Floats,
    shares: Floats,
) -> float:
    """Visit the bands that begin between `low` and `high`."""
    talkers, _, frames = posterior.shape
    nearness, total = np.empty((talkers, frames), np.float32), np.empty(frames, np.float32)
    likelihood = 0.0
    for band in range(len(edges) - 1):
        if not low <= edges[band] < high:
            continue
        part = f32(1 / (edges[band + 1] - edges[band]))
        for f in range(edges[band], edges[band + 1]):
            x0, x1, x2, x3 = products[0, f], products[1, f], products[2, f], products[3, f]
            for t in range(frames):
                total[t] = f32(1e-20)
            for k in range(talkers):
                b1, b2, b3 = shapes[1, k, f], shapes[2, k, f], shapes[3, k, f]
                volume = f32(1) - b1 * b1 - b2 * b2 - b3 * b3
                for t in range(frames):
                    nearness[k, t] = near = f32(1) / (x0[t] - b1 * x1[t] - b2 * x2[t] - b3 * x3[t])
                    posterior[k, f, t] = weights[k, band, t] * volume * (near * x0[t]) * (near * x0[t])
                if len(allowed):
                    for t in range(frames):
                        posterior[k, f, t] *= allowed[k, f, t]
                for t in range(frames):
                    total[t] += posterior[k, f, t]
            row = f32(0)
            for t in range(frames):
                row += log(total[t])
                total[t] = f32(1) / total[t]
            likelihood += float(row)
            for k in range(talkers):
                for t in range(frames):
                    posterior[k, f, t] = share = posterior[k, f, t] * total[t]
                    shares[k, band, t] += part * share
                m0 = m1 = m2 = m3 = f32(0)
                for t in range(frames):
                    pull = posterior[k, f, t] * trust[f, t] * nearness[k, t]
                    m0 += pull * x0[t]
                    m1 += pull * x1[t]
                    m2 += pull * x2[t]
                    m3 += pull * x3[t]
                moments[0, k, f], moments[1, k, f], moments[2, k, f], moments[3, k, f] = m0, m1, m2, m3
    return likelihood
