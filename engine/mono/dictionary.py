"""A voice as pairs of an excitation and an all-pole filter, learned by sparse factorization of its magnitudes."""

import functools
import importlib.resources
from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats
from engine.audio.stft import Stft
from engine.compute.threads import each
from engine.mono.factorization import FLOOR, SPARSITY, pulls, unit_norm, updated_gains, updated_spectra
from engine.separation.method import RATE
from engine.sourcefilter.allpole import autocorrelator, inverse_responses, levinson
from engine.steps import Work
from engine.svf.observation import power_density

STFT = Stft.lasting(64, RATE)
MOST_PAIRS = 256
_FRAMES_PER_PAIR = 3
_ORDER = 12
_ITERATIONS = 10
_MOST_FRAMES_PER_PAIR = 16
_FRAMES_AT_ONCE = 512


@dataclass(frozen=True, eq=False)
class Dictionary:
    """Pair k sounds as excitation k through filter k. Bins run evenly from 0 Hz to 8 kHz."""

    excitations: Floats  # magnitudes, shape (pairs, bins)
    ar_coefficients: Floats  # shape (pairs, order)
    gains: Floats  # how much of each pair's unit-norm spectrum the examples held on average, shape (pairs,)

    def spectra(self, pitch: float = 1.0) -> Floats:
        """Each pair's magnitudes at unit norm, shape (bins, pairs), with the pitch times `pitch` and the same vowel."""
        places = np.minimum(np.arange(STFT.bins) / pitch, STFT.bins - 1)
        below = np.minimum(places.astype(int), STFT.bins - 2)
        share = (places - below).astype(np.float32)
        excitations = self.excitations[:, below] * (1 - share) + self.excitations[:, below + 1] * share
        return unit_norm((excitations * _responses(self.ar_coefficients)).T)


def magnitudes_of(samples: Floats) -> Floats:
    """What a dictionary describes, shape (bins, frames), for one channel at `RATE` and a mean power of one."""
    return np.sqrt(power_density(STFT.forward(samples), STFT)) + FLOOR


def dictionary_steps(samples: Floats, seed: int, most_pairs: int = MOST_PAIRS) -> Work[Dictionary]:
    """Learn from one channel at `RATE` and a mean power of one."""
    rng, pieces = np.random.default_rng(seed), np.array_split(samples, -(-len(samples) // (20 * RATE)))
    parts = []
    for piece in pieces:
        frames = magnitudes_of(piece)[:, 1:-1]
        parts.append(
            frames[:, np.sort(rng.permutation(frames.shape[1])[: most_pairs * _MOST_FRAMES_PER_PAIR // len(pieces)])]
        )
        yield 0.2 * len(parts) / len(pieces)
    frames = np.hstack(parts)
    odds = np.sqrt(frames.sum(axis=0), dtype=np.float64)
    pairs = min(max(len(odds) // _FRAMES_PER_PAIR, 1), most_pairs)
    spectra = unit_norm(frames[:, rng.choice(len(odds), pairs, replace=False, p=odds / odds.sum())])
    spectra = unit_norm(spectra + np.float32(0.05) * spectra.mean(axis=1, keepdims=True))
    blocks = [frames[:, first : first + _FRAMES_AT_ONCE].copy() for first in range(0, len(odds), _FRAMES_AT_ONCE)]
    gains = each(lambda block: _likeliest_gains(spectra, block), blocks)

    def improve(index: int) -> Floats:
        gains[index] = updated_gains(spectra, gains[index], blocks[index], SPARSITY)
        return pulls(spectra, gains[index], blocks[index]) @ gains[index].T

    for iteration in range(_ITERATIONS):
        yield 0.2 + 0.8 * iteration / _ITERATIONS
        wanted = np.sum(each(improve, range(len(blocks))), axis=0)
        totals = np.sum([block.sum(axis=1) for block in gains], axis=0)
        spectra = updated_spectra(spectra, wanted, totals)
    return _taken_apart(spectra, totals / np.float32(len(odds)))


@functools.cache
def general_dictionary() -> Dictionary:
    """The dictionary for anybody's speech, which `training/speech_prior.py` makes."""
    with (importlib.resources.files("resources") / "speech_dictionary.npz").open("rb") as file, np.load(file) as arrays:
        return Dictionary(**{name: values.astype(np.float32) for name, values in arrays.items()})


def _likeliest_gains(spectra: Floats, magnitudes: Floats) -> Floats:
    """A start in which each frame is mostly the spectra that it resembles."""
    likeness = spectra.T @ magnitudes
    gains = np.maximum(likeness / likeness.max(axis=0), np.float32(0.01)) ** 8 + np.float32(1e-3)
    return gains * (magnitudes.sum(axis=0) / (spectra.sum(axis=0) @ gains))


def _taken_apart(spectra: Floats, gains: Floats) -> Dictionary:
    """Linear prediction finds each spectrum's filter, and what is left is its excitation."""
    lags = np.square(spectra.T, dtype=np.float64) @ autocorrelator(_ORDER, STFT.bins)
    coefficients = levinson(lags, 1e-5).astype(np.float32)
    return Dictionary(np.ascontiguousarray(spectra.T / _responses(coefficients)), coefficients, gains)


def _responses(coefficients: Floats) -> Floats:
    inverse = np.abs(inverse_responses(coefficients.astype(np.float64), STFT.bins))
    return (1 / np.maximum(inverse, 1e-6)).astype(np.float32)
