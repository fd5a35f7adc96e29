"""The pictures of the tracks, made off the GUI thread for just what is visible."""

import functools
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from PyQt6.QtCore import QObject, QTimer
from PyQt6.QtGui import QImage

from engine.arrays import Floats
from engine.audio.sound import Sound
from engine.display.spectrogram import spectrogram_passes
from engine.display.waveform import Outline
from guiapp.document.timeline import Stretch
from guiapp.tracks.colourmaps import coloured, image_of
from guiapp.tracks.display import DisplaySettings
from guiapp.worker import Worker

_FRAMES_PER_WINDOW = 16  # more columns than this would show nothing new


class Picture(NamedTuple):
    order: "Order"
    image: QImage
    levels: Floats | None = None  # dB, lowest row first


@dataclass(frozen=True)
class SpectrogramOrder:
    """All that a spectrogram depends on."""

    visible: Stretch
    size: tuple[int, int]  # in device pixels, across and up
    sound: Sound
    start: int
    length: int  # so far
    settings: DisplaySettings
    ceiling_db: float
    draft: bool  # one pass will do, since the sound is about to change

    def pictures(self) -> Iterator[Picture]:
        settings, rate, (start, stop) = self.settings, self.sound.rate, self.visible
        columns = min(self.size[0], math.ceil(_FRAMES_PER_WINDOW * 1000 * (stop - start) / settings.window_ms))
        first, last, shape = start * rate - self.start, stop * rate - self.start, (self.size[1], columns)
        for levels in spectrogram_passes(self.sound, first, last, shape, settings.axis(rate), settings.window_ms):
            yield Picture(self, coloured(1 + (levels - self.ceiling_db) / settings.range_db, settings.colours), levels)
            if self.draft:
                return


@dataclass(frozen=True)
class WaveformOrder:
    """All that a waveform depends on."""

    visible: Stretch
    size: tuple[int, int]
    outline: Outline
    colour: int

    def pictures(self) -> Iterator[Picture]:
        (columns, rows), rate = self.size, self.outline.sound.rate
        for extremes in self.outline.passes(self.visible[0] * rate, self.visible[1] * rate, columns):
            lows, highs = np.rint((rows - 1) / 2 * (1 - 0.94 * extremes / (self.outline.peak or 1)))
            heights = np.arange(rows)[:, None]
            pixels = ((heights >= highs) & (heights <= lows)) * np.uint32(self.colour)
            yield Picture(self, image_of(pixels, QImage.Format.Format_ARGB32_Premultiplied))


Order = SpectrogramOrder | WaveformOrder
Orders = dict[Callable[[Picture], None], Order]  # by whom to hand the picture to


class PictureMaker(QObject):
    """Carries out the orders that views have open. Every order gets a rough picture before any gets a better one."""

    def __init__(self, orders: Callable[[], Orders], on_error: Callable[[Exception], None], parent: QObject) -> None:
        super().__init__(parent)
        self._orders = orders
        self._under_way: Orders = {}
        self._finished: Orders = {}
        self._unanswered = False  # the job has shown nothing yet, and replacing it now would starve a moving view
        self._worker = Worker(on_error, self)
        self._soon = QTimer(self)
        self._soon.setSingleShot(True)
        self._soon.timeout.connect(self._start)

    def refresh(self) -> None:
        """Look at the orders again."""
        self._soon.start(0)

    def cancel(self) -> None:
        """Forget all pictures, made or under way."""
        self._worker.cancel()
        self._finished = {}

    def _start(self) -> None:
        if self._unanswered and self._worker.busy:
            return
        orders = self._orders()
        self._finished = {show: order for show, order in self._finished.items() if orders.get(show) == order}
        waiting = {show: order for show, order in orders.items() if show not in self._finished}
        if not waiting:
            self._worker.cancel()
        elif not (self._worker.busy and waiting.items() <= self._under_way.items()):
            self._under_way, self._unanswered = waiting, True
            self._worker.start(functools.partial(_in_turn, list(waiting.values())), self._show, self._show)

    def _show(self, made: tuple[dict[Order, Picture], set[Order]]) -> None:
        (pictures, finished), open_orders = made, self._orders()
        for show, order in self._under_way.items():
            if show in open_orders:
                show(pictures[order])
            if order in finished:
                self._finished[show] = order
        self._unanswered = False
        self._start()


def _in_turn(orders: list[Order]) -> Iterator[tuple[dict[Order, Picture], set[Order]]]:
    """After each round: every order's newest picture, and the orders that have had their last."""
    series = {order: order.pictures() for order in orders}
    pictures: dict[Order, Picture] = {}
    while series:
        for order in list(series):
            if picture := next(series[order], None):
                pictures[order] = picture
            else:
                del series[order]
        yield dict(pictures), set(orders) - series.keys()
