"""The stages of `room`, in order. docs/room.md explains them."""

import functools
from collections.abc import Generator, Iterator
from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Doubles, Floats
from engine.audio.stft import Stft
from engine.room import locate, stages
from engine.room.fullrank import FullRank
from engine.room.locate import Located
from engine.room.network import PASSES
from engine.room.observation import Observation
from engine.room.places import Places
from engine.room.refine import refine
from engine.room.schedule import SETTLING, Schedule
from engine.room.stages import Constraints
from engine.separation.hints import Hint, ruled_out
from engine.separation.method import Estimate, Guidance
from engine.separation.settings import SeparationSettings
from engine.steps import reported

_FINDING = "Finding the talkers"
_LEAST_BACKGROUND = 10 ** (-33 / 10)  # of the recording's power: less stays with the talkers
_HOLD_SECONDS = 1.0  # a talker heard for this long in a block moves half way from their known shapes in an iteration


@dataclass(frozen=True, eq=False)
class _Scene:
    """What a fit found, for following it through other audio."""

    places: Places
    shapes: Doubles  # (4, talkers, bins), as recorded
    schedule: Schedule
    settings: SeparationSettings

    def follow(self, samples: Floats, hints: tuple[Hint, ...]) -> Iterator[Estimate]:
        located = yield from _settle(samples, locate.start(samples, self.places), hints, moving=False)
        yield from _separate(samples, located, self.schedule, self.settings, hints, self.shapes)


def fit(samples: Floats, settings: SeparationSettings, guidance: Guidance) -> Iterator[Estimate]:
    """Separate (2, samples): see `engine.separation.method`."""
    if guidance.markers:
        located = locate.start(samples, Places.marked(guidance.markers))
    else:
        search = locate.search(samples, settings.talkers)
        located = yield from reported(search, lambda cost: Estimate(_FINDING, 0.05, cost, 0, samples[None].copy))
    located = yield from _settle(samples, located, guidance.hints, moving=True)
    yield from _separate(samples, located, Schedule.suited_to(located, settings), settings, guidance.hints)


def _settle(
    samples: Floats, located: Located, hints: tuple[Hint, ...], moving: bool
) -> Generator[Estimate, None, Located]:
    located = located.hinted(hints) if hints else located
    for iteration in range(SETTLING):
        located = located.iterated(moving=moving)
        assignment, places = located.assignment, located.places
        render = functools.partial(_masked, samples, located.mixture.observation, assignment.posterior)
        yield Estimate(_FINDING, 0.15 + 0.01 * iteration, assignment.cost, len(places), render, places.directions)
    return located


def _separate(
    samples: Floats,
    located: Located,
    schedule: Schedule,
    settings: SeparationSettings,
    hints: tuple[Hint, ...],
    known: Doubles | None = None,
) -> Iterator[Estimate]:
    observation = Observation.of(schedule.stft.forward(samples), schedule.stft)
    talkers, directions = len(located.places), located.places.directions
    constraints = Constraints(ruled_out(hints, talkers, observation.frequencies, observation.times) if hints else None)
    if known is not None:
        hold = _HOLD_SECONDS / (_HOLD_SECONDS + located.seconds_heard[:, None])
        constraints = replace(constraints, anchors=observation.whitened(known), hold=hold)

    for done, clustered in enumerate(stages.cluster(observation, located, constraints, schedule.clustering), 1):
        render = functools.partial(_masked, samples, observation, clustered.posterior)
        progress = 0.2 + 0.15 * done / schedule.clustering
        yield Estimate("Sorting each frequency", progress, clustered.cost, talkers, render, directions)

    for done, state in enumerate(stages.model(observation, clustered, settings, constraints, schedule.modelling), 1):
        render = functools.partial(_filtered, samples, state.model)
        progress = 0.35 + 0.25 * done / schedule.modelling
        yield Estimate("Modelling room and voices", progress, state.cost, talkers, render, directions, state.voices)

    for done, (model, cost) in enumerate(refine(state, located.places, located.blur, constraints), 1):
        render = functools.partial(_filtered, samples, model)
        estimate = Estimate("Refining", 0.6 + 0.4 * done / PASSES, cost, talkers, render, directions, state.voices)
        if done == PASSES:
            scene = _Scene(located.places, observation.coloured(model.shapes), schedule, settings)
            estimate = replace(estimate, follow=scene.follow)
        yield estimate


def _masked(samples: Floats, observation: Observation, posterior: Floats) -> Floats:
    return observation.stft.inverse(posterior[:, None] * observation.spectrum, samples.shape[1])


def _filtered(samples: Floats, model: FullRank) -> Floats:
    """The talkers' images and, if it is worth a track, what is left."""
    stft: Stft = model.observation.stft
    images = model.images()
    rest = model.observation.spectrum - images.sum(axis=0)
    if (
        np.vdot(rest, rest).real
        < _LEAST_BACKGROUND * np.vdot(model.observation.spectrum, model.observation.spectrum).real
    ):
        images = replace(model, noise=np.zeros_like(model.noise)).images()[:-1]
    tracks = stft.inverse(images, samples.shape[1])
    return np.concatenate([tracks, [samples - tracks.sum(axis=0)]])
