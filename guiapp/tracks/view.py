"""All strips, one above the other, kept in step with the document."""

import math

from PyQt6.QtCore import QEvent, QObject, Qt, QTimer
from PyQt6.QtGui import QKeyEvent, QPalette
from PyQt6.QtWidgets import QFrame, QScrollArea, QScrollBar, QWidget

from engine.display.spectrogram import loudest_level
from guiapp.control.listening import Listening
from guiapp.document.document import Document
from guiapp.document.track import Track
from guiapp.tracks.bands import Ruler, Turns, Waveform
from guiapp.tracks.display import Display
from guiapp.tracks.figure import Figure
from guiapp.tracks.header import WIDTH, Header
from guiapp.tracks.painting import Painting
from guiapp.tracks.pictures import Orders, PictureMaker
from guiapp.tracks.spectrogram import Spectrogram
from guiapp.tracks.strip import GUTTER, Strip
from guiapp.tracks.tools import Tools
from guiapp.widgets import Line, column, row, scaled_font
from guiapp.worker import Worker

_GROWTH_MS = 1000  # between two looks at tracks that are growing
_SCROLL_STEPS = 2**30  # for the whole recording


class Lane(QWidget):
    """A track's header and spectrogram."""

    def __init__(self, header: Header, spectrogram: Spectrogram) -> None:
        super().__init__()
        self.header, self.spectrogram = header, spectrogram
        self.setLayout(row(header, spectrogram, spacing=0))


