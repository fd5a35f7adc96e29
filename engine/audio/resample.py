"""Change the sample rate without changing the timing."""

import math

import numpy as np
import soxr

from engine.arrays import Floats
from engine.compute.threads import each


def resampled(samples: Floats, rate: int, new_rate: int, length: int | None = None) -> Floats:
    """(..., samples) at `new_rate`. The result covers the input's duration, or has the given `length`."""
    if length is None:
        length = math.ceil(samples.shape[-1] * new_rate / rate)
    if rate == new_rate and length == samples.shape[-1]:
        return samples
    result = np.zeros((*samples.shape[:-1], length), np.float32)

    def convert(row: tuple[int, ...]) -> None:
        converted = soxr.resample(samples[row], rate, new_rate)[:length]
        result[row][: len(converted)] = converted

    each(convert, np.ndindex(samples.shape[:-1]))
    return result
