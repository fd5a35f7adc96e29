"""Which of a file's channels to analyse."""

import itertools
from collections.abc import Iterable, Sequence

import numpy as np

from engine.arrays import Doubles, Floats
from engine.errors import InputError

_DEAD = 1e-5  # of the loudest channel's power: the hiss of an input with nothing plugged in
_SAME = 1e-4  # the share of a channel's power that a scaled copy of another leaves unexplained


def checked_channels(channels: Sequence[int], available: int, name: str) -> tuple[int, ...]:
    """The user's choice, counted from 1, or `InputError`."""
    if len(channels) not in (1, 2) or len(set(channels)) != len(channels):
        raise InputError(f"Choose one channel of {name}, or two different ones.")
    for channel in channels:
        if not 1 <= channel <= available:
            raise InputError(f"{name} has no channel {channel}. Choose from 1 to {available}.")
    return tuple(channels)


def default_channels(blocks: Iterable[Floats], available: int) -> tuple[int, ...]:
    """The first two channels that carry different signals, or failing that the loudest, counted from 1.

    Of two channels or one, all are taken and no block is read.
    """
    if available <= 2:
        return tuple(range(1, available + 1))
    products = np.zeros((available, available))
    for block in blocks:
        slopes = np.diff(block.astype(np.float64))  # so that offsets and rumble do not decide
        products += slopes @ slopes.T
    for first, second in itertools.combinations(range(available), 2):
        if _differ(products, first, second):
            return first + 1, second + 1
    return (int(products.diagonal().argmax()) + 1,)


def _differ(products: Doubles, first: int, second: int) -> bool:
    powers = products.diagonal()
    alive = min(powers[first], powers[second]) > _DEAD * powers.max()
    return bool(alive and products[first, second] ** 2 < (1 - _SAME) * powers[first] * powers[second])
