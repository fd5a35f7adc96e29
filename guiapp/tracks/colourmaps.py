"""Colours for levels, from quiet to loud."""

import functools

import numpy as np
from numpy.typing import NDArray
from PyQt6.QtGui import QImage

from engine.arrays import Floats

COLOUR_MAPS = ("magma", "viridis", "cividis", "grey")  # all but grey are perceptually uniform


@functools.cache
def lookup_table(name: str) -> NDArray[np.uint8]:
    """Red, green and blue, shape (256, 3). Grey is dark on white, as in print."""
    if name == "grey":
        return np.repeat(np.arange(255, -1, -1, dtype=np.uint8)[:, None], 3, axis=1)
    import pyqtgraph as pg

    return pg.colormap.get(name).getLookupTable(nPts=256, alpha=False)


def coloured(shares: Floats, name: str) -> QImage:
    """An image of (rows, columns) from 0 to 1, with the first row at the bottom."""
    table = lookup_table(name).astype(np.uint32) @ np.array([2**16, 2**8, 1], np.uint32) | np.uint32(0xFF000000)
    return image_of(table[np.clip(shares[::-1] * 255, 0, 255).astype(np.uint8)], QImage.Format.Format_RGB32)


def image_of(pixels: NDArray[np.uint32], kind: QImage.Format) -> QImage:
    """An image with its own copy of (rows, columns) of 0xAARRGGBB."""
    rows, columns = pixels.shape
    return QImage(pixels.tobytes(), columns, rows, 4 * columns, kind).copy()
