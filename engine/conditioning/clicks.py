"""Find clicks: loud, a few milliseconds long, and far sharper than anything around them."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from engine.arrays import Floats

_CELL_SECONDS = 0.002
_REACH = 8  # cells on either side: beyond one period of the deepest voice, whose pulses are no clicks
_SHARPER = 4  # times the neighbours' curvature
_LOUDER = 6  # times the channel's RMS: the smacks of lips and tongue stay below, and stay with their talker


def find_clicks(samples: Floats, rate: int) -> Floats | None:
    """What to subtract from (channels, samples) to bridge its clicks, or None if it has none."""
    cell, clicks = round(_CELL_SECONDS * rate), None
    for channel, signal in enumerate(samples):
        curvature = np.abs(np.diff(signal, 2))
        if len(curvature) < cell:
            break
        peaks = np.maximum.reduceat(curvature, np.arange(0, len(curvature), cell))
        loud = _LOUDER * signal[::7].std(dtype=np.float64)
        suspects = np.flatnonzero(peaks > loud)
        near = sliding_window_view(np.pad(peaks, _REACH), 2 * _REACH + 1)[suspects]
        usual = np.maximum(near[:, : _REACH - 1], near[:, _REACH + 2 :]).max(axis=1)
        stands_out = peaks[suspects] > _SHARPER * usual
        for index, level in zip(suspects[stands_out], usual[stands_out], strict=True):
            start = max(index - 1, 0) * cell
            sharp = start + np.flatnonzero(curvature[start : (index + 2) * cell] > 1.5 * level)
            bridged = slice(sharp[0], sharp[-1] + 3)
            damaged = signal[bridged]
            click = damaged - np.linspace(damaged[0], damaged[-1], len(damaged))
            if np.abs(click).max() > loud:
                clicks = np.zeros_like(samples) if clicks is None else clicks
                clicks[channel, bridged] = click
    return clicks
