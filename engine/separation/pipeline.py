"""Everything between a recording and a separation method."""

import functools
import importlib
from collections.abc import Iterator

import numpy as np
import soxr

from engine.audio.sound import Recording, Sound
from engine.compute.threads import with_serial_blas
from engine.errors import OneMicrophoneError
from engine.separation.method import RATE, Estimate, Guidance
from engine.separation.registry import METHODS
from engine.separation.result import Separation
from engine.separation.settings import SeparationSettings


def separate_steps(
    recording: Recording,
    settings: SeparationSettings,
    guidance: Guidance = Guidance(),  # noqa: B008  (immutable)
    span: tuple[int, int] | None = None,
) -> Iterator[Separation]:
    """Separate a recording, or the samples in `span`, yielding a snapshot after every step."""
    start, stop = span or (0, recording.sound.length)
    rate, samples = recording.sound.rate, recording.sound.read(start, stop)
    method = METHODS["mono" if guidance.noise or (len(samples) == 1 and guidance.voices) else settings.method]
    if len(samples) < method.microphones:
        raise OneMicrophoneError(f"{recording.name} has one channel.")
    low = samples if rate == RATE else np.ascontiguousarray(soxr.resample(samples.T, rate, RATE).T)
    level = np.sqrt(np.mean(low**2))

    def render(estimate: Estimate) -> tuple[Sound, ...]:
        tracks = estimate.render() * level
        if rate != RATE:
            tracks = np.stack(
                [soxr.resample(np.pad(track.T, ((0, 8), (0, 0))), RATE, rate)[: stop - start].T for track in tracks]
            )
        return tuple(Sound.of(track, rate) for track in tracks)

    objective: tuple[float, ...] = ()
    stages: dict[str, int] = {}
    for estimate in with_serial_blas(importlib.import_module(method.module).fit(low / level, settings, guidance)):
        stages.setdefault(estimate.stage, len(objective))
        objective += (estimate.cost,)
        yield Separation(
            settings,
            estimate.stage,
            estimate.progress,
            objective,
            tuple(stages.items()),
            estimate.talkers,
            estimate.directions,
            estimate.models,
            functools.partial(render, estimate),
            start,
        )
