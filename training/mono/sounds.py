"""Random noises, rooms and microphones. No recorded noise is used, so every real one is new to the network."""

import numpy as np
import scipy.fft

from engine.arrays import Floats
from engine.separation.method import RATE


def unit(samples: np.ndarray) -> Floats:
    """At a mean power of one."""
    return (samples / (np.sqrt(np.mean(np.square(samples))) + 1e-9)).astype(np.float32)


def coloured(samples: np.ndarray, rng: np.random.Generator, depth_db: float, peaks: int = 0) -> Floats:
    """Through a random filter: a tilt, broad bumps of about `depth_db`, and narrow resonances."""
    size = scipy.fft.next_fast_len(len(samples), real=True)
    hertz = np.linspace(0, RATE / 2, 2049)
    octaves = np.log2(hertz / 1000 + 0.03)
    knots = np.linspace(octaves[0], octaves[-1], rng.integers(4, 14))
    decibels = np.interp(octaves, knots, rng.normal(0, depth_db, len(knots))) + rng.normal(0, depth_db / 2) * octaves
    for centre in 2 ** rng.uniform(6, 12.9, peaks):
        decibels += rng.uniform(4, 22) / (1 + ((hertz - centre) / (centre * 10 ** rng.uniform(-2.2, -1))) ** 2)
    gains = np.interp(np.linspace(0, RATE / 2, size // 2 + 1), hertz, 10 ** (decibels / 20)).astype(np.float32)
    return unit(scipy.fft.irfft(scipy.fft.rfft(samples.astype(np.float32), size) * gains, size)[: len(samples)])


def reverberant(samples: Floats, rng: np.random.Generator) -> Floats:
    """In a room whose echo lasts 0.15 to 0.6 s and lies up to 15 dB below the direct sound."""
    length = int(rng.uniform(0.15, 0.6) * RATE)
    response = rng.standard_normal(length) * 1e-3 ** np.linspace(0, 1, length)
    response *= 10 ** (rng.uniform(-15, 0) / 20) / np.linalg.norm(response)
    response[0] = 1
    size = scipy.fft.next_fast_len(len(samples) + length, real=True)
    spectrum = scipy.fft.rfft(samples, size) * scipy.fft.rfft(response.astype(np.float32), size)
    return unit(scipy.fft.irfft(spectrum, size)[: len(samples)])


def noise(length: int, talkers: list[Floats], rng: np.random.Generator) -> Floats:
    """A steady floor with any of a swelling noise, knocks, mishaps, a machine's tones and a crowd."""
    total = _hiss(length, rng) * 10 ** rng.uniform(-0.7, 0)
    for odds, make in ((0.45, _swelling), (0.5, _knocks), (0.6, _mishaps), (0.2, _tones)):
        if rng.random() < odds:
            total += make(length, rng) * 10 ** rng.uniform(-0.6, 0.15)
    if rng.random() < 0.1:
        crowd = [np.resize(talkers[index][rng.integers(RATE) :], length) for index in rng.choice(len(talkers), 8)]
        total += reverberant(np.sum(crowd, axis=0), rng)
    return unit(total)


def _hiss(length: int, rng: np.random.Generator) -> Floats:
    return coloured(rng.standard_normal(length, np.float32), rng, rng.uniform(1, 6), peaks=rng.integers(6))


def _wandering(length: int, hertz: float, rng: np.random.Generator) -> np.ndarray:
    knots = int(length / RATE * hertz) + 2
    return np.interp(np.linspace(0, knots - 1, length), np.arange(knots), rng.standard_normal(knots))


def _swelling(length: int, rng: np.random.Generator) -> Floats:
    hertz = 10 ** rng.uniform(-0.3, 1.4)
    regular = np.sin(2 * np.pi * hertz * np.arange(length) / RATE)
    course = regular if rng.random() < 0.3 else _wandering(length, hertz, rng)
    return unit(_hiss(length, rng) * np.exp(rng.uniform(0.2, 1.1) * course))


def _knocks(length: int, rng: np.random.Generator) -> Floats:
    """Two kinds of object, struck at random or in a rhythm. Each thuds, and may ring."""
    seconds, total = np.arange(RATE // 2) / RATE, np.zeros(length + RATE // 2, np.float32)
    for _ in range(2):
        count = int(10 ** rng.uniform(-0.4, 0.9) * length / RATE) + 1
        starts = np.arange(count) * length // count if rng.random() < 0.25 else rng.integers(length, size=count)
        thuds, decay = _hiss(RATE, rng), np.exp(-seconds / 10 ** rng.uniform(-2.6, -1.1))
        partials = np.sin(2 * np.pi * 2 ** rng.uniform(8.5, 12.9, (6, 1)) * seconds)
        partials *= np.exp(-seconds / 10 ** rng.uniform(-2, -0.8, (6, 1))) * rng.choice([0, 0.3, 1])
        for start in starts:
            knock = thuds[rng.integers(RATE // 2) :][: RATE // 2] * decay + rng.standard_normal(6) @ partials
            total[start : start + RATE // 2] += knock * rng.lognormal(0, 0.7)
    return unit(total[:length])


def _mishaps(length: int, rng: np.random.Generator) -> Floats:
    """One or two sudden thumps or rattles, unlike the rest of the noise."""
    total = np.zeros(length, np.float32)
    for _ in range(rng.integers(1, 3)):
        size = int(2 ** rng.uniform(10, 13.2))
        burst = _hiss(size, rng)
        if rng.random() < 0.4:
            steepness = 1 + (scipy.fft.rfftfreq(size, 1 / RATE) / rng.uniform(50, 300)) ** 3
            burst = scipy.fft.irfft(scipy.fft.rfft(burst) / steepness, size)
        else:
            burst = burst * np.exp(-rng.uniform(0, 5) * (np.arange(size) * rng.uniform(8, 40) / RATE % 1))
        total[rng.integers(length - size) :][:size] += unit(burst * np.linspace(1, 0, size) ** rng.uniform(0.3, 3))
    return unit(total)


def _tones(length: int, rng: np.random.Generator) -> Floats:
    pitch = 2 ** rng.uniform(5, 11) * (1 + 10 ** rng.uniform(-4, -1.7) * _wandering(length, 1, rng))
    harmonics = np.arange(1, min(int(7500 / pitch.max()), rng.integers(1, 30)) + 1)
    cycle = (
        rng.lognormal(0, 1, len(harmonics)) / harmonics @ np.sin(np.outer(harmonics, np.arange(4096) * np.pi / 2048))
    )
    return unit(cycle[(np.cumsum(pitch) * 4096 / RATE).astype(int) % 4096])
