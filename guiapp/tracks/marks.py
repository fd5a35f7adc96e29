"""The picture of the hints, which lies over every spectrogram."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PyQt6.QtGui import QColor, QImage

from engine.display.spectrogram import FrequencyAxis
from engine.separation.hints import Hint
from guiapp.document.timeline import Stretch
from guiapp.theme import faded, talker_colour
from guiapp.tracks.colourmaps import image_of

Mask = NDArray[np.bool_]  # (rows, columns), lowest row first
Masks = dict[tuple[str, int], Mask]  # by kind and talker


class Canvas(NamedTuple):
    visible: Stretch
    axis: FrequencyAxis
    rows: int
    columns: int
    line: int  # pixels for the width of a line


class Marks:
    """What has not changed is kept, so that painting and playing stay quick however many strokes there are."""

    def __init__(self) -> None:
        self._finished: tuple[tuple[Hint, ...], Canvas] | None = None
        self._masks: Masks = {}
        self._stroke: Hint | None = None
        self._image: QImage | None = None

    def image(self, hints: tuple[Hint, ...], stroke: Hint | None, canvas: Canvas) -> QImage:
        if (hints, canvas) != self._finished:
            self._finished, self._masks, self._image = (hints, canvas), marked({}, hints, canvas), None
        if self._image is None or stroke is not self._stroke:
            self._stroke = stroke
            self._image = _drawn(marked(self._masks, filter(None, [stroke]), canvas), canvas)
        return self._image


def marked(masks: Masks, hints: Iterable[Hint], canvas: Canvas) -> Masks:
    """The masks after some more strokes. As in the fit, later strokes win."""
    masks = {key: mask.copy() for key, mask in masks.items()}
    times = np.linspace(*canvas.visible, canvas.columns + 1)
    frequencies = canvas.axis.hertz(np.linspace(0, 1, canvas.rows + 1))
    for hint in hints:
        region = np.zeros((canvas.rows, canvas.columns), np.bool_)
        starts, stops, lows, highs = np.reshape(list(zip(*hint.boxes, strict=True)), (4, -1))
        edges = (*_pixels(frequencies, lows, highs), *_pixels(times, starts, stops))
        for bottom, top, left, right in zip(*edges, strict=True):
            region[bottom:top, left:right] = True
        for key, mask in masks.items():
            if hint.kind != "not" or key == ("is", hint.talker):
                mask &= ~region
        if hint.kind != "erase":
            masks[hint.kind, hint.talker] = region | masks.get((hint.kind, hint.talker), False)
    return masks


def _pixels(edges: NDArray[np.float64], lows: NDArray[np.float64], highs: NDArray[np.float64]) -> list[list[int]]:
    """For each range, the first pixel that it touches and the one after the last."""
    return [np.searchsorted(edges[1:], lows, "right").tolist(), np.searchsorted(edges[:-1], highs).tolist()]


def _drawn(masks: Masks, canvas: Canvas) -> QImage:
    """Outlined in the talker's colour: tinted where they speak, and hatched where they do not."""
    pixels, line = np.zeros((canvas.rows, canvas.columns), np.uint32), canvas.line
    for (kind, talker), mask in masks.items():
        colour, inner = talker_colour(talker), _shrunk(mask, line)
        core = _shrunk(_shrunk(inner, line), line)
        if kind == "is":
            pixels[core] = faded(colour, 0.28).rgba()
        else:
            rows, columns = np.nonzero(core)
            stripes = (columns - rows + 2 * line * talker) % (8 * line) < line
            pixels[rows[stripes], columns[stripes]] = colour.lighter(130).rgba()
        pixels[inner ^ core] = colour.rgba()
        pixels[mask ^ inner] = QColor("white").rgba()
    return image_of(pixels[::-1], QImage.Format.Format_ARGB32)


def _shrunk(mask: Mask, by: int) -> Mask:
    inner = np.zeros_like(mask)
    inner[by:-by, by:-by] = (
        mask[: -2 * by, by:-by] & mask[2 * by :, by:-by] & mask[by:-by, : -2 * by] & mask[by:-by, 2 * by :]
    )
    return inner
