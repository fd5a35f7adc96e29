"""Choose the pieces of a long recording from which to learn who is where.

Each piece gets a spatial signature: the mean phase and level difference, per frequency, of what stands above its noise.
Pieces are then picked one by one for what their signature adds to those already picked (a greedy D-optimal design).
That favours talkers heard alone, and gives someone who says one sentence nearly the room of someone who never stops.
"""

import itertools
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Doubles, Floats
from engine.audio.microphones import SpeechBand
from engine.audio.sound import Sound
from engine.compute.threads import each
from engine.separation.hints import Hint
from engine.steps import Work

PIECE_SECONDS = 2
PIECES = 20

_HINTED = 8  # pieces at most
_TYPICAL = 5  # pieces spread evenly over the speech, so that whoever speaks most is heard best
_SAMPLES_PER_STEP = 2**20
_ABOVE_NOISE = 30  # times the power that a fifth of the frames stay below
_SILENT = 1e-7  # of the loudest piece's power


def choose_pieces(sound: Sound, start: int, stop: int, hints: Sequence[Hint]) -> Work[list[tuple[int, int]]]:
    """Scan samples `start` to `stop`, and return at most `PIECES` stretches in rising order. None is silent."""
    edges = np.linspace(start, stop, max(round((stop - start) / sound.rate / PIECE_SECONDS), 1) + 1).astype(int)
    pieces = list(itertools.pairwise(edges.tolist()))
    at_once = max(_SAMPLES_PER_STEP // (PIECE_SECONDS * sound.rate), 1)
    measured: list[tuple[float, Floats]] = []
    for first in range(0, len(pieces), at_once):
        measured += each(lambda piece: _measure(sound.read(*piece), sound.rate), pieces[first : first + at_once])
        yield len(measured) / len(pieces)
    powers = np.array([power for power, _ in measured])
    heard = np.flatnonzero(powers > _SILENT * powers.max())
    if len(heard) > PIECES:
        hinted = np.flatnonzero(_hinted(edges / sound.rate, hints)[heard])
        loud = np.flatnonzero(powers[heard] >= np.quantile(powers[heard], 0.25))
        if sound.channels == 1:
            heard = heard[sorted({*_spread(hinted, _HINTED), *_spread(loud, PIECES - min(len(hinted), _HINTED))})]
        else:
            signatures = _comparable(np.stack([measured[index][1] for index in heard]))
            heard = heard[_diverse(signatures, [*_spread(hinted, _HINTED), *_spread(loud, _TYPICAL)])]
    return [pieces[index] for index in heard]


def _measure(samples: Floats, rate: int) -> tuple[float, Floats]:
    """A piece's power and its rows of evidence, mean cosine, mean sine and mean log ratio, shape (4, bins)."""
    band = SpeechBand.of(samples - samples[:, :1], rate)
    power = band.spectrum.real**2 + band.spectrum.imag**2 + np.float32(1e-18)
    both = np.sqrt(power[0]) * np.sqrt(power[-1])
    clear = both > _ABOVE_NOISE * np.sort(both, axis=1)[:, both.shape[1] // 5, None]
    count = clear.sum(axis=1) + 1e-6
    phase = np.vecdot(band.spectrum[-1], band.spectrum[0] * (clear / both)) / count
    scales = np.log((band.powers + 1e-100) / power.sum(axis=(1, 2)))
    level = (np.log(power[0] / power[-1]) * clear).sum(axis=1) / count + scales[0] - scales[-1]
    evidence = count / (count + 0.1 * both.shape[1])
    return float(band.powers.sum()), np.array([evidence, phase.real, phase.imag, level], np.float32)


def _comparable(measures: Floats) -> Floats:
    """Signatures, shape (pieces, features), that do not depend on the channels' gains."""
    evidence, level = measures[:, :1], measures[:, 3]
    level -= np.vdot(evidence, level) / (evidence.sum() + 1e-6)
    np.tanh(level / 2, out=level)
    return (evidence * measures[:, 1:]).reshape(len(measures), -1)


def _diverse(signatures: Floats, given: list[int]) -> list[int]:
    """Add to `given`, each time, the piece that a regression on those before predicts worst."""
    novelty = np.vecdot(signatures, signatures)
    ridge = 0.5 * novelty.max() + 1e-6
    chosen: list[int] = []
    explained = np.zeros((PIECES, len(signatures)), np.float32)
    waiting = list(dict.fromkeys(given))
    for row in explained:
        index = waiting.pop() if waiting else int(novelty.argmax())
        row[:] = (signatures @ signatures[index] - explained[:, index] @ explained) / np.sqrt(novelty[index] + ridge)
        novelty -= row**2
        novelty[index] = -np.inf
        chosen.append(index)
    return sorted(chosen)


def _hinted(edges: Doubles, hints: Sequence[Hint]) -> NDArray[np.bool_]:
    hinted = np.zeros(len(edges) - 1, np.bool_)
    for hint in hints:
        for box in hint.boxes if hint.kind != "erase" else ():
            hinted |= (edges[:-1] < box.stop) & (edges[1:] > box.start)
    return hinted


def _spread(indices: NDArray[np.intp], count: int) -> list[int]:
    """At most `count` of them, evenly spaced."""
    count = min(count, len(indices))
    return [int(indices[(2 * place + 1) * len(indices) // (2 * count)]) for place in range(count)]
