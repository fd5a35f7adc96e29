"""Notice when one talker was counted twice, because they or the microphones turned a little during a long recording.

Two people who sit close together take turns. Two tracks that are close together, of which one ends where the other
begins, are one person.
"""

import itertools
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from engine.arrays import Doubles, Floats
from engine.separation.hints import Hint
from engine.separation.method import RATE, Direction, Estimate
from engine.separation.plan import Plan

_NEAR_SHARE = 0.1  # of the range of all delays: about 8 degrees
_NEAR_MS = 0.01  # for microphones at one point
_NEAR_TILT = 0.2  # the difference of the channels' powers over their sum
_LOOSER = 2  # times as far, where the user has said that there are fewer people
_CELL = RATE // 4
_CLEARER = 2  # times the other track's power
_HEARD = 0.25  # of all tracks' power
_FAINT = 0.05  # of its mean
_OUT_OF_TURN = 0.15  # of the cells in which either is clearly heard


def fit_minding_movers(plan: Plan, samples: Floats, hints: tuple[Hint, ...]) -> Iterator[Estimate]:
    """`plan.fit`, for audio in the order in which it was recorded.

    The method first counts for itself. Held to a given count, it might keep both places of one person and lose another.
    """
    if not plan.finds_places:
        yield from plan.fit(samples, hints)
        return
    wanted = plan.settings.talkers
    estimates = replace(plan, settings=replace(plan.settings, talkers=None)).fit(samples, hints)
    while not (estimate := next(estimates)).directions:
        yield estimate
    places = _places_of_people(estimate, wanted)
    if len(places) != (wanted or max(len(places), len(plan.guidance.voices))):
        again = plan.fit(samples, hints)
    elif len(places) < estimate.talkers:
        again = plan.fit(samples, hints, places)
    else:
        yield estimate
        yield from estimates
        return
    yield from (replace(each, progress=max(each.progress, estimate.progress)) for each in again)


def _places_of_people(estimate: Estimate, wanted: int | None) -> tuple[Direction, ...]:
    """The estimate's directions, with those of one person averaged. To reach `wanted`, being near is enough."""
    places = np.array([(direction.delay_ms, direction.level_db) for direction in estimate.directions])
    delays, tilts = places[:, 0], np.tanh(places[:, 1] * np.log(10) / 20)
    reach = _NEAR_SHARE * np.ptp([0, *delays]) + _NEAR_MS
    apart = np.maximum(np.abs(delays - delays[:, None]) / reach, np.abs(tilts - tilts[:, None]) / _NEAR_TILT)
    pairs = sorted(itertools.combinations(range(estimate.talkers), 2), key=lambda pair: apart[pair])
    if not pairs or apart[pairs[0]] > _LOOSER:
        return estimate.directions
    tracks = estimate.render()
    cells = tracks[..., : tracks.shape[-1] // _CELL * _CELL].reshape(*tracks.shape[:2], -1, _CELL)
    powers = np.vecdot(cells, cells).sum(axis=1, dtype=np.float64)
    total = powers.sum(axis=0)
    joins = [(a, b) for a, b in pairs if apart[a, b] < 1 and not _take_turns(powers[a], powers[b], total)]
    joins += [pair for pair in pairs if apart[pair] < _LOOSER] if wanted else []
    person = np.arange(estimate.talkers)
    for first, second in joins:
        if len(set(person.tolist())) > (wanted or 1):
            person[person == person[second]] = person[first]
    return tuple(Direction(*places[person == one].mean(axis=0).tolist()) for one in dict.fromkeys(person.tolist()))


def _take_turns(first: Doubles, second: Doubles, total: Doubles) -> bool:
    """Whether no moment divides the cells in which one is clearly heard from those of the other."""
    pair = np.array([first, second])
    heard = (pair > _CLEARER * pair[::-1]) & (pair > np.maximum(_HEARD * total, _FAINT * total.mean()))
    before = np.pad(heard.cumsum(axis=1), ((0, 0), (1, 0)))
    after = before[:, -1:] - before
    return bool((before + after[::-1]).min() > _OUT_OF_TURN * heard.sum())
