"""What holds through all iterations: the user's hints, and the shapes that the rest of a long recording gave."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Doubles, Floats
from engine.audio.stft import Stft
from engine.room import hermitian
from engine.room.clusters import UNLIKELY
from engine.room.observation import Observation
from engine.separation.hints import Hint, ruled_out
from engine.separation.method import RATE

_MEANT = 0.8  # the share of the energy under a stroke that its loudest bins hold
_BRUSH = Stft(1024)


@dataclass(frozen=True, eq=False)
class Constraints:
    """Masks have the shape (talkers, bins, frames).

    A stroke is about what is loud under it: its many faint bins often hold other talkers, and would teach the fit
    wrong shapes. So the fit learns from the loud bins alone, and only its outcome obeys all of the stroke.
    """

    absent: NDArray[np.bool_] | None = None  # as painted
    unlikely: NDArray[np.bool_] | None = None  # the loud part of that
    anchors: Doubles | None = None  # (4, talkers, bins), whitened
    hold: Doubles | None = None  # (talkers, 1): how far each iteration returns to them

    @classmethod
    def painted(cls, hints: Sequence[Hint], talkers: int, observation: Observation) -> "Constraints":
        if not hints:
            return cls()
        axes, loud = (observation.frequencies, observation.times), np.zeros(observation.power.shape, np.bool_)
        for hint in hints:
            under = ruled_out([hint], talkers, *axes).any(axis=0)
            if under.any():
                powers = np.sort(observation.power[under])
                totals = np.cumsum(powers)
                loud |= under & (observation.power >= powers[np.searchsorted(totals, (1 - _MEANT) * totals[-1])])
        absent = ruled_out(hints, talkers, *axes)
        return cls(absent, absent & loud)

    def on_powers(self, powers: Floats) -> Floats:
        """The powers of the lowest bins, lowered in place where a talker is unlikely."""
        if self.unlikely is not None:
            powers[self.unlikely[:, : powers.shape[1]]] *= UNLIKELY
        return powers

    def on_shapes(self, shapes: Doubles) -> Doubles:
        """The whitened shapes of the lowest bins, up to a factor."""
        if self.anchors is None or self.hold is None:
            return shapes
        anchors = hermitian.loaded(self.anchors[..., : shapes.shape[2]], 0)
        return (1 - self.hold) * hermitian.loaded(shapes, 0) + self.hold * anchors


def obeying(tracks: Floats, talkers: int, hints: Sequence[Hint]) -> Floats:
    """The tracks with what the hints rule out given to the other talkers or, if none is left, to the background.

    The fit's long window would smear a stroke over its neighbourhood, or miss a thin one.
    """
    spectra = _BRUSH.forward(tracks[:talkers])
    absent = ruled_out(hints, talkers, _BRUSH.frequencies(RATE), _BRUSH.times(spectra.shape[-1], RATE))[:, None]
    claims = ~absent * (np.square(np.abs(spectra)).sum(axis=1, keepdims=True) + np.float32(1e-12))
    taken = absent * spectra
    given = claims / np.maximum(claims.sum(axis=0), np.float32(1e-30)) * taken.sum(axis=0)
    changes = _BRUSH.inverse(given - taken, tracks.shape[-1])
    rest = tracks[talkers:]
    if absent.all(axis=0).any():
        rest = (rest.sum(axis=0) - changes.sum(axis=0))[None]
    return np.concatenate([tracks[:talkers] + changes, rest])
