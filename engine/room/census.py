"""Judge a set of clusters: which is least needed, and whether there are more of them than talkers.

A small network decides, from measures of each cluster and each pair. `training/room_census.py` trains it.
"""

from typing import Any

import numpy as np

from engine.arrays import Doubles, Floats
from engine.room import hermitian
from engine.room.clusters import Assignment
from engine.room.network import parameters
from engine.room.observation import Observation
from engine.room.places import Places
from engine.room.seeds import LAGS, correlations
from engine.separation.settings import MAX_TALKERS

ROUNDS = 2
_BANDS = np.array([2, 16, 40, 96, 176])  # the first bin of each
_SMOOTHING = 8  # frames
_LAGS = (0, 2, 6)  # frames by which an echo may follow


class Census:
    """Measures of the clusters of one observation. None depends on the clusters' order or on the channels'."""

    def __init__(self, observation: Observation, votes: Floats) -> None:
        level = observation.products[0]
        self._onsets, self._loud = votes[0], level / (level + 1)
        extras = (np.ones_like(level), self._loud, np.log(level + np.float32(1e-4)), observation.power)
        self._planes = np.stack([*votes, *extras], axis=1)
        self._seconds = observation.times[-1]

    def judged(self, places: Places, assignment: Assignment) -> tuple[Floats, float]:
        """How little each cluster is needed, and the log odds that there are more clusters than talkers."""
        spare, surplus = verdict(parameters("census"), *self.measured(places, assignment))
        return spare, float(surplus)

    def measured(self, places: Places, assignment: Assignment) -> tuple[Floats, Floats]:
        """Shapes (clusters, measures) and (clusters, clusters, measures)."""
        posterior, count = assignment.posterior, len(places)
        squared = posterior * posterior
        plain, sure = ((self._planes @ each.transpose(1, 2, 0)).transpose(1, 0, 2) for each in (posterior, squared))
        plain_totals, sure_totals = plain.sum(axis=1), sure.sum(axis=1)
        masses, certainties = (totals[[0, 4, 5, 7]] + 1e-6 for totals in (plain_totals, sure_totals))
        shapes = hermitian.loaded(assignment.moments, 1e-3)
        volumes = hermitian.determinant(shapes)

        agreement = correlations(sure[:4]) / certainties[0, :, None]
        own = np.abs(LAGS[:, None] - places.delays).argmin(axis=0)
        delays, peaks = LAGS[agreement.argmax(axis=1)], agreement.max(axis=1)
        tilts = sure_totals[1] / certainties[0]
        spectra = _banded(plain[5].T)
        loud, onsets = (_smoothed(np.einsum("kft,ft->kt", posterior, each)) for each in (self._loud, self._onsets))
        loud_shares, onset_shares = (each / (each.sum(axis=0) + 0.3 * each.mean() * count) for each in (loud, onsets))
        top = [int(loud.shape[1] * share) for share in (0.5, 0.8, 0.93, 0.99)]
        singles = [
            *np.log(masses / masses.sum(axis=1, keepdims=True) + 1e-3),
            *(certainties / masses),
            plain_totals[6] / masses[1] - plain_totals[6].sum() / masses[1].sum(),
            np.log(1.01 - np.hypot(peaks, tilts)),
            np.log(1.01 - np.hypot(agreement[np.arange(count), own], tilts)),
            np.log(np.abs(delays - places.delays) + 0.1),
            np.log(np.abs(delays) + 0.1),
            np.abs(tilts),
            *_banded(np.log(volumes)),
            *np.log(spectra / spectra.sum(axis=1, keepdims=True) + 1e-3),
            *np.sort(loud_shares)[:, top].T,
            *np.sort(onset_shares)[:, top].T,
            np.log(self._seconds * (loud_shares**4).mean(axis=1) + 1e-3),
            np.log(count),
            np.log(min(self._seconds, 30) + 1),
            np.log(masses[0].sum() / masses[1].sum()),
        ]

        apart = hermitian.dot(hermitian.adjugate(shapes)[:, None], shapes[:, :, None]) / np.sqrt(
            volumes * volumes[:, None]
        )
        some = posterior[:, 1::3]
        timbres = np.log((sure[7] + 1e-9) / (sure[4] + 1e-3))[2:128].T
        timbres -= timbres.mean(axis=0)
        directions = (sure[1:4] / (sure[0] + 0.05 * sure[0].mean(axis=0) + 1e-9)).reshape(-1, count).T
        activity = assignment.shares[:, 2:-2]
        pairs = [
            np.log(np.abs(delays - delays[:, None]) + 0.05),
            np.log(np.abs(places.delays - places.delays[:, None]) + 0.05),
            np.log(np.abs(tilts - tilts[:, None]) + 0.02),
            agreement[:, agreement.argmax(axis=1)] - peaks[:, None],
            np.log(1.001 - _cosines(directions, directions)),
            *np.log(_banded(np.log(np.maximum(apart, 1))) + 0.01),
            *(
                np.log(_cosines(some * root, some * root) + 0.01)
                for root in np.sqrt([self._loud[1::3], self._onsets[1::3]])
            ),
            *(_correlation(activity, np.roll(activity, lag, axis=2)) for lag in _LAGS),
            *(_correlation(each, each) for each in (loud, onsets, loud_shares, onset_shares)),
            _correlation(loud, np.roll(onsets, _LAGS[-1], axis=1)),
            np.log((timbres - timbres[:, None]).std(axis=2) + 0.05),
            np.log(np.diff(timbres[:, :24] - timbres[:, None, :24]).std(axis=2) + 0.05),
        ]
        return np.stack(np.broadcast_arrays(*singles), axis=-1, dtype=np.float32), np.stack(pairs, -1, dtype=np.float32)


