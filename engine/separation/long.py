"""Separate a recording of any length in bounded memory: learn the scene from a digest, then follow it block by block.

Every block starts from the same fit of the digest, so a talker keeps their track however long they pause.
"""

import functools
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from engine.arrays import Floats
from engine.audio.checks import silence_error
from engine.audio.scratch import require_scratch
from engine.audio.sound import Recording, Sound
from engine.conditioning.interruptions import without_interruptions
from engine.conditioning.silence import sounding
from engine.conditioning.splice import Splice
from engine.separation.blocks import Blocks
from engine.separation.digest import PIECE_SECONDS, PIECES, choose_pieces
from engine.separation.method import RATE, Guidance
from engine.separation.movers import fit_minding_movers
from engine.separation.passage import Passage, removal_notes
from engine.separation.plan import Plan
from engine.separation.result import Separation
from engine.separation.settings import SeparationSettings
from engine.steps import Work, part, reported

LISTENING = "Listening through the recording"

_CONTEXT_SECONDS = 1.5  # around a piece of the digest, to recognise hum by
# For an even pace of progress: the work for a second of audio, as a multiple of following it.
_SCAN_COST, _FIT_COST = 0.03, 1.2


def long_steps(
    recording: Recording, settings: SeparationSettings, guidance: Guidance, span: tuple[int, int]
) -> Iterator[Separation]:
    """`separate_steps` for a long span. There are no talkers during the scan, and their tracks start out empty."""
    sound, length = recording.sound, span[1] - span[0]
    costs = np.cumsum([_SCAN_COST * length, _FIT_COST * PIECES * PIECE_SECONDS * sound.rate, length])
    scanned, fitted = (costs[:2] / costs[2]).tolist()
    require_scratch((settings.talkers or 1) * sound.channels * length, recording.name)

    snapshot = Separation(settings, LISTENING, start=span[0])
    scan = _digest(sound, span, guidance)
    samples, pieces = yield from reported(scan, lambda share: replace(snapshot, progress=scanned * share))
    samples = without_interruptions(samples)[0]
    kept = sounding(samples) if pieces.length else pieces
    if not kept.length:
        raise silence_error(recording, span if length < sound.length else None)
    samples = kept.take(samples)

    plan = Plan.made_for(samples, recording.name, settings, guidance)
    hints = kept.moved(pieces.moved(guidance.hints))
    for estimate in fit_minding_movers(plan, samples, hints):
        empty = [Sound(sound.rate, sound.channels) for _ in range(estimate.talkers)]
        snapshot = plan.snapshot(snapshot, estimate, functools.partial(tuple, empty))
        yield replace(snapshot, progress=scanned + (fitted - scanned) * estimate.progress)

    require_scratch((estimate.talkers + 1) * sound.channels * length, recording.name)
    blocks = Blocks(sound, plan, estimate)
    for share in blocks.separate(*span):
        yield replace(
            snapshot,
            stage="Separating the whole recording",
            progress=1 - (1 - fitted) * (1 - share),
            render=functools.partial(tuple, blocks.tracks),
            notes=plan.notes + removal_notes(blocks.removed),
        )


def _digest(sound: Sound, span: tuple[int, int], guidance: Guidance) -> Work[tuple[Floats, Splice]]:
    """The chosen pieces, cleaned and joined at 16 kHz, and where in the recording they lie."""
    pieces = yield from part(choose_pieces(sound, *span, guidance.hints), 0, 0.9)
    context = round(_CONTEXT_SECONDS * sound.rate)
    splice = Splice(tuple((round(a * RATE / sound.rate), round(b * RATE / sound.rate) - 1) for a, b in pieces))
    cleaned = [np.empty((sound.channels, 0), np.float32)]
    for (start, stop), stretch in zip(pieces, splice.stretches, strict=True):
        passage = Passage(sound, max(start - context, span[0]), min(stop + context, span[1]), guidance)
        cleaned.append(passage.between(*stretch))
        yield 0.9 + 0.1 * (len(cleaned) - 1) / len(pieces)
    return np.concatenate(cleaned, axis=1), splice
