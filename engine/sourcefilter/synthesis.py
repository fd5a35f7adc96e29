"""Hear a decomposition. Every sound has the recording's rate, channels, bandwidth and length."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from typing import TYPE_CHECKING

import numpy as np

from engine.arrays import Floats, Spectrum
from engine.audio.scratch import require_scratch
from engine.audio.sound import Sound
from engine.errors import SettingError
from engine.sourcefilter.divergence import POWER_FLOOR
from engine.sourcefilter.model import SourceFilterModel
from engine.sourcefilter.ripple import colours
from engine.steps import Work

if TYPE_CHECKING:
    from engine.sourcefilter.result import Decomposition

Pair = tuple[int, int]  # an excitation and a filter of the sorted model, counted from 0

# From the model of some frames, their power, their spectrum and the first one's number to the tracks' spectra.
Shaper = Callable[[SourceFilterModel, Floats, Spectrum, int], Iterable[Spectrum]]


def tracks_steps(result: Decomposition, into: tuple[Sound, ...] | None = None) -> Work[tuple[Sound, ...]]:
    """The reconstruction, which is the model's magnitude with the recording's phase, and the residual.

    Two empty sounds given as `into` receive them, and can be played while they grow.
    """

    def shape(model: SourceFilterModel, power: Floats, spectrum: Spectrum, first: int) -> list[Spectrum]:
        return [_with_power(model.power(), power, spectrum)]

    return _render(result, shape, 1, with_rest=True, into=into)


def groups_steps(result: Decomposition, groups: Iterable[Collection[Pair]]) -> Work[tuple[Sound, ...]]:
    """Each group of pairs' share of the recording, then the rest, which makes the sum the recording itself."""
    rows = [_rows(result.unsorted, group) for group in groups]
    if sum(map(len, rows)) != len(set().union(*rows)):
        raise SettingError("A pair can be in only one group.")
    return _render(result, _shares(rows), len(rows), with_rest=True)


def part_steps(result: Decomposition, pairs: Collection[Pair], frames: range | None = None) -> Work[Sound]:
    """These pairs' share of the recording, or of some of its frames."""
    return _render_one(result, _shares([_rows(result.unsorted, pairs)]), frames)


def bare_source_steps(result: Decomposition, frames: range | None = None) -> Work[Sound]:
    """The model with flat filters: the voice before the mouth shapes it. Each pair keeps its power."""

    def shape(model: SourceFilterModel, power: Floats, spectrum: Spectrum, first: int) -> list[Spectrum]:
        excitations = model.excitations / model.excitations.mean(axis=1, keepdims=True)
        return [_with_power(excitations.T @ model.pair_powers().sum(axis=1), power, spectrum)]

    return _render_one(result, shape, frames)


def whisper_steps(result: Decomposition, frames: range | None = None) -> Work[Sound]:
    """The model with the harmonics of its excitations flattened, and random phases since the recording's carry pitch.

    Each excitation keeps its broad colour: the fit leaves a part of the vowels there, and the words need it.
    """
    flattened = colours(result.model.excitations, result.dictionaries.rate)

    def shape(model: SourceFilterModel, power: Floats, spectrum: Spectrum, first: int) -> list[Spectrum]:
        flat = SourceFilterModel(flattened, model.ar_coefficients, model.gains)
        wanted = flat.with_gains(model.pair_powers() / flat.pair_means()[..., None]).power()
        turns = [
            np.random.default_rng([result.settings.seed, first + frame]).random(spectrum.shape[1], np.float32)
            for frame in range(model.frames)
        ]
        magnitudes = np.abs(_with_power(wanted, power, spectrum))
        magnitudes[:, : model.bins] = np.sqrt(wanted)
        # Frames with unrelated phases lose half their power in the overlap.
        return [magnitudes * np.float32(2**0.5) * np.exp(np.complex64(2j * np.pi) * np.stack(turns, axis=1))]

    return _render_one(result, shape, frames)


def _shares(groups: list[list[int]]) -> Shaper:
    """The Wiener filter of each group of pairs."""

    def shape(model: SourceFilterModel, power: Floats, spectrum: Spectrum, first: int) -> Iterable[Spectrum]:
        spectra, gains = model.pair_spectra(), model.pair_gains()
        whole = spectra.T @ gains
        for group in groups:
            yield spectrum * _ratio(spectra[group].T @ gains[group], whole, spectrum.shape[1])

    return shape


def _rows(model: SourceFilterModel, pairs: Collection[Pair]) -> list[int]:
    excitations, filters = model.gains.shape[:2]
    for excitation, filter in pairs:
        if not (0 <= excitation < excitations and 0 <= filter < filters):
            raise SettingError(
                f"A model of {excitations} excitations and {filters} filters has no pair ({excitation}, {filter})."
            )
    return sorted({excitation * filters + filter for excitation, filter in pairs})


def _ratio(part: Floats, whole: Floats, bins: int) -> Floats:
    """`part / whole`, carried on to `bins` bins with its value over the top octave."""
    ratio = np.empty((bins, part.shape[1]), np.float32)
    np.divide(part, whole, out=ratio[: len(part)])
    ratio[len(part) :] = part[len(part) // 2 :].sum(axis=0) / whole[len(part) // 2 :].sum(axis=0)
    return ratio


def _with_power(wanted: Floats, power: Floats, spectrum: Spectrum) -> Spectrum:
    """`spectrum`, whose modelled bins have `power`, scaled to the `wanted` power."""
    return spectrum * np.sqrt(_ratio(wanted, power + np.float32(POWER_FLOOR), spectrum.shape[1]))


def _render_one(result: Decomposition, shape: Shaper, frames: range | None) -> Work[Sound]:
    (sound,) = yield from _render(result, shape, 1, False, frames)
    return sound


def _render(
    result: Decomposition,
    shape: Shaper,
    count: int,
    with_rest: bool,
    frames: range | None = None,
    into: tuple[Sound, ...] | None = None,
) -> Work[tuple[Sound, ...]]:
    """The tracks begin at the centre of the first frame."""
    observation = result.observation
    sound, hop = observation.sound, observation.stft.hop
    samples_each = len(frames) * hop if frames else observation.length
    require_scratch((count + with_rest) * sound.channels * samples_each, "The model's sound")
    tracks = into or tuple(Sound(sound.rate, sound.channels) for _ in range(count + with_rest))

    def add(first: int, stop: int) -> None:
        length = min(stop * hop, observation.length) - first * hop
        if length <= 0:
            return
        stop = min(stop + 1, observation.frames)  # the samples between two frames' centres need both
        spectrum = observation.spectrum(first, stop)
        rest = observation.samples(first * hop, first * hop + length)
        shaped = shape(result.during(first, stop), observation.power_of(spectrum), spectrum, first)
        for track, track_spectrum in zip(tracks[:count], shaped, strict=True):
            samples = observation.stft.inverse(track_spectrum, length) * np.float32(observation.level)
            track.append(samples)
            rest -= samples
        if with_rest:
            tracks[-1].append(rest)

    yield from result.walk(add, frames)
    return tracks
