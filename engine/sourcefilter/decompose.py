"""Decompose a recording of any rate and length into excitations, filters and gains."""

from collections.abc import Generator
from dataclasses import replace

import numpy as np

from engine.audio.sound import Recording
from engine.compute.threads import with_serial_blas
from engine.sourcefilter.fit import fit_steps
from engine.sourcefilter.model import SourceFilterModel
from engine.sourcefilter.observation import Observation, survey_steps
from engine.sourcefilter.result import Decomposition
from engine.sourcefilter.settings import DecompositionSettings
from engine.steps import reported

# What a bin of a frame costs in each stage, against one that dictionaries are learned from.
_READING_COST = 0.005
_GAINS_COST = 0.1


def decompose_steps(
    recording: Recording, settings: DecompositionSettings, span: tuple[int, int] | None = None
) -> Generator[Decomposition, None, None]:
    """Fit the model to the recording, or to a `span` of its samples. The last snapshot is the result.

    A long iteration yields its predecessor's snapshot several times, so that it can be stopped. Raises `InputError`
    for sound that is too short or silent.
    """
    yield from with_serial_blas(_snapshots(recording, settings, span))


def _snapshots(
    recording: Recording, settings: DecompositionSettings, span: tuple[int, int] | None
) -> Generator[Decomposition, None, None]:
    observation = Observation.of(recording, settings.window_ms, span)
    lengths = observation.frames / observation.most_frames
    costs = np.cumsum([_READING_COST * lengths, 1, _GAINS_COST * lengths if observation.is_long else 0])
    read, learned, _ = (costs / costs[-1]).tolist()

    blank = Decomposition(settings, "Reading", 0, (), observation, _flat_model(observation, settings))
    survey = survey_steps(recording, settings.window_ms, span)
    observation, power = yield from reported(survey, lambda share: replace(blank, progress=read * share))

    for fit in fit_steps(power, settings):
        progress = learned - (learned - read) * (1 - fit.progress)
        snapshot = Decomposition(settings, "Fitting", progress, fit.objective, observation, fit.model)
        yield snapshot

    if observation.is_long:
        timeline = snapshot.gains_timeline
        snapshot = replace(snapshot, stage="Following the recording", timeline=timeline)
        following = timeline.fit_steps(0, observation.frames)
        yield from reported(following, lambda share: replace(snapshot, progress=learned + (0.999 - learned) * share))
        yield replace(snapshot, progress=1.0)


def _flat_model(observation: Observation, settings: DecompositionSettings) -> SourceFilterModel:
    """What is known before the recording has been read."""
    frames = 1 if observation.is_long else observation.frames
    return SourceFilterModel(
        np.full((settings.excitations, observation.bins), observation.bins**-0.5, np.float32),
        np.zeros((settings.filters, settings.order)),
        np.broadcast_to(np.float32(1e-12), (settings.excitations, settings.filters, frames)),
    )
