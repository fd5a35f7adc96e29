"""What the census is shown of each cluster and of each pair. No order of clusters or channels changes it."""

from typing import Any, NamedTuple

import numpy as np

from engine.arrays import Doubles, Floats
from engine.compute.threads import each
from engine.room import hermitian
from engine.room.clusters import Assignment
from engine.room.observation import Observation
from engine.room.places import Places
from engine.room.seeds import LAGS, correlations

_BANDS = np.array([2, 16, 40, 96, 176])  # the first bin of each
_SMOOTHING = 8  # frames
_ECHO_LAGS = (0, 2, 6)  # frames by which an echo may follow
_ONSETS, _TILT, _ONE, _LOUD, _LOG_LEVEL, _POWER = 0, 1, 4, 5, 6, 7  # planes; the first four are the votes


class _Weighted(NamedTuple):
    """The posterior, with each bin counted by its loudness or as an onset."""

    curves: Floats  # (clusters, frames)
    overlaps: Floats  # (clusters, clusters)

    @classmethod
    def of(cls, posterior: Floats, weights: Floats) -> "_Weighted":
        curves = np.einsum("kft,ft->kt", posterior, weights)
        smoothed = sum((np.roll(curves, shift, axis=1) for shift in range(1, _SMOOTHING)), curves) + np.float32(1e-6)
        some = posterior[:, 1::3] * np.sqrt(weights[1::3])
        return cls(smoothed, _cosines(some, some))

    @property
    def shares(self) -> Floats:
        return self.curves / (self.curves.sum(axis=0) + 0.3 * self.curves.mean() * len(self.curves))


class Profiler:
    """Profiles any clusters of one observation."""

    def __init__(self, observation: Observation, votes: Floats) -> None:
        level = observation.products[0]
        extras = (np.ones_like(level), level / (level + 1), np.log(level + np.float32(1e-4)), observation.power)
        self._planes = np.stack([*votes, *extras], axis=1)
        self._seconds = observation.times[-1]

    def measured(self, places: Places, assignment: Assignment) -> tuple[Floats, Floats]:
        """Shapes (clusters, measures) and (clusters, clusters, measures)."""

        def gather(job: tuple[Floats, int]) -> tuple[Floats, _Weighted]:
            sums = (self._planes @ job[0].transpose(1, 2, 0)).transpose(1, 0, 2)
            return sums, _Weighted.of(posterior, self._planes[:, job[1]])

        posterior = assignment.posterior
        (plain, loud), (sure, onsets) = each(gather, ((posterior, _LOUD), (posterior * posterior, _ONSETS)))
        profiles = _Profiles(places, assignment, plain, sure, loud, onsets)
        singles = np.stack(np.broadcast_arrays(*profiles.singles(self._seconds)), axis=-1, dtype=np.float32)
        return singles, np.stack(profiles.pairs(), axis=-1, dtype=np.float32)


