"""The method `mono`: one microphone, with an example of a voice or of the noise."""

import functools
import itertools
from collections.abc import Generator, Iterator
from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Floats, Spectrum
from engine.mono.bands import BANDS, band_frequencies, bands_below, unbanded
from engine.mono.dictionary import STFT
from engine.mono.explain import ITERATIONS, explain
from engine.mono.features import Mixture, band_magnitudes
from engine.mono.refine import plain_masks, refined_masks
from engine.mono.sources import Source
from engine.mono.teaching import steady_noise, taught_by_hints, taught_by_masks, without_noise
from engine.separation.hints import Hint, ruled_out
from engine.separation.method import RATE, Estimate, Guidance
from engine.separation.settings import SeparationSettings
from engine.voices.bandwidth import bandwidth_of

_ABSENT = np.float32(1e-8)
_TOP_BANDS = 12  # their masks also serve the bands above those in use
_FIRST_ITERATIONS = 12  # of the separation from which everything else is learned
_LEARNING = 0.4  # its share of the progress


@dataclass(frozen=True)
class _Scene:
    """What stays the same from one block of a recording to the next."""

    sources: tuple[Source, ...]
    talkers: int  # a source after theirs is the background
    iterations: int


@dataclass(frozen=True)
class _Block:
    """Sound that is separated in one piece."""

    mixture: Mixture
    length: int
    allowed: Floats | None  # (sources, all bands, frames): 1, or nearly 0 where hints rule a source out

    @property
    def gates(self) -> Floats | None:
        """`allowed` in the bands that are in use."""
        return None if self.allowed is None else self.allowed[:, : len(self.mixture.magnitudes)]

    def masked(self, masks: Floats) -> Floats:
        """Tracks (sources, channels, samples) from masks (sources, bands in use, frames)."""
        above = masks[:, -_TOP_BANDS:].mean(axis=1, keepdims=True).repeat(BANDS - masks.shape[1], axis=1)
        masks = np.concatenate([masks, above], axis=1)
        if self.allowed is not None:
            masks = (masks + np.float32(1e-4)) * self.allowed
            masks /= masks.sum(axis=0)
        return STFT.inverse(unbanded(masks)[:, None] * self.mixture.spectrum, self.length)

    def shared_out(self, parts: Floats) -> Floats:
        """Tracks from the sources' magnitudes alone."""
        return self.masked(plain_masks(parts))


def fit(samples: Floats, settings: SeparationSettings, guidance: Guidance) -> Iterator[Estimate]:
    """Separate the voices, then everything else if there is room for it, then the noise if there is one."""
    spectrum, voices, noise = STFT.forward(samples), guidance.voices, guidance.noise
    heard = bandwidth_of(np.square(np.abs(spectrum)).mean(axis=0))
    bands = bands_below(min([heard, *(voice.bandwidth for voice in voices)]))
    background = Source.noise(noise.dictionary, bands) if noise else steady_noise(band_magnitudes(spectrum, bands))
    cleaned = [without_noise(voice.dictionary, noise.dictionary) if noise else voice.dictionary for voice in voices]
    sources = [Source.talker(own, voice.seconds, bands) for own, voice in zip(cleaned, voices, strict=True)]
    least_talkers = settings.talkers or (1 if noise else 2)
    if others := len(voices) < max(least_talkers, 1 if background else 2):
        sources.append(Source.anybody(bands))
    talkers = min(len(sources), settings.talkers or len(sources))
    if background:
        sources.append(background)
    scene = _Scene(tuple(sources), talkers, settings.iterations or ITERATIONS)
    block, scene = _hinted(spectrum, samples.shape[1], guidance.hints, scene)
    learning = _LEARNING if voices and others else 0
    if learning:
        first = replace(scene, iterations=min(scene.iterations, _FIRST_ITERATIONS))
        parts, masks = yield from _separate(block, first, "Learning everything else", 0, learning)
        scene = replace(scene, sources=taught_by_masks(scene.sources, block.mixture.magnitudes, parts, masks))
    yield from _separate(block, scene, begin=learning)


def _follow(scene: _Scene, samples: Floats, hints: tuple[Hint, ...]) -> Iterator[Estimate]:
    yield from _separate(*_hinted(STFT.forward(samples), samples.shape[1], hints, scene))


def _hinted(spectrum: Spectrum, length: int, hints: tuple[Hint, ...], scene: _Scene) -> tuple[_Block, _Scene]:
    """A block under its hints, and the scene with what they teach."""
    magnitudes = band_magnitudes(spectrum, len(scene.sources[0].profile))
    block = _Block(Mixture.of(spectrum, magnitudes), length, _allowed(hints, scene, magnitudes.shape[1]))
    if block.gates is not None and scene.talkers > 1:
        scene = replace(scene, sources=taught_by_hints(scene.sources, magnitudes, block.gates[: scene.talkers] == 1))
    return block, scene


def _separate(
    block: _Block, scene: _Scene, stage: str = "Fitting the dictionaries", begin: float = 0, end: float = 1
) -> Generator[Estimate, None, tuple[Floats, Floats]]:
    """Explain and refine, while the progress goes from `begin` to `end`. Returns the sources' magnitudes and masks."""
    explanations = itertools.islice(explain(block.mixture.magnitudes, scene.sources, block.gates), scene.iterations)
    for iteration, (parts, cost) in enumerate(explanations, 1):
        progress = begin + 0.7 * (end - begin) * iteration / scene.iterations
        estimate = Estimate(stage, progress, cost, scene.talkers, functools.partial(block.shared_out, parts))
        yield estimate
    for masks in refined_masks(block.mixture, scene.sources, parts):
        if masks is None:
            progress += (end - progress) / 4
            yield replace(estimate, progress=progress)
    assert masks is not None
    follow = functools.partial(_follow, scene) if end == 1 else None
    yield replace(estimate, progress=end, render=functools.partial(block.masked, masks), follow=follow)
    return parts, masks


def _allowed(hints: tuple[Hint, ...], scene: _Scene, frames: int) -> Floats | None:
    """Naming one of several talkers does not bring the noise back."""
    named = scene.talkers if scene.talkers > 1 else len(scene.sources)
    absent = np.zeros((len(scene.sources), BANDS, frames), np.bool_)
    absent[:named] = ruled_out(hints, named, band_frequencies(), STFT.times(frames, RATE))
    return np.where(absent & ~absent.all(axis=0), _ABSENT, np.float32(1)) if absent.any() else None
