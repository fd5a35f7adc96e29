"""The EM algorithm that `svf`, `phase` and `naive` share. They differ only in their spectral model."""

import functools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from engine.arrays import Doubles, Floats
from engine.separation.hints import Hint, ruled_out
from engine.separation.method import RATE, Direction, Estimate, Guidance
from engine.separation.settings import SeparationSettings
from engine.svf.location import Location, expect, maximise
from engine.svf.observation import Masking, Observation
from engine.svf.start import first_location, nearest_takes_all
from engine.voices.voice import Voice

ITERATIONS = 15
_RULED_OUT = np.float32(-1e30)  # the log-prior of a talker where a hint says that they are absent
_MEMORY = 0.25  # how much the first fit of a long recording counts towards each block's directions

# Given the masks, a spectral model takes its M-step. It returns the part of log p(X | m) that depends on m, in the
# masks' shape, and the cost of the rest.
SpectralStep = Callable[[Floats], tuple[Floats, float]]


@dataclass(frozen=True)
class Recipe:
    """What stays the same from one block of a recording to the next."""

    settings: SeparationSettings
    stage: str
    spectral_model: Callable[[Observation, Floats], SpectralStep] | None = None  # starts from the masks given


def run(samples: Floats, guidance: Guidance, recipe: Recipe, voices: Sequence[Voice] = ()) -> Iterator[Estimate]:
    """Find the talkers and separate them. The first of them are `voices`."""
    observation = Observation.of(samples, recipe.settings.window_ms)
    location = first_location(samples, observation, recipe.settings.talkers, guidance, voices)
    yield from iterate(observation, location, guidance.hints, recipe)


def iterate(
    observation: Observation, location: Location, hints: tuple[Hint, ...], recipe: Recipe, memory: Doubles | float = 0.0
) -> Iterator[Estimate]:
    """Alternate E- and M-steps from `location`. `memory` holds moments that earlier sound contributes."""
    stft, talkers = observation.stft, len(location.delays)
    iterations = recipe.settings.iterations or ITERATIONS
    absent = ruled_out(hints, talkers, stft.frequencies(RATE), stft.times(observation.power.shape[1], RATE))
    absent &= ~absent.all(axis=0)
    evidence, spectral_cost, spectral_step = _RULED_OUT * absent, 0.0, None
    if recipe.spectral_model:
        found = expect(observation, nearest_takes_all(location), evidence)
        spectral_step = recipe.spectral_model(observation, found.masks)
    for iteration in range(1, iterations + 1):
        if spectral_step:
            evidence, spectral_cost = spectral_step(found.masks)
            if hints:
                evidence[absent] = _RULED_OUT
        found = expect(observation, location, evidence)
        location = maximise(found.moments + memory, location)
        follow = functools.partial(_follow, location, recipe, _MEMORY * found.moments)
        yield Estimate(
            recipe.stage,
            iteration / iterations,
            (found.cost + spectral_cost) / observation.power.size,
            talkers,
            Masking(observation, found.masks),
            tuple(Direction(float(delay) * 1000 / RATE) for delay in location.delays),
            follow=follow if iteration == iterations else None,
        )


def _follow(
    location: Location, recipe: Recipe, memory: Doubles, samples: Floats, hints: tuple[Hint, ...]
) -> Iterator[Estimate]:
    yield from iterate(Observation.of(samples, recipe.settings.window_ms), location, hints, recipe, memory)
