"""Strokes painted on a spectrogram: "this is talker 2", "not talker 2", or the eraser."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Doubles


class Box(NamedTuple):
    """A region in seconds and hertz."""

    start: float
    stop: float
    low: float
    high: float


@dataclass(frozen=True)
class Hint:
    """One stroke. A box or a time range is one `Box`, and a brush stroke is a trail of them."""

    talker: int  # counted from 0; the eraser ignores it
    kind: Literal["is", "not", "erase"]
    boxes: tuple[Box, ...]


def ruled_out(hints: Sequence[Hint], talkers: int, frequencies: Doubles, times: Doubles) -> NDArray[np.bool_]:
    """Where the hints say that each talker is absent, shape (talkers, bins, frames). Later strokes win."""
    absent = np.zeros((talkers, len(frequencies), len(times)), np.bool_)
    for hint in hints:
        if hint.kind != "erase" and hint.talker >= talkers:
            continue
        for box in hint.boxes:
            region = absent[:, _covered(frequencies, box.low, box.high), _covered(times, box.start, box.stop)]
            if hint.kind == "not":
                region[:, ~region[hint.talker] & (region.sum(axis=0) == talkers - 1)] = False  # someone must be left
                region[hint.talker] = True
            elif hint.kind == "is":
                region[:] = (np.arange(talkers) != hint.talker)[:, None, None]
            else:
                region[:] = False
    return absent


def _covered(axis: Doubles, low: float, high: float) -> slice:
    return slice(np.searchsorted(axis, low), np.searchsorted(axis, high, side="right"))
