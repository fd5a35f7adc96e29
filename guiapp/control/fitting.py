"""The engine's side of a run: the jobs that the workers are given. The engine is imported when they first run."""

from __future__ import annotations

import functools
import time
from collections.abc import Generator, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from engine.audio.sound import Recording, Sound
from engine.separation.method import Guidance
from engine.separation.result import Separation
from engine.separation.settings import SeparationSettings
from engine.steps import Work
from guiapp.document.run import Run

if TYPE_CHECKING:
    from engine.sourcefilter.result import Decomposition
    from engine.sourcefilter.settings import DecompositionSettings


def timed_fit(
    recording: Recording,
    settings: SeparationSettings | DecompositionSettings,
    guidance: Guidance,
    span: tuple[int, int] | None,
) -> Generator[tuple[Separation | Decomposition, float], None, None]:
    """Each snapshot, with the seconds that the fit has taken so far. Pauses do not count."""
    snapshots: Iterator[Separation | Decomposition]
    if isinstance(settings, SeparationSettings):
        from engine.separation.pipeline import separate_steps

        snapshots = separate_steps(recording, settings, guidance, span)
    else:
        from engine.sourcefilter.decompose import decompose_steps

        snapshots = decompose_steps(recording, settings, span)
    seconds, resumed = 0.0, time.perf_counter()
    for snapshot in snapshots:
        seconds += time.perf_counter() - resumed
        yield snapshot, seconds
        resumed = time.perf_counter()


def rendering(run: Run) -> Work[Run]:
    """Give a run its sounds. A separation then lets go of the large arrays that they were made from."""
    result = run.result
    if isinstance(result, Separation):
        tracks = yield from result.tracks_steps()
        return replace(run, sounds=tracks, result=replace(result, render=functools.partial(tuple, tracks)))
    from engine.sourcefilter.synthesis import tracks_steps

    result.model  # noqa: B018  (sorted here, so that the plots need not do it on the GUI thread)
    return replace(run, sounds=(yield from tracks_steps(result)))


def assessing(run: Run, references: tuple[Sound, ...]) -> Work[dict[str, Any]]:
    """Work out a finished run's figures, as fields of `Run`."""
    if not isinstance(run.result, Separation):
        snr_db, sparseness = yield from run.result.measure_steps()
        return {"snr_db": snr_db, "sparseness": sparseness}
    from engine.activity.turns import turn_steps
    from engine.scoring import score_sounds

    talkers = run.sounds[: run.result.talkers]
    turns = yield from turn_steps(talkers, run.start)
    return {"turns": turns, "scores": score_sounds(references, talkers, run.start) if references else ()}
