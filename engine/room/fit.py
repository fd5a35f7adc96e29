"""The stages of `room`, in order. docs/room.md explains them."""

import functools
from collections.abc import Generator, Iterator
from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Doubles, Floats
from engine.room import locate
from engine.room.constraints import Constraints, obeying
from engine.room.fullrank import FullRank
from engine.room.labels import mended_labels
from engine.room.locate import Located
from engine.room.observation import Observation
from engine.room.places import Places
from engine.room.refine import denoised, refine
from engine.room.schedule import REACHES, REHEARSAL, SETTLING, Schedule
from engine.room.stages import Modelled, cluster
from engine.separation.hints import Hint
from engine.separation.method import Estimate, Guidance
from engine.separation.settings import SeparationSettings
from engine.steps import reported

_FINDING = "Finding the talkers"
_LEAST_BACKGROUND = 10 ** (-33 / 10)  # of the recording's power: less stays with the talkers
_HOLD_SECONDS = 0.05  # a talker heard for this long in a block moves half way from their known shapes in an iteration
_BUSY_SECONDS = 0.5  # a talker heard for less does not count towards a block's window


@dataclass(frozen=True, eq=False)
class _Scene:
    """What a fit found, for following it through other audio."""

    places: Places
    shapes: Doubles  # (4, talkers, bins), as recorded
    schedule: Schedule
    settings: SeparationSettings

    def follow(self, samples: Floats, hints: tuple[Hint, ...]) -> Iterator[Estimate]:
        located = yield from _settle(samples, locate.start(samples, self.places), hints, moving=False)
        if np.sum(located.seconds_heard > _BUSY_SECONDS) <= 2 < len(self.places) and not self.settings.window_ms:
            schedule = replace(self.schedule, stft=Schedule.suited_to(located, self.settings, 2).stft)
            yield from _separate(samples, located, schedule, self.settings, hints)
        else:
            yield from _separate(samples, located, self.schedule, self.settings, hints, self.shapes)


def fit(samples: Floats, settings: SeparationSettings, guidance: Guidance) -> Iterator[Estimate]:
    """Separate (2, samples): see `engine.separation.method`."""
    if guidance.markers:
        located = locate.start(samples, Places.marked(guidance.markers))
    else:
        search = locate.search(samples, settings.talkers)
        located = yield from reported(search, lambda cost: Estimate(_FINDING, 0.05, cost, 0, samples[None].copy))
    located = yield from _settle(samples, located, guidance.hints, moving=True)
    schedule = Schedule.suited_to(located, settings, len(located.places), bool(guidance.hints))
    yield from _separate(samples, located, schedule, settings, guidance.hints)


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
    constraints = Constraints.painted(hints, talkers, observation)
    if known is not None:
        hold = _HOLD_SECONDS / (_HOLD_SECONDS + located.seconds_heard[:, None])
        constraints = replace(constraints, anchors=observation.whitened(known), hold=hold)

    for done, clustered in enumerate(cluster(observation, located, constraints, schedule.clustering), 1):
        render = functools.partial(_masked, samples, observation, clustered.posterior)
        progress = 0.2 + 0.1 * done / schedule.clustering
        yield Estimate("Sorting each frequency", progress, clustered.cost, talkers, render, directions)

    start = Modelled.starting(observation, clustered, settings)
    for done, state in enumerate(_model(start, located, schedule, constraints), 1):
        render = functools.partial(_filtered, samples, state.model)
        progress = 0.3 + 0.35 * done / schedule.modelling
        yield Estimate("Modelling room and voices", progress, state.cost, talkers, render, directions, state.voices)

    direct, before = located.places.direct(state.model.shapes, observation), state.model
    for done, model in enumerate(refine(state, direct, located.blur, constraints, REACHES), 1):
        render = functools.partial(_finished, samples, model, hints)
        progress, change, before = 1 - 0.35 * (1 - done / len(REACHES)), model.change_from(before), model
        estimate = Estimate("Refining", progress, change, talkers, render, directions, state.voices)
        if done == len(REACHES):
            schedule = replace(schedule, mending=False, rehearsing=False)
            scene = _Scene(located.places, observation.coloured(model.shapes), schedule, settings)
            estimate = replace(estimate, follow=scene.follow)
        yield estimate


def _model(state: Modelled, located: Located, schedule: Schedule, constraints: Constraints) -> Iterator[Modelled]:
    """Labels are mended half way, and again at the end."""
    observation, half = state.model.observation, schedule.modelling // 2
    for done in range(1, schedule.modelling + 1):
        state = state.iterated(constraints)
        if schedule.mending and done in (half, schedule.modelling):
            direct = located.places.direct(state.model.shapes, observation)
            labels = mended_labels(observation, state.model.shapes, direct, state.heard, constraints.absent)
            state = state.relabelled(labels)
            if schedule.rehearsing and done == half:
                *_, model = refine(state, direct, located.blur, constraints, REHEARSAL)
                state = replace(state, model=replace(state.model, shapes=model.shapes), heard=model.sweep()[1])
        yield state


def _finished(samples: Floats, model: FullRank, hints: tuple[Hint, ...]) -> Floats:
    tracks = _filtered(samples, denoised(model, REACHES[0]))
    return obeying(tracks, len(model.powers), hints) if hints else tracks


def _masked(samples: Floats, observation: Observation, posterior: Floats) -> Floats:
    return observation.stft.inverse(posterior[:, None] * observation.spectrum, samples.shape[1])


def _filtered(samples: Floats, model: FullRank) -> Floats:
    """The talkers' images and, if it is worth a track, what is left."""
    spectrum, images = model.observation.spectrum, model.images()
    rest = spectrum - images.sum(axis=0)
    if np.vdot(rest, rest).real < _LEAST_BACKGROUND * np.vdot(spectrum, spectrum).real:
        images = replace(model, noise=np.zeros_like(model.noise)).images()[:-1]
    tracks = model.observation.stft.inverse(images, samples.shape[1])
    return np.concatenate([tracks, [samples - tracks.sum(axis=0)]])
