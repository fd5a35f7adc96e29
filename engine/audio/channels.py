"""Which of a file's channels to analyse."""

import itertools
from collections.abc import Sequence

import numpy as np

from engine.arrays import Floats
from engine.errors import InputError

_DEAD = 1e-5  # of the loudest channel's power: the hiss of an input with nothing plugged in
_SAME = 1e-4  # the share of a channel's power that a scaled copy of another leaves unexplained


def checked_channels(channels: Sequence[int], available: int, name: str) -> tuple[int, ...]:
    """The user's choice, counted from 1, or `InputError`."""
    if len(channels) not in (1, 2) or len(set(channels)) != len(channels):
        raise InputError(f"Choose one channel of {name}, or two different ones.")
    for channel in channels:
        if channel not in range(1, available + 1):
            raise InputError(f"{name} has no channel {channel}. Choose from 1 to {available}.")
    return tuple(int(channel) for channel in channels)


class ChannelSurvey:
    """Listens to all the channels of a file, to choose among them."""

    def __init__(self, channels: int) -> None:
        self._products = np.zeros((channels, channels))

    def add(self, block: Floats) -> None:
        """Take in (channels, samples)."""
        # The slope of short sums passes the speech band, so that neither offsets nor hiss decide.
        coarse = np.nan_to_num(block[:, : block.shape[1] // 8 * 8].astype(np.float64), posinf=0, neginf=0)
        slopes = np.diff(coarse.reshape(len(block), -1, 8).sum(axis=-1))
        self._products += slopes @ slopes.T

    def choice(self) -> tuple[int, ...]:
        """The first two channels that carry different signals, or failing that the loudest, counted from 1."""
        powers = self._products.diagonal()
        for first, second in itertools.combinations(np.flatnonzero(powers > _DEAD * powers.max()), 2):
            if self._products[first, second] ** 2 < (1 - _SAME) * powers[first] * powers[second]:
                return int(first) + 1, int(second) + 1
        return (int(powers.argmax()) + 1,)
