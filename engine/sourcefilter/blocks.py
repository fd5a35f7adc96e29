"""Go through a spectrogram in blocks of frames that fit the cache, on all cores, in steps short enough to stop."""

from collections.abc import Callable
from typing import TypeVar

from engine.compute.threads import CORES, each
from engine.sourcefilter.model import SourceFilterModel
from engine.steps import Work

Outcome = TypeVar("Outcome")

_BLOCK_FRAMES = 256
_STEP_PRODUCTS = 5e7  # pairs times bins times frames on each core between two steps: about 15 ms


def over_blocks(visit: Callable[[slice], Outcome], model: SourceFilterModel) -> Work[list[Outcome]]:
    """`visit` each block of the model's frames. The blocks, and so the result, do not depend on the number of cores."""
    step_frames = max(int(_STEP_PRODUCTS / (model.pairs * model.bins)), 32)
    count = -(-model.frames // min(_BLOCK_FRAMES, step_frames))
    blocks = [slice(model.frames * part // count, model.frames * (part + 1) // count) for part in range(count)]
    together = CORES * max(step_frames // _BLOCK_FRAMES, 1)
    outcomes: list[Outcome] = []
    for first in range(0, count, together):
        if first:
            yield first / count
        outcomes += each(visit, blocks[first : first + together])
    return outcomes
