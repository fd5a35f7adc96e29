"""The method `mono`: one microphone, with an example of a voice or of the noise."""

import functools
import itertools
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Floats, Spectrum
from engine.mono.bands import BANDS, band_frequencies, bands_below, unbanded
from engine.mono.dictionary import STFT
from engine.mono.explain import ITERATIONS, explain
from engine.mono.features import Mixture, band_magnitudes
from engine.mono.refine import plain_masks, refined_masks
from engine.mono.sources import Source
from engine.separation.hints import Hint, ruled_out
from engine.separation.method import RATE, Estimate, Guidance
from engine.separation.settings import SeparationSettings
from engine.voices.bandwidth import bandwidth_of

_ABSENT = np.float32(1e-8)
_TOP_BANDS = 12  # their masks also serve the bands above those in use
_EXPLAINING = 0.8  # of the progress
_ALONE = 0.9  # the share of a frame that hints must give to one talker, for it to become an example
_HINTED_EXAMPLES = 96  # frames for each talker


@dataclass(frozen=True)
class _Scene:
    """What stays the same from one block of a recording to the next."""

    sources: tuple[Source, ...]
    talkers: int  # a source after theirs is the background
    iterations: int


def fit(samples: Floats, settings: SeparationSettings, guidance: Guidance) -> Iterator[Estimate]:
    """Separate the voices, then everything else if there is room for it, then the noise."""
    spectrum, voices, noise = STFT.forward(samples), guidance.voices, guidance.noise
    heard = bandwidth_of(np.square(np.abs(spectrum)).mean(axis=0))
    bands = bands_below(min([heard, *(voice.bandwidth for voice in voices)]))
    sources = [Source.talker(voice.dictionary, voice.seconds, bands) for voice in voices]
    if len(voices) < max(settings.talkers or 1, 1 if noise else 2):
        sources.append(Source.anybody(bands))
    talkers = min(len(sources), settings.talkers or len(sources))
    if noise:
        sources.append(Source.noise(noise.dictionary, bands))
    scene = _Scene(tuple(sources), talkers, settings.iterations or ITERATIONS)
    yield from _separate(spectrum, samples.shape[1], guidance.hints, scene)


def _follow(scene: _Scene, samples: Floats, hints: tuple[Hint, ...]) -> Iterator[Estimate]:
    yield from _separate(STFT.forward(samples), samples.shape[1], hints, scene)


def _separate(spectrum: Spectrum, length: int, hints: tuple[Hint, ...], scene: _Scene) -> Iterator[Estimate]:
    magnitudes = band_magnitudes(spectrum, len(scene.sources[0].profile))
    allowed = _allowed(hints, scene, magnitudes.shape[1])
    gates = None if allowed is None else allowed[:, : len(magnitudes)]
    if gates is not None and scene.talkers > 1:
        scene = _taught(scene, magnitudes, gates)

    def render(masks: Floats) -> Floats:
        above = masks[:, -_TOP_BANDS:].mean(axis=1, keepdims=True).repeat(BANDS - len(magnitudes), axis=1)
        masks = np.concatenate([masks, above], axis=1)
        if allowed is not None:
            masks = (masks + np.float32(1e-4)) * allowed
            masks /= masks.sum(axis=0)
        return STFT.inverse(unbanded(masks)[:, None] * spectrum, length)

    def render_plain(parts: Floats) -> Floats:
        return render(plain_masks(parts))

    explanations = itertools.islice(explain(magnitudes, scene.sources, gates), scene.iterations)
    for iteration, (parts, cost) in enumerate(explanations, 1):
        progress, rendering = _EXPLAINING * iteration / scene.iterations, functools.partial(render_plain, parts)
        estimate = Estimate("Fitting the dictionaries", progress, cost, scene.talkers, rendering)
        yield estimate
    for masks in refined_masks(Mixture.of(spectrum, magnitudes), scene.sources, parts):
        if masks is None:
            progress += (1 - progress) / 4
            yield replace(estimate, progress=progress)
        else:
            follow = functools.partial(_follow, scene)
            yield replace(estimate, progress=1.0, render=functools.partial(render, masks), follow=follow)


def _allowed(hints: tuple[Hint, ...], scene: _Scene, frames: int) -> Floats | None:
    """1, or nearly 0 where hints rule a source out. Naming one of several talkers does not bring the noise back."""
    named = scene.talkers if scene.talkers > 1 else len(scene.sources)
    absent = np.zeros((len(scene.sources), BANDS, frames), np.bool_)
    absent[:named] = ruled_out(hints, named, band_frequencies(), STFT.times(frames, RATE))
    return np.where(absent & ~absent.all(axis=0), _ABSENT, np.float32(1)) if absent.any() else None


def _taught(scene: _Scene, magnitudes: Floats, gates: Floats) -> _Scene:
    """Frames that hints give to one talker join that talker's dictionary, and so mend other parts of the recording."""
    sources, power = list(scene.sources), np.square(magnitudes)
    energies, present = power.sum(axis=0), gates[: scene.talkers] == 1
    for talker, own in enumerate(present):
        alone = (power * (own & (present.sum(axis=0) == 1))).sum(axis=0) > _ALONE * energies
        frames = np.flatnonzero(alone & (energies > 0.1 * energies.mean()))
        if len(frames):
            sources[talker] = sources[talker].with_spectra(
                magnitudes[:, frames[:: -(-len(frames) // _HINTED_EXAMPLES)]]
            )
    return replace(scene, sources=tuple(sources))
