"""Stretches in which there is no talker to be heard, only something else."""

from engine.arrays import Floats
from engine.conditioning.beeps import find_beeps
from engine.conditioning.knocks import find_knocks
from engine.conditioning.pauses import find_pauses
from engine.separation.method import RATE

_FINDERS = {"a beep": find_beeps, "a knock": find_knocks, "the noise in long pauses": find_pauses}


def without_interruptions(samples: Floats) -> tuple[Floats, tuple[str, ...]]:
    """(channels, samples) with zeros in their place, and their kinds in the user's words.

    What makes up nearly all of a sound interrupts nothing, and stays.
    """
    kinds: tuple[str, ...] = ()
    for kind, find in _FINDERS.items():
        stretches = find(samples)
        if stretches and sum(stretch.stop - stretch.start for stretch in stretches) < samples.shape[1] - RATE // 2:
            samples, kinds = samples.copy(), (*kinds, kind)
            for stretch in stretches:
                samples[:, stretch] = 0
    return samples, kinds
