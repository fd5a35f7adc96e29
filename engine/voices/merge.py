"""Add what was learned from further examples to a voice."""

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats
from engine.mono.dictionary import Dictionary
from engine.svf.prior import SpectralPrior
from engine.voices.voice import Voice

_MOST_COMPONENTS, _MOST_PAIRS = 64, 384  # beyond these, the least used go


def merged(voice: Voice, more: Voice) -> Voice:
    """`voice` with the Gaussians and pairs of `more`, each weighted by the seconds that it was learned from."""
    both, seconds = (voice, more), voice.seconds + more.seconds
    weights = np.concatenate([each.prior.weights * (each.seconds / seconds) for each in both])
    kept = _largest(weights, _MOST_COMPONENTS)
    prior = SpectralPrior(
        weights[kept] / weights[kept].sum(),
        np.vstack([each.prior.means for each in both])[kept],
        np.vstack([each.prior.variances for each in both])[kept],
    )
    gains = np.concatenate([each.dictionary.gains * (each.seconds / seconds) for each in both])
    filters = [each.dictionary.ar_coefficients for each in both]
    order, kept = max(table.shape[1] for table in filters), _largest(gains, _MOST_PAIRS)
    dictionary = Dictionary(
        np.vstack([each.dictionary.excitations for each in both])[kept],
        np.vstack([np.pad(table, ((0, 0), (0, order - table.shape[1]))) for table in filters])[kept],
        gains[kept],
    )
    return Voice(voice.name, seconds, max(voice.bandwidth, more.bandwidth), prior, dictionary)


def _largest(values: Floats, count: int) -> NDArray[np.intp]:
    return np.sort(np.argsort(-values, kind="stable")[:count])