class _Profiles:
    """`plain` and `sure` are the planes summed under the posterior and under its square: (planes, bins, clusters)."""

    def __init__(
        self, places: Places, assignment: Assignment, plain: Floats, sure: Floats, loud: _Weighted, onsets: _Weighted
    ) -> None:
        self._places, self._activity = places, assignment.shares[:, 2:-2]
        self._plain, self._sure, self._loud, self._onsets = plain, sure, loud, onsets
        self._shapes = hermitian.loaded(assignment.moments, 1e-3)
        self._volumes = hermitian.determinant(self._shapes)
        votes = sure[_ONSETS].sum(axis=0) + 1e-6
        self._agreement, self._tilts = correlations(sure[:4]) / votes[:, None], sure[_TILT].sum(axis=0) / votes
        self._delays, self._peaks = LAGS[self._agreement.argmax(axis=1)], self._agreement.max(axis=1)

    def singles(self, seconds: float) -> list[Any]:
        """How much each cluster holds, how clear its direction is, its spectrum, and how often it stands alone."""
        count, spectra = len(self._places), _banded(self._plain[_LOUD].T)
        kinds, levels = [_ONSETS, _ONE, _LOUD, _POWER], self._plain[_LOG_LEVEL].sum(axis=0)
        masses, certainties = (sums[kinds].sum(axis=1) + 1e-6 for sums in (self._plain, self._sure))
        own = self._agreement[np.arange(count), np.abs(LAGS[:, None] - self._places.delays).argmin(axis=0)]
        top = [int(self._loud.curves.shape[1] * share) for share in (0.5, 0.8, 0.93, 0.99)]
        return [
            *np.log(masses / masses.sum(axis=1, keepdims=True) + 1e-3),
            *(certainties / masses),
            levels / masses[1] - levels.sum() / masses[1].sum(),
            *np.log(1.01 - np.hypot([self._peaks, own], self._tilts)),
            *np.log(np.abs([self._delays - self._places.delays, self._delays]) + 0.1),
            np.abs(self._tilts),
            *_banded(np.log(self._volumes)),
            *np.log(spectra / spectra.sum(axis=1, keepdims=True) + 1e-3),
            *np.sort(self._loud.shares)[:, top].T,
            *np.sort(self._onsets.shares)[:, top].T,
            np.log(seconds * (self._loud.shares**4).mean(axis=1) + 1e-3),
            *np.log([count, min(seconds, 30) + 1, masses[0].sum() / masses[1].sum()]),
        ]

    def pairs(self) -> list[Any]:
        """How alike two clusters are in direction, in when they are heard, and in timbre."""
        sure, loud, onsets = self._sure, self._loud, self._onsets
        apart = hermitian.dot(hermitian.adjugate(self._shapes)[:, None], self._shapes[:, :, None])
        apart /= np.sqrt(self._volumes * self._volumes[:, None])
        timbres = np.log((sure[_POWER] + 1e-9) / (sure[_ONE] + 1e-3))[2:128].T
        votes = sure[_ONSETS] + 0.05 * sure[_ONSETS].mean(axis=0) + 1e-9
        directions = (sure[1:4] / votes).reshape(-1, len(timbres)).T
        return [
            *(np.log(np.abs(delays - delays[:, None]) + 0.05) for delays in (self._delays, self._places.delays)),
            np.log(np.abs(self._tilts - self._tilts[:, None]) + 0.02),
            self._agreement[:, self._agreement.argmax(axis=1)] - self._peaks[:, None],
            np.log(1.001 - _cosines(directions, directions)),
            *np.log(_banded(np.log(np.maximum(apart, 1))) + 0.01),
            *(np.log(weighted.overlaps + 0.01) for weighted in (loud, onsets)),
            *(_correlation(self._activity, lag) for lag in _ECHO_LAGS),
            *map(_correlation, (loud.curves, onsets.curves, loud.shares, onsets.shares)),
            _correlation(loud.curves, _ECHO_LAGS[-1], onsets.curves),
            np.log((timbres - timbres[:, None]).std(axis=2) + 0.05),
            np.log(np.diff(timbres[:, :24] - timbres[:, None, :24]).std(axis=2) + 0.05),
        ]


def _banded(values: Doubles | Floats) -> Doubles:
    """Means over the last axis in `_BANDS`, on a new first axis."""
    return np.moveaxis(np.add.reduceat(values, _BANDS, axis=-1) / np.diff(_BANDS, append=values.shape[-1]), -1, 0)


def _cosines(a: Floats, b: Floats) -> Floats:
    a, b = a.reshape(len(a), -1), b.reshape(len(b), -1)
    return a @ b.T / np.sqrt(np.outer(np.vecdot(a, a), np.vecdot(b, b)) + 1e-12)


def _correlation(curves: Floats, lag: int = 0, others: Floats | None = None) -> Floats:
    """Of each cluster's curves with each one's, or with `others`, delayed by `lag` frames."""
    curves = curves - curves.mean(axis=-1, keepdims=True)
    others = curves if others is None else others - others.mean(axis=-1, keepdims=True)
    return _cosines(curves, np.roll(others, lag, axis=-1))
