"""Turn the dictionaries' explanation into masks, with the network's corrections."""

import itertools
from collections.abc import Generator, Iterator, Sequence

import numpy as np

from engine.arrays import Floats
from engine.compute.threads import each
from engine.mono.factorization import TINY
from engine.mono.features import Mixture, Side, features
from engine.mono.network import REACH, trained_network
from engine.mono.sources import Source

_FRAMES_AT_ONCE = 512
# Between talkers, the plain masks' weight in the log-odds. The network is oversure where one of them is unknown.
_DOUBT, _DOUBT_OF_ANYBODY = 0.2, 0.5
_SHARPNESS = 1.5  # the power of the magnitudes in a plain mask
_SUREST = 15  # log-odds


def plain_masks(parts: Floats) -> Floats:
    """Masks from the sources' magnitudes (sources, bands, frames) alone."""
    weights = parts**_SHARPNESS + np.float32(1e-25)
    return weights / weights.sum(axis=0)


def refined_masks(mixture: Mixture, sources: Sequence[Source], parts: Floats) -> Iterator[Floats | None]:
    """Yield None after each short step, and at last the masks in the shape of `parts`.

    If the last source is noise, it is split off first, and the talkers share what is left.
    """
    noisy = sources[-1].is_noise
    talkers = len(sources) - noisy
    weights, speech = np.ones_like(parts[:talkers]), np.ones_like(parts[0])
    if noisy:
        speech = yield from _shares(mixture, Side.of(sources[:-1], parts[:-1]), Side.of(sources[-1:], parts[-1:]))
        mixture = Mixture.of(mixture.spectrum, mixture.magnitudes * speech)
    for talker in range(talkers if talkers > 1 else 0):
        others = [other for other in range(talkers) if other != talker]
        own = Side.of(sources[talker : talker + 1], parts[talker : talker + 1])
        weights[talker] = yield from _shares(mixture, own, Side.of([sources[other] for other in others], parts[others]))
    masks = weights * (speech / weights.sum(axis=0))
    yield np.concatenate([masks, [1 - speech]]) if noisy else masks


def _shares(mixture: Mixture, own: Side, other: Side) -> Generator[None, None, Floats]:
    """The first side's mask. The network's frames are twice as far apart, so it runs on the even and the odd ones."""
    bands, frames = mixture.magnitudes.shape
    odds = np.empty((frames, bands), np.float32)
    for start, stop in itertools.pairwise([*range(0, frames, _FRAMES_AT_ONCE), frames]):
        first = max(start - 2 * REACH - 2, 0)
        heard = slice(first, stop + 2 * REACH + 2)
        told = features(mixture.during(heard), own.during(heard), other.during(heard))
        found = np.empty(told.shape[:2], np.float32)
        found[::2], found[1::2] = each(trained_network().log_odds, (told[::2], told[1::2]))
        odds[start:stop] = found[start - first : stop - first, :bands]
        yield
    if not other.is_noise:
        doubt = _DOUBT_OF_ANYBODY if min(own.knowledge, other.knowledge) < 0 else _DOUBT
        odds += doubt * (_SHARPNESS * np.log((own.magnitudes + TINY) / (other.magnitudes + TINY)).T.clip(-5, 5) - odds)
    return 1 / (1 + np.exp(-odds.T.clip(-_SUREST, _SUREST)))
