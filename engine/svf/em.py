"""The EM algorithm that `svf`, `phase` and `naive` share. They differ only in their spectral model."""

import functools
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from engine.arrays import Doubles, Floats
from engine.separation.hints import Hint, ruled_out
from engine.separation.method import RATE, Direction, Estimate, Guidance
from engine.separation.settings import SeparationSettings
from engine.svf.location import Location, expect, maximise
from engine.svf.observation import Observation
from engine.svf.start import first_location

ITERATIONS = 15
_RULED_OUT = np.float32(-1e4)  # the log-prior of a talker where a hint says that they are absent
_MEMORY = 0.25  # how much one block of a long recording counts towards the next one's directions

# Given the masks, a spectral model takes its M-step and returns log p(X | m) up to a constant, in their shape.
SpectralStep = Callable[[Floats], Floats]


@dataclass(frozen=True)
class Plan:
    """What stays the same from one block of a recording to the next."""

    settings: SeparationSettings
    stage: str
    spectral_model: Callable[[Observation], SpectralStep] | None = None


def run(samples: Floats, guidance: Guidance, plan: Plan) -> Iterator[Estimate]:
    """Find the talkers and separate them."""
    observation = Observation.of(samples, plan.settings.window_ms)
    location = first_location(samples, observation, plan.settings.talkers, guidance)
    yield from iterate(observation, location, guidance.hints, plan)


def iterate(
    observation: Observation, location: Location, hints: tuple[Hint, ...], plan: Plan, memory: Doubles | float = 0.0
) -> Iterator[Estimate]:
    """Alternate E- and M-steps from `location`. `memory` holds moments that earlier sound contributes."""
    stft, talkers = observation.stft, len(location.delays)
    iterations = plan.settings.iterations or ITERATIONS
    absent = ruled_out(hints, talkers, stft.frequencies(RATE), stft.times(observation.power.shape[1], RATE))
    hinted = evidence = _RULED_OUT * (absent & ~absent.all(axis=0))
    spectral_step = plan.spectral_model(observation) if plan.spectral_model else None
    if spectral_step:
        found = expect(observation, location, evidence)
    for iteration in range(1, iterations + 1):
        if spectral_step:
            evidence = spectral_step(found.masks)
            if hints:
                evidence += hinted
        found = expect(observation, location, evidence)
        location = maximise(found.moments + memory, location)
        follow = functools.partial(_follow, location, plan, _MEMORY * found.moments)
        yield Estimate(
            plan.stage,
            iteration / iterations,
            found.cost,
            talkers,
            functools.partial(observation.masked, found.masks),
            tuple(Direction(float(delay) * 1000 / RATE) for delay in location.delays),
            follow=follow if iteration == iterations else None,
        )


def _follow(
    location: Location, plan: Plan, memory: Doubles, samples: Floats, hints: tuple[Hint, ...]
) -> Iterator[Estimate]:
    yield from iterate(Observation.of(samples, plan.settings.window_ms), location, hints, plan, memory)
