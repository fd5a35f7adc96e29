"""Everything between a recording and a separation method."""

import functools
from collections.abc import Iterator
from dataclasses import replace

from engine.audio.checks import require_length, require_sound, silence_error
from engine.audio.sound import Recording, Sound
from engine.separation.long import LISTENING, long_steps
from engine.separation.method import Estimate, Guidance
from engine.separation.passage import Passage, removal_notes
from engine.separation.plan import Plan
from engine.separation.result import Separation
from engine.separation.settings import SeparationSettings
from engine.steps import Work, part

# A recording within both is fitted in one piece.
WHOLE_SECONDS = 45
_WHOLE_SAMPLES = 45 * 48_000
_QUICK_SAMPLES = 2**19  # cleaning more than this is a step of its own


def separate_steps(
    recording: Recording,
    settings: SeparationSettings,
    guidance: Guidance = Guidance(),  # noqa: B008  (immutable)
    span: tuple[int, int] | None = None,
) -> Iterator[Separation]:
    """Separate a recording, or the samples in `span`, yielding a snapshot after every short step.

    Hints are on the recording's timeline. Raises a `TalkapartError` for input that cannot be separated.
    """
    sound = recording.sound
    start, stop = require_length(recording, span)
    if stop - start > min(WHOLE_SECONDS * sound.rate, _WHOLE_SAMPLES):
        yield from long_steps(recording, settings, guidance, (start, stop))
        return
    require_sound(recording, span)
    passage = Passage(sound, start, stop, guidance)
    if not passage.samples.any():
        raise silence_error(recording, span)
    snapshot = Separation(settings, LISTENING, start=start)
    if stop - start > _QUICK_SAMPLES:
        yield snapshot
    plan = Plan.made_for(passage.samples, recording.name, settings, guidance)
    snapshot = replace(snapshot, notes=plan.notes + removal_notes(passage.removed))

    def render(estimate: Estimate) -> Work[tuple[Sound, ...]]:
        tracks = plan.balance.undone(estimate.render())
        yield 0.25
        tracks = yield from part(passage.restore(tracks, estimate.talkers), 0.25, 0.95)
        return tuple(Sound.of(track, sound.rate) for track in tracks)

    for estimate in plan.fit(passage.samples, passage.moved(guidance.hints)):
        snapshot = plan.snapshot(snapshot, estimate, functools.partial(render, estimate))
        yield snapshot
