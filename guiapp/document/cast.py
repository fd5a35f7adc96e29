"""Who is who from run to run. The engine counts talkers from left to right; here each keeps one identity."""

import itertools
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from engine.separation.method import Direction, Guidance
from engine.separation.result import Separation
from engine.separation.settings import MAX_TALKERS
from guiapp.document.choices import Choices
from guiapp.document.run import Run

_MS_PER_DB = 0.03  # a level difference counts like this much delay
_STRANGER = 1000.0  # the distance to an identity that nobody has had yet


@dataclass(frozen=True)
class Cast:
    """What is known of the talkers before a fit."""

    choices: Choices
    order: tuple[int, ...]  # the identities in the order in which the fit is expected to give them
    places: dict[int, Direction]  # where each was last heard

    @classmethod
    def after(cls, runs: Iterable[Run], choices: Choices) -> "Cast":
        """From earlier runs, of which later ones count more."""
        earlier = [run for run in runs if run.identities and not run.live]
        places = {identity: place for run in earlier for identity, place in run.places.items()}
        if choices.guidance.voices or not earlier:
            return cls(choices, choices.marked or tuple(range(MAX_TALKERS)), {})
        last = earlier[-1]
        from_left = sorted(last.places, key=lambda each: last.places[each].delay_ms) if last.choices.marked else ()
        return cls(choices, choices.marked or tuple(from_left) or last.identities, places)

    @property
    def guidance(self) -> Guidance:
        """The guidance as the engine takes it, with the hints' talkers counted in `order`."""
        hints = [
            hint if hint.kind == "erase" else replace(hint, talker=self.order.index(hint.talker))
            for hint in self.choices.guidance.hints
            if hint.kind == "erase" or hint.talker in self.order
        ]
        return replace(self.choices.guidance, hints=tuple(hints))

    def identities(self, result: Separation) -> tuple[int, ...]:
        """Who the result's talkers are: as the user has said, or else whoever was last heard nearest."""
        if result.talkers == len(self.order) and (self.choices.marked or self.choices.guidance.hints):
            return self.order
        if not (result.directions and self.places):
            return tuple(range(result.talkers))
        distances = np.array([[self._distance(each, who) for who in range(MAX_TALKERS)] for each in result.directions])
        orders = np.array(list(itertools.permutations(range(MAX_TALKERS), result.talkers)))
        return tuple(orders[distances[range(result.talkers), orders].sum(axis=1).round(9).argmin()].tolist())

    def misread_by(self, identities: tuple[int, ...]) -> bool:
        """Whether a fit that found these talkers has given someone's hints to somebody else, or to nobody."""
        return self.guidance.hints != replace(self, order=identities).guidance.hints and bool(self.places)

    def _distance(self, direction: Direction, identity: int) -> float:
        place = self.places.get(identity)
        if place is None:
            return _STRANGER + identity
        both_have_levels = bool(place.level_db and direction.level_db)
        level = _MS_PER_DB * (place.level_db - direction.level_db) * both_have_levels
        return (place.delay_ms - direction.delay_ms) ** 2 + level**2
