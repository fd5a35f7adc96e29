"""Stretches of a timeline joined end to end, and the way back."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Floats
from engine.separation.hints import Hint
from engine.separation.method import RATE


@dataclass(frozen=True)
class Splice:
    """Which stretches, as (start, stop) in samples at the methods' rate, in rising order."""

    stretches: tuple[tuple[int, int], ...]

    @property
    def length(self) -> int:
        return sum(stop - start for start, stop in self.stretches)

    def take(self, samples: Floats) -> Floats:
        """Join the stretches of (..., samples)."""
        if self.length == samples.shape[-1]:
            return samples
        return np.concatenate([samples[..., start:stop] for start, stop in self.stretches or [(0, 0)]], axis=-1)

    def put(self, joined: Floats, length: int) -> Floats:
        """Return each stretch to its place in a timeline of `length` samples, with zeros between."""
        if self.length == length:
            return joined
        samples = np.zeros((*joined.shape[:-1], length), np.float32)
        for start, stop, place in self._places():
            samples[..., start:stop] = joined[..., place : place + stop - start]
        return samples

    def moved(self, hints: Sequence[Hint]) -> tuple[Hint, ...]:
        """The hints as they lie on the joined timeline. Those that lie in no stretch are left out."""
        places = [(start / RATE, stop / RATE, (place - start) / RATE) for start, stop, place in self._places()]
        moved = (
            replace(
                hint,
                boxes=tuple(
                    box._replace(start=max(box.start, start) + shift, stop=min(box.stop, stop) + shift)
                    for box in hint.boxes
                    for start, stop, shift in places
                    if box.start < stop and box.stop > start
                ),
            )
            for hint in hints
        )
        return tuple(hint for hint in moved if hint.boxes)

    def _places(self) -> Iterator[tuple[int, int, int]]:
        place = 0
        for start, stop in self.stretches:
            yield start, stop, place
            place += stop - start