class TracksView(QWidget):
    """The arrow keys move the playhead, and with Shift they select."""

    def __init__(self, document: Document, listening: Listening) -> None:
        super().__init__()
        self.lanes: dict[str, Lane] = {}
        self.display, self.painting = Display(self), Painting(document, self)
        self.tools = Tools(document, self.painting, self.display)
        self.ruler, self.turns, self.waveform = Ruler(document), Turns(document), Waveform(document)
        self._document, self._listening, self._timeline = document, listening, document.timeline
        self._maker = PictureMaker(self._orders, document.report, self)
        self._gauge = Worker(document.report, self)
        self._gauged: float | None = None  # the window with which the scale's ceiling was measured
        self._growth = QTimer(self)
        self._growth.timeout.connect(self._maker.refresh)

        self._turns_band = _band("Who speaks", self.turns)
        self._top = column(_band("", self.ruler), self._turns_band, _band("Waveform", self.waveform), spacing=1)
        self._stack = column(spacing=3)
        self._area = QScrollArea()
        self._area.setWidget(QWidget())
        self._area.setWidgetResizable(True)
        self._area.setFrameShape(QFrame.Shape.NoFrame)
        self._area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._content = self._area.widget() or QWidget()
        self._content.setLayout(self._stack)
        self._content.installEventFilter(self)
        self.scroll_bar = QScrollBar(Qt.Orientation.Horizontal)
        self.scroll_bar.actionTriggered.connect(self._scroll)
        bottom = row(self.scroll_bar, margins=(WIDTH + GUTTER, 0, 0, 0))
        self.setLayout(column(self.tools, self._top, self._area, bottom, spacing=1))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Tracks")

        document.recording_changed.connect(self._start_afresh)
        document.tracks_changed.connect(self._follow_tracks)
        document.runs_changed.connect(self._follow_runs)
        listening.switched.connect(self._turn_to, Qt.ConnectionType.QueuedConnection)  # once a new lane has its place
        self._timeline.visible_changed.connect(self._follow_view)
        self.display.changed.connect(self._follow_display)

    def figure(self, only: Spectrogram | None = None) -> Figure:
        """Everything, or one spectrogram, as a figure to save."""
        bands = [strip for strip in (self.turns, self.waveform) if strip.isVisibleTo(self)]
        strips = [only] if only else [*bands, *(lane.spectrogram for lane in self.lanes.values())]
        return Figure([self.ruler, *strips], self.tools.scale)

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        assert event
        timeline, position = self._timeline, self._timeline.position
        step = (timeline.visible[1] - timeline.visible[0]) / 50
        moves = {Qt.Key.Key_Left: -step, Qt.Key.Key_Right: step, Qt.Key.Key_PageUp: -40 * step}
        moves |= {Qt.Key.Key_PageDown: 40 * step, Qt.Key.Key_End: timeline.seconds}
        if event.key() not in moves:
            super().keyPressEvent(event)
            return
        timeline.seek(position + moves[Qt.Key(event.key())])
        if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            anchor = max(timeline.selection or (position,), key=lambda edge: abs(edge - position))
            timeline.select((anchor, timeline.position))

    def eventFilter(self, watched: QObject | None, event: QEvent | None) -> bool:
        if event and event.type() in (
            QEvent.Type.Resize,
            QEvent.Type.PaletteChange,
            QEvent.Type.DevicePixelRatioChange,
        ):
            self._top.setContentsMargins(0, 0, self._area.width() - self._content.width(), 0)
            self._maker.refresh()
        return False

    def _orders(self) -> Orders:
        run = self._document.sounding
        orders: Orders = {}
        for lane in self.lanes.values():
            passing = bool(run and run.live and lane.spectrogram.track.sound in run.sounds)
            if order := lane.spectrogram.order(draft=passing):
                orders[lane.spectrogram.show_picture] = order
        if waveform := self.waveform.order():
            orders[self.waveform.show_picture] = waveform
        return orders

    def _start_afresh(self) -> None:
        for lane in self.lanes.values():
            lane.spectrogram.picture = None
        self._maker.cancel()
        self._gauged = None
        self.display.set_ceiling(None)
        self._follow_view()

    def _follow_display(self) -> None:
        recording, window_ms = self._document.recording, self.display.settings.window_ms
        if recording and window_ms != self._gauged:
            self._gauged = window_ms
            self._gauge.call(
                lambda: 5 * math.floor(max(loudest_level(recording.sound, window_ms), -200) / 5),
                self.display.set_ceiling,
            )
        self._maker.refresh()

    def _follow_tracks(self) -> None:
        tracks = self._document.tracks
        lanes = {track.key: self.lanes.get(track.key) or self._new_lane(track) for track in tracks}
        if list(lanes) != list(self.lanes):
            for key, lane in self.lanes.items():
                self._stack.removeWidget(lane)
                if key not in lanes:
                    lane.hide()
                    lane.deleteLater()
            for lane in lanes.values():
                self._stack.addWidget(lane, 1)
                lane.show()
        self.lanes = lanes
        for place, (track, lane) in enumerate(zip(tracks, lanes.values(), strict=True)):
            lane.spectrogram.track = track
            lane.spectrogram.setAccessibleName(track.name)
            lane.header.set_track(track, place)
        self._turns_band.setVisible(any(track.talker is not None for track in tracks))
        self._maker.refresh()

    def _new_lane(self, track: Track) -> Lane:
        spectrogram = Spectrogram(track, self._timeline, self.display, self.painting)
        spectrogram.installEventFilter(self)
        return Lane(Header(track, self._document, self._listening), spectrogram)

    def _turn_to(self, key: str) -> None:
        if lane := self.lanes.get(key):
            self._area.ensureWidgetVisible(lane, 0, 0)
            if lane.spectrogram.track.talker is not None:
                self.tools.choose(lane.spectrogram.track.talker)

    def _follow_runs(self) -> None:
        run = self._document.run
        self._growth.start(_GROWTH_MS) if run and run.live else self._growth.stop()
        self._maker.refresh()

    def _follow_view(self) -> None:
        start, stop = (round(_SCROLL_STEPS * edge / self._timeline.seconds) for edge in self._timeline.visible)
        self.scroll_bar.setRange(0, _SCROLL_STEPS - (stop - start))
        self.scroll_bar.setPageStep(stop - start)
        self.scroll_bar.setSingleStep((stop - start) // 10)
        self.scroll_bar.setValue(start)
        self._maker.refresh()

    def _scroll(self) -> None:
        start, stop = self._timeline.visible
        moved = self.scroll_bar.sliderPosition() / _SCROLL_STEPS * self._timeline.seconds
        self._timeline.show(moved, moved + stop - start)


def _band(name: str, strip: Strip) -> QWidget:
    band, caption = QWidget(), Line(name)
    caption.setFont(scaled_font(caption))
    caption.setForegroundRole(QPalette.ColorRole.PlaceholderText)
    caption.setFixedWidth(WIDTH - 11)
    band.setBackgroundRole(QPalette.ColorRole.Base)
    band.setAutoFillBackground(True)
    band.setLayout(row(caption, strip, margins=(11, 0, 0, 0), spacing=0))
    band.setFixedHeight(strip.height())
    return band
