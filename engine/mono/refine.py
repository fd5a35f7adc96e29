"""Turn the dictionaries' explanation into masks, with the networks' corrections."""

import itertools
from collections.abc import Generator, Iterator, Sequence
from typing import Literal

import numpy as np

from engine.arrays import Floats
from engine.compute.threads import each
from engine.mono.features import Side, features
from engine.mono.network import REACH, network_for
from engine.mono.sources import Source

_FRAMES_AT_ONCE = 512
_SUREST = 15  # log-odds


def plain_masks(parts: Floats) -> Floats:
    """Masks from the sources' magnitudes (sources, bands, frames) alone."""
    weights = parts * np.sqrt(parts) + np.float32(1e-25)
    return weights / weights.sum(axis=0)


def refined_masks(magnitudes: Floats, sources: Sequence[Source], parts: Floats, noisy: bool) -> Iterator[Floats | None]:
    """Yield None after each short step, and at last the masks in the shape of `parts`.

    If `noisy`, the last source is noise. It is split off first, and the talkers share what is left.
    """
    talkers = len(sources) - noisy
    weights, speech = np.ones_like(parts[:talkers]), np.float32(1)
    if noisy:
        sides = Side.of(sources[:-1], parts[:-1]), Side.of(sources[-1:], parts[-1:])
        speech = yield from _shares("noise", magnitudes, *sides)
    for talker in range(talkers if talkers > 1 else 0):
        others = [other for other in range(talkers) if other != talker]
        own = Side.of(sources[talker : talker + 1], parts[talker : talker + 1])
        rest = Side.of([sources[other] for other in others], parts[others])
        weights[talker] = yield from _shares("talkers", magnitudes * speech, own, rest)
    masks = weights * (speech / weights.sum(axis=0))
    yield np.concatenate([masks, [1 - speech]]) if noisy else masks


def _shares(
    task: Literal["talkers", "noise"], magnitudes: Floats, own: Side, other: Side
) -> Generator[None, None, Floats]:
    """The first side's mask. The network's frames are twice as far apart, so it runs on the even and the odd ones."""
    bands, frames = magnitudes.shape
    network, odds = network_for(task), np.empty((frames, bands), np.float32)
    for start, stop in itertools.pairwise([*range(0, frames, _FRAMES_AT_ONCE), frames]):
        first = max(start - 2 * REACH, 0)
        heard = slice(first, stop + 2 * REACH)
        told = features(magnitudes[:, heard], own.during(heard), other.during(heard))
        found = np.empty(told.shape[:2], np.float32)
        found[::2], found[1::2] = each(network.log_odds, (told[::2], told[1::2]))
        odds[start:stop] = found[start - first : stop - first, :bands]
        yield
    return 1 / (1 + np.exp(-odds.T.clip(-_SUREST, _SUREST)))
