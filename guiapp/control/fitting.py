"""The engine's side of a run: the jobs that the workers are given. The engine is imported when they first run."""

from __future__ import annotations

import functools
import itertools
import time
from collections.abc import Generator, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

from engine.audio.sound import Recording, Sound
from engine.separation.method import Guidance
from engine.separation.result import Separation
from engine.separation.settings import SeparationSettings
from engine.steps import Work, part
from guiapp.document.run import Run

if TYPE_CHECKING:
    from engine.sourcefilter.result import Decomposition
    from engine.sourcefilter.settings import DecompositionSettings


class Step(NamedTuple):
    """A fit's state."""

    result: Separation | Decomposition
    seconds: float  # that it has taken so far; pauses do not count
    sounds: tuple[Sound, ...]  # where the fit itself makes them


def timed_fit(
    recording: Recording,
    settings: SeparationSettings | DecompositionSettings,
    guidance: Guidance,
    span: tuple[int, int] | None,
) -> Generator[Step, None, None]:
    states: Iterator[tuple[Separation | Decomposition, tuple[Sound, ...]]]
    if isinstance(settings, SeparationSettings):
        from engine.separation.pipeline import separate_steps

        states = ((snapshot, ()) for snapshot in separate_steps(recording, settings, guidance, span))
    else:
        states = _decomposing(recording, settings, span)
    seconds, resumed = 0.0, time.perf_counter()
    for snapshot, sounds in states:
        seconds += time.perf_counter() - resumed
        yield Step(snapshot, seconds, sounds)
        resumed = time.perf_counter()


def _decomposing(
    recording: Recording, settings: DecompositionSettings, span: tuple[int, int] | None
) -> Iterator[tuple[Decomposition, tuple[Sound, ...]]]:
    """A long recording is followed by making its sounds, which fits its gains on the way and can be heard meanwhile."""
    from engine.compute.threads import with_serial_blas
    from engine.sourcefilter.decompose import decompose_steps
    from engine.sourcefilter.synthesis import tracks_steps

    for snapshot in decompose_steps(recording, settings, span):
        if snapshot.timeline:
            sounds = _two_empty(recording.sound)
            for share in with_serial_blas(part(tracks_steps(snapshot, sounds), snapshot.progress, 1)):
                yield replace(snapshot, progress=share), sounds
            return
        yield snapshot, ()


def _two_empty(like: Sound) -> tuple[Sound, ...]:
    return Sound(like.rate, like.channels), Sound(like.rate, like.channels)


def rendering(run: Run, hurried: bool = False) -> Work[Run]:
    """Give a run its sounds. A separation then lets go of the large arrays that they were made from.

    When `hurried`, a long decomposition keeps what has been made of it, or else gets its first few seconds.
    """
    result = run.result
    if isinstance(result, Separation):
        tracks = yield from result.tracks_steps()
        return replace(run, sounds=tracks, result=replace(result, render=functools.partial(tuple, tracks)))
    from engine.sourcefilter.synthesis import tracks_steps

    result.model  # noqa: B018  (sorted here, so that the plots need not do it on the GUI thread)
    if not (hurried and result.observation.is_long):
        return replace(run, sounds=(yield from tracks_steps(result)))
    if run.sounds and run.sounds[-1].length:
        return run
    sounds = _two_empty(result.observation.sound)
    yield from itertools.takewhile(lambda _: not sounds[-1].length, tracks_steps(result, sounds))
    return replace(run, sounds=sounds)


def assessing(run: Run, references: tuple[Sound, ...]) -> Work[dict[str, Any]]:
    """Work out a finished run's figures, as fields of `Run`."""
    if not isinstance(run.result, Separation):
        if run.sounds[-1].length < run.result.observation.length:  # Stop means that the rest is not to be fitted
            return {}
        snr_db, sparseness = yield from run.result.measure_steps()
        return {"snr_db": snr_db, "sparseness": sparseness}
    from engine.activity.turns import turn_steps
    from engine.scoring import score_sounds

    talkers = run.sounds[: run.result.talkers]
    turns = yield from turn_steps(talkers, run.start)
    return {"turns": turns, "scores": score_sounds(references, talkers, run.start) if references else ()}
