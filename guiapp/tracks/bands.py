"""The narrow strips above the spectrograms: the ruler, who speaks when, and the waveform."""

import math

from PyQt6.QtCore import QPointF, QRectF
from PyQt6.QtGui import QPainter

from engine.display.waveform import Outline
from guiapp.document.document import Document
from guiapp.theme import colours, talker_colour
from guiapp.tracks.pictures import Picture, WaveformOrder
from guiapp.tracks.strip import GUTTER, Strip
from guiapp.wording import clock

_STEPS = [unit * 10**power for power in range(-4, 1) for unit in (1, 2, 5)]
_STEPS += [unit * scale for scale in (1, 60) for unit in (10, 15, 30, 60, 120, 300)] + [36_000]


class Ruler(Strip):
    """The time axis. It also marks the part to which the fit is limited."""

    def __init__(self, document: Document) -> None:
        super().__init__(document.timeline, "Time")
        self._document = document
        self.setFixedHeight(self.fontMetrics().height() + 8)
        document.choices_changed.connect(self.update)

    def draw(self, painter: QPainter) -> None:
        (start, stop), recording, span = self.timeline.visible, self._document.recording, self._document.choices.span
        if recording and span:
            fitted = self.rect_of((span[0] / recording.sound.rate, span[1] / recording.sound.rate)) & self.area
            painter.fillRect(fitted.adjusted(0, self.height() - 3, 0, 0), colours().accent)
        painter.setPen(colours().muted)
        step = next(step for step in _STEPS if self._has_room(step))
        for tick in range(math.ceil(start / step), math.floor(stop / step) + 1):
            x, text = round(self.x_of(tick * step)), self._text(tick * step, step)
            painter.fillRect(QRectF(x, self.height() - 5, 1, 5), colours().muted)
            width = self.fontMetrics().horizontalAdvance(text)
            painter.drawText(
                QPointF(min(max(x - width / 2, GUTTER + 3), self.width() - width - 2), self.height() - 8), text
            )

    def _has_room(self, step: float) -> bool:
        start, stop = self.timeline.visible
        return self.x_of(start + step) - GUTTER > 1.5 * self.fontMetrics().horizontalAdvance(self._text(stop, step)) + 8

    def _text(self, seconds: float, step: float) -> str:
        decimals = max(-math.floor(math.log10(step)), 0)
        return clock(seconds, decimals) if self.timeline.seconds > 60 else f"{seconds:.{decimals}f} s"


class Turns(Strip):
    """Who speaks when: a line of bars for each talker."""

    def __init__(self, document: Document) -> None:
        super().__init__(document.timeline, "Who speaks")
        self._document = document
        self._shown = document.run
        self.setFixedHeight(24)
        document.runs_changed.connect(self._follow)

    def draw(self, painter: QPainter) -> None:
        run, (start, stop) = self._shown, self.timeline.visible
        if not run or not run.identities:
            return
        lines, pitch = sorted(run.identities), (self.height() - 4) / len(run.identities)
        for turn in run.turns:
            if turn.stop > start and turn.start < stop:
                identity, bar = run.identities[turn.talker], self.rect_of((turn.start, turn.stop)) & self.area
                top = 2 + pitch * lines.index(identity)
                painter.fillRect(QRectF(bar.left(), top, max(bar.width(), 1), pitch - 1), talker_colour(identity))

    def _follow(self) -> None:
        run = self._document.run
        if not (run and run.live):
            self._shown = run
            self.update()


class Waveform(Strip):
    """The recording, scaled to its own peak."""

    def __init__(self, document: Document) -> None:
        super().__init__(document.timeline, "Waveform")
        self.picture: Picture | None = None
        self._document = document
        self._outline: Outline | None = None
        self.setFixedHeight(44)
        document.recording_changed.connect(self._start_afresh)

    def order(self) -> WaveformOrder | None:
        if self._outline is None:
            return None
        return WaveformOrder(self.timeline.visible, self.device_size, self._outline, colours().muted.rgba())

    def show_picture(self, picture: Picture) -> None:
        self.picture = picture
        self.update()

    def draw(self, painter: QPainter) -> None:
        if self.picture:
            self.draw_picture(painter, self.picture)

    def _start_afresh(self) -> None:
        recording = self._document.recording
        self._outline, self.picture = Outline(recording.sound) if recording else None, None
        self.update()
