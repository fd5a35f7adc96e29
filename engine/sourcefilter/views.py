"""A decomposition along time and at one moment, in the size of a picture."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Doubles, Floats
from engine.sourcefilter.divergence import POWER_FLOOR
from engine.sourcefilter.formants import frame_formants
from engine.sourcefilter.measures import sparseness
from engine.sourcefilter.pitch import frame_pitches
from engine.sourcefilter.result import Decomposition
from engine.sourcefilter.synthesis import Pair
from engine.steps import Work

_LEAST_SHARE = 0.01
_LEAST_VOWEL_POWER = 0.05  # of the mean


@dataclass(frozen=True, eq=False)
class Course:
    """The gains over a stretch of time. A column is the mean of some frames; levels are relative to the mean power."""

    seconds: tuple[float, float]  # the outer edges of the columns
    pitches: Doubles  # of the excitations
    excitations_db: Doubles  # shape (excitations, columns)
    filters_db: Doubles  # shape (filters, columns)
    sparseness: Doubles  # shape (columns,)


@dataclass(frozen=True, eq=False)
class ActivePair:
    """A pair that is heard in a frame."""

    pair: Pair
    pitch: float
    share: float  # of the model's power
    spectrum_db: Floats


@dataclass(frozen=True, eq=False)
class Moment:
    """One frame's spectra, relative to the recording's mean power."""

    seconds: float
    frequencies: Doubles
    observed_db: Floats
    model_db: Floats
    active: tuple[ActivePair, ...]  # the strongest first


@dataclass(frozen=True, eq=False)
class Vowels:
    """Frames that are loud and voiced."""

    seconds: Doubles
    formants: Doubles  # F1 and F2 in hertz, shape (2, frames)
    filters: NDArray[np.intp]  # the strongest in each


def vowels_steps(result: Decomposition, start: float, stop: float, most: int, offset: float = 0) -> Work[Vowels]:
    """The vowels among at most this many frames, evenly spaced between two times. The sound begins at `offset`."""
    observation, rate = result.observation, result.observation.model_rate
    frames = range(observation.frame_at(start - offset), observation.frame_at(stop - offset) + 1)
    stride = -(-len(frames) // most)
    found: list[tuple[Doubles, Doubles, NDArray[np.intp]]] = []

    def add(first: int, stop: int) -> None:
        spaced = slice(-first % stride, None, stride)
        model = result.during(first, stop).during(spaced)
        power, powers = model.power(), model.pair_powers()
        formants = frame_formants(power, rate)
        kept = (power.mean(axis=0) > _LEAST_VOWEL_POWER) & np.isfinite(frame_pitches(power, rate) + formants[1])
        seconds = offset + observation.times(first, stop)[spaced]
        found.append((seconds[kept], formants[:, kept], powers.sum(axis=0).argmax(axis=0)[kept]))

    yield from result.walk(add, frames)
    return Vowels(*(np.concatenate(pieces, axis=-1) for pieces in zip(*found, strict=True)))


def course_steps(result: Decomposition, start: float, stop: float, columns: int, offset: float = 0) -> Work[Course]:
    """The course between two times in seconds, in at most this many columns. The sound begins at `offset`."""
    observation, (excitations, filters) = result.observation, result.unsorted.gains.shape[:2]
    frames = range(observation.frame_at(start - offset), observation.frame_at(stop - offset) + 1)
    columns = min(columns, len(frames))
    sums = np.zeros((excitations + filters + 2, columns))

    def add(first: int, stop: int) -> None:
        model = result.during(first, stop)
        powers = model.pair_powers()
        rows = np.vstack(
            [powers.sum(axis=1), powers.sum(axis=0), sparseness(model.pair_gains()), np.ones(stop - first)]
        )
        places = (np.arange(first, stop) - frames.start) * columns // len(frames)
        touched, begins = np.unique(places, return_index=True)
        sums[:, touched] += np.add.reduceat(rows, begins, axis=1)

    yield from result.walk(add, frames)
    means = sums[:-1] / sums[-1]
    levels = 10 * np.log10(means[:-1] + POWER_FLOOR)
    hop = observation.stft.hop / observation.sound.rate
    left = offset + float(observation.times(frames.start, frames.start + 1)[0]) - hop / 2
    seconds = left, left + hop * len(frames)
    return Course(seconds, result.dictionaries.pitches, levels[:excitations], levels[excitations:], means[-1])


def moment_steps(result: Decomposition, seconds: float, most: int, offset: float = 0) -> Work[Moment]:
    """The frame nearest to a time, with at most this many of its pairs. The sound begins at `offset`."""
    observation = result.observation
    frame = observation.frame_at(seconds - offset)
    yield from result.walk(lambda *_: None, range(frame, frame + 1))
    model = result.during(frame, frame + 1)
    spectra = model.pair_spectra() * model.pair_gains()
    shares = spectra.sum(axis=1) / spectra.sum()
    filters, pitches = len(model.ar_coefficients), result.dictionaries.pitches
    active = tuple(
        ActivePair(divmod(row, filters), float(pitches[row // filters]), float(shares[row]), _decibels(spectra[row]))
        for row in np.argsort(-shares)[:most].tolist()
        if shares[row] >= _LEAST_SHARE
    )
    observed, modelled = _decibels(observation.power(frame, frame + 1)[:, 0]), _decibels(spectra.sum(axis=0))
    centre = offset + float(observation.times(frame, frame + 1)[0])
    return Moment(centre, observation.frequencies, observed, modelled, active)


def _decibels(power: Floats) -> Floats:
    return 10 * np.log10(power + np.float32(POWER_FLOOR))
