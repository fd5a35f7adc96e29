"""First guesses at the talkers' delays and levels, from the onsets that reach the microphones before any echo.

Each frame votes through its coherent onset bins. Seeds are the frames that, one by one, best explain the others, so
a soft talker needs only a few clear frames, and two talkers at nearly one delay stay apart.
"""

import functools

import numpy as np

from engine.arrays import Doubles, Floats, Spectrum
from engine.compute.elementary import f32
from engine.compute.jit import kernel
from engine.compute.threads import spread

# In samples: fine enough for microphones 2 cm apart, and wide enough for 1.5 m.
_FAR = np.arange(4.25, 72, 0.25)
LAGS = np.concatenate([-_FAR[::-1], np.arange(-64, 65) / 16, _FAR])
_MOST_VOTERS = 600
_TOLERANCE = 0.02


def onset_votes(spectrum: Spectrum) -> Floats:
    """Each bin's direction on the unit sphere times its weight, with the weight first: shape (4, bins, frames)."""
    votes = np.zeros((4, *spectrum.shape[1:]), np.float32)
    floor = f32(1e-6 * spectrum.shape[1])
    spread(_vote, spectrum.shape[1], spectrum.view(np.float32), floor, votes)
    votes[:, :3] = votes[:, -2:] = 0
    return votes


def correlations(votes: Floats) -> Floats:
    """How far votes of shape (4, bins, voters) agree with each of `LAGS`, shape (voters, lags)."""
    return votes[2:].reshape(2 * votes.shape[1], -1).T @ _steering(votes.shape[1])


def find_seeds(votes: Floats, count: int) -> tuple[Doubles, Doubles]:
    """The delays in samples and the tilts (the level difference over the sum) of `count` seeds, best first."""
    mass = votes[0].sum(axis=0) + 1e-3
    voters = np.argsort(mass)[-min(_MOST_VOTERS, len(mass) // 2 + 1) :]
    votes, mass = votes[:, :, voters], mass[voters]
    agreement = correlations(votes) / (mass[:, None] + 0.02)
    lags, tilts = agreement.argmax(axis=1), votes[1].sum(axis=0) / mass
    peaks = agreement.max(axis=1)
    lengths = np.hypot(peaks, tilts) + 1e-6
    cosines = agreement[:, lags] * (peaks / lengths) + np.outer(tilts, tilts / lengths)
    closeness = -np.log(1 + _TOLERANCE - cosines)  # (voters, candidates)
    weights = np.sqrt(mass) * lengths**2
    explained = np.zeros((len(voters), 1), np.float32)
    chosen = []
    for _ in range(count):
        chosen.append((weights @ np.maximum(closeness, explained)).argmax())
        explained = np.maximum(explained, closeness[:, chosen[-1:]])
    return LAGS[lags[chosen]], (tilts / lengths)[chosen].astype(np.float64)


def directions_of(votes: Floats) -> tuple[Doubles, Doubles]:
    """The delay and the tilt on which the bins of each voter agree best, for votes of shape (4, bins, voters)."""
    agreement, tilts = correlations(votes), votes[1].sum(axis=0, dtype=np.float64)
    return LAGS[agreement.argmax(axis=1)], tilts / (np.hypot(agreement.max(axis=1), tilts) + 1e-9)


@functools.cache
def _steering(bins: int) -> Floats:
    phases = np.outer(np.linspace(0, np.pi, bins), LAGS).astype(np.float32)
    return np.concatenate([np.cos(phases), np.sin(phases)])


@kernel
def _vote(low: int, high: int, spectrum: Floats, floor: np.float32, votes: Floats) -> None:
    frames = votes.shape[2]
    own = np.empty((4, frames), np.float32)
    for f in range(low, high):
        for t in range(frames):
            a, b = spectrum[0, f, 2 * t], spectrum[0, f, 2 * t + 1]
            c, d = spectrum[1, f, 2 * t], spectrum[1, f, 2 * t + 1]
            first, second = f32(0.5) * (a * a + b * b), f32(0.5) * (c * c + d * d)
            own[0, t], own[1, t] = first + second + floor, second - first
            own[2, t], own[3, t] = c * a + d * b, d * a - c * b
        for t in range(frames - 4):
            now = own[0, t + 3]
            onset = max(f32(1) - (own[0, t] + own[0, t + 1]) / (now + now), f32(0))
            power = own[0, t + 2] + now + own[0, t + 4]
            tilt = own[1, t + 2] + own[1, t + 3] + own[1, t + 4]
            real = own[2, t + 2] + own[2, t + 3] + own[2, t + 4]
            imaginary = own[3, t + 2] + own[3, t + 3] + own[3, t + 4]
            coherence = (tilt * tilt + real * real + imaginary * imaginary) / (power * power)
            squared = coherence * coherence
            weight = onset * onset * onset * squared * squared * coherence
            votes[0, f, t + 3] = weight
            votes[1, f, t + 3] = weight * own[1, t + 3] / now
            votes[2, f, t + 3] = weight * own[2, t + 3] / now
            votes[3, f, t + 3] = weight * own[3, t + 3] / now
