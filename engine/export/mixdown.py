"""Cut tracks to a stretch of time, or add them up, before they are exported."""

from collections.abc import Sequence

import numpy as np

from engine.audio.scratch import require_scratch
from engine.audio.sound import Sound
from engine.steps import Work

_BLOCK = 2**18


def mixdown_steps(sounds: Sequence[Sound], first: int, stop: int) -> Work[Sound]:
    """The sum of these samples of sounds at one rate. Beside a sound of two channels, one of one is heard in both."""
    if len(sounds) == 1 and (first, stop) == (0, sounds[0].length):
        return sounds[0]
    total = Sound(sounds[0].rate, max(sound.channels for sound in sounds))
    require_scratch((stop - first) * total.channels, "The export")
    for start in range(first, stop, _BLOCK):
        block = np.zeros((total.channels, min(_BLOCK, stop - start)), np.float32)
        for sound in sounds:
            block += sound.read(start, start + block.shape[1])
        total.append(block)
        yield total.length / (stop - first)
    return total
