"""Find the talkers on short windows: start with too many, then drop the least convincing."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Doubles, Floats
from engine.audio.stft import Stft
from engine.room import hermitian
from engine.room.census import likeliest_count, thinned
from engine.room.clusters import Assignment, Mixture, shapes_of
from engine.room.constraints import Constraints
from engine.room.observation import Observation
from engine.room.places import Places
from engine.room.profiles import Profiler
from engine.room.seeds import directions_of, find_seeds, onset_votes
from engine.separation.hints import Hint
from engine.separation.method import RATE
from engine.separation.settings import MAX_TALKERS
from engine.steps import finish

SEEDS = 8
_SIZE = 512
_BANDS = 16
_FIRST_LOADING = 0.05
EXPLORING = 3  # iterations
_CERTAIN = 3.0  # log odds


@dataclass(frozen=True, eq=False)
class Located:
    """Talkers' places, and who is heard where under them."""

    mixture: Mixture
    votes: Floats  # (4, bins, frames): see `onset_votes`
    places: Places
    assignment: Assignment

    @classmethod
    def at(cls, places: Places, mixture: Mixture, votes: Floats, loading: float = _FIRST_LOADING) -> "Located":
        even = np.full((len(places), len(mixture.centres), votes.shape[2]), 1 / len(places), np.float32)
        return cls(mixture, votes, places, _assign(mixture, places, even, loading))

    def iterated(self, keep: Sequence[int] | None = None, moving: bool = True) -> "Located":
        """After one EM iteration, in which only the talkers in `keep` take part, in that order."""
        keep = range(len(self.places)) if keep is None else keep
        places = self.places.only(keep)
        if moving:
            places = places.fitted_to(self.mixture.observation.coloured(shapes_of(self.assignment.moments[:, keep])))
        weights = self.mixture.weights(self.assignment.shares[keep])
        return replace(self, places=places, assignment=_assign(self.mixture, places, weights))

    def recentred(self) -> "Located":
        """With each talker's delay and tilt taken from the onsets that are theirs."""
        votes = np.einsum("ift,kft->ifk", self.votes, self.assignment.posterior**2)
        delays, tilts = directions_of(votes)
        return replace(self, places=Places(delays, tilts, self.places.signatures)).iterated()

    @property
    def blur(self) -> float:
        """How far the clearest talker is from coming from one direction alone: nearly 0 without echo, at most 1."""
        moments = self.assignment.moments[..., 8:128]
        return float(np.median(hermitian.determinant(hermitian.loaded(moments, 0)), axis=1).min())

    @property
    def seconds_heard(self) -> Doubles:
        """About how long each talker is clearly the loudest."""
        observation = self.mixture.observation
        loudness = np.sqrt(observation.power)
        totals = loudness.sum(axis=0)
        shares = np.einsum("kft,ft->kt", self.assignment.posterior, loudness) / totals
        return (shares**3 @ np.minimum(totals / totals.mean(), 1)).astype(np.float64) * (observation.stft.hop / RATE)

    def weights_for(self, mixture: Mixture) -> Floats:
        """Who is heard in each band and frame of a mixture with another window."""
        own = self.mixture
        loudness = np.add.reduceat(own.observation.products[0], own.edges[:-1])
        offsets = (own.observation.times[:, None] - mixture.observation.times) * RATE
        reach = max(mixture.observation.stft.size, _SIZE)
        window = np.maximum(1 - (2 * offsets.astype(np.float32) / reach) ** 2, 0) ** 5
        weights = (own.weights(self.assignment.shares) * loudness) @ window + np.float32(1e-20)
        nearest = np.abs(mixture.centres[:, None] - own.centres).argmin(axis=1)
        return np.ascontiguousarray((weights / weights.sum(axis=0))[:, nearest])

    def hinted(self, hints: Sequence[Hint]) -> "Located":
        """With the hints as priors from the next iteration on."""
        observation = self.mixture.observation
        unlikely = Constraints.painted(hints, len(self.places), observation).unlikely
        return replace(self, mixture=Mixture(observation, _BANDS, unlikely))


def start(samples: Floats, places: Places | None = None) -> Located:
    """Talkers at these places, or at the seeds that the recording suggests."""
    spectrum = Stft(_SIZE).forward(np.pad(samples, ((0, 0), (0, -samples.shape[1] % (_SIZE // 2)))))
    votes = onset_votes(spectrum)
    places = places or Places.at(*find_seeds(votes, SEEDS))
    observation = Observation.of(np.ascontiguousarray(spectrum[..., ::2]), Stft(_SIZE, 2))
    paired = votes[..., ::2].copy()
    paired[..., : votes.shape[2] // 2] += votes[..., 1::2]
    return Located.at(places, Mixture(observation, _BANDS), paired)


def search(samples: Floats, talkers: int | None) -> Generator[float, None, Located]:
    """Find `talkers`, or as many as there are. Yields each iteration's cost, and returns them left to right."""
    located = start(samples)
    for _ in range(EXPLORING):
        yield located.assignment.cost
        located = located.iterated()
    profiler, states, surplus = Profiler(located.mixture.observation, located.votes), {SEEDS: located}, {}
    while (count := len(located.places)) > (talkers or 1):
        yield located.assignment.cost
        remaining = count - 2 if count == SEEDS or (talkers and count > talkers + 2) else count - 1
        kept, surplus[count] = thinned(*profiler.measured(located.places, located.assignment), remaining)
        if not talkers and surplus[count] < -_CERTAIN and count <= MAX_TALKERS:
            break
        states[remaining] = located = located.iterated(kept)
    located = states[talkers or likeliest_count(surplus)].recentred()
    return located.iterated(left_to_right(located.places))


def count_talkers(samples: Floats) -> int:
    """How many talkers `search` finds in (2, samples)."""
    return len(finish(search(samples, None)).places)


def left_to_right(places: Places) -> list[int]:
    """The talkers in order of a side that delay and level both count towards, as they do for the ear."""
    return np.argsort(places.delays + 2 * places.tilts).tolist()


def _assign(mixture: Mixture, places: Places, weights: Floats, loading: float = 0.01) -> Assignment:
    covariances = places.covariances(len(mixture.observation.power))
    return mixture.assign(shapes_of(mixture.observation.whitened(covariances), loading), weights)