def likeliest_count(surplus: dict[int, float]) -> int:
    """The number of talkers that agrees best with the log odds that each number of clusters is too many."""
    return max(range(1, MAX_TALKERS + 1), key=lambda talkers: sum(odds for n, odds in surplus.items() if n > talkers))


def verdict(weights: dict[str, Any], singles: Any, pairs: Any) -> tuple[Any, Any]:
    """The network, for arrays of numpy or of PyTorch, with any leading axes. Clusters exchange messages in rounds."""

    def layer(name: str, values: Any) -> Any:
        return values @ weights[name][:-1] + weights[name][-1]

    others = weights["others"][: singles.shape[-2], : singles.shape[-2], None]
    state, links = layer("single", singles), layer("pair", pairs)
    for index in range(ROUNDS):
        ends = layer(f"own.{index}", state)[..., None, :] + layer(f"other.{index}", state)[..., None, :, :]
        messages = (layer(f"link.{index}", links.clip(0)) + links.swapaxes(-2, -3) + ends).clip(0) * others
        heard = layer(f"heard.{index}", ((messages**2).sum(-2) + 1e-4) ** 0.5)
        state = state + layer(f"back.{index}", (heard + layer(f"self.{index}", state)).clip(0))
    outputs = layer("leave", state)
    return outputs[..., 0], (outputs[..., 1].clip(0) ** 2 + 1e-4).sum(-1) ** 0.5 + outputs[..., 2].mean(-1)


def _banded(values: Doubles | Floats) -> Doubles:
    """Means over the last axis in `_BANDS`, on a new first axis."""
    return np.moveaxis(np.add.reduceat(values, _BANDS, axis=-1) / np.diff(_BANDS, append=values.shape[-1]), -1, 0)


def _smoothed(curves: Floats) -> Floats:
    return sum((np.roll(curves, shift, axis=1) for shift in range(1, _SMOOTHING)), curves) + np.float32(1e-6)


def _cosines(a: Floats, b: Floats) -> Floats:
    a, b = a.reshape(len(a), -1), b.reshape(len(b), -1)
    return a @ b.T / np.sqrt(np.outer(np.vecdot(a, a), np.vecdot(b, b)) + 1e-12)


def _correlation(a: Floats, b: Floats) -> Floats:
    return _cosines(a - a.mean(axis=-1, keepdims=True), b - b.mean(axis=-1, keepdims=True))
