"""Places in time that all views share: what is visible, selected, heard and pointed at."""

from typing import NamedTuple

from PyQt6.QtCore import QObject, pyqtSignal

Stretch = tuple[float, float]  # in seconds

_NARROWEST = 0.005  # seconds


class Pointer(NamedTuple):
    """What lies under the mouse. Outside a spectrogram there is only a time."""

    seconds: float
    hertz: float | None = None
    decibels: float | None = None


class Timeline(QObject):
    """Everything on it stays within the recording."""

    visible_changed = pyqtSignal()
    selection_changed = pyqtSignal()
    position_changed = pyqtSignal()
    pointer_changed = pyqtSignal()
    sought = pyqtSignal(float)  # the user has moved the position

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.seconds = 1.0
        self.visible: Stretch = (0.0, 1.0)
        self.selection: Stretch | None = None
        self.position = 0.0
        self.pointer: Pointer | None = None

    def reset(self, seconds: float) -> None:
        """Start afresh on a recording of this length."""
        self.seconds = seconds
        self.select(None)
        self.point(None)
        self.show(0, seconds)
        self.seek(0)

    def show(self, start: float, stop: float) -> None:
        """Make this stretch visible, or the nearest one of its length."""
        width = min(max(stop - start, _NARROWEST), self.seconds)
        start = min(max(start, 0), self.seconds - width)
        if (start, start + width) != self.visible:
            self.visible = (start, start + width)
            self.visible_changed.emit()

    def zoom(self, factor: float, around: float | None = None) -> None:
        """Magnify by `factor`. The time `around` stays in its place: by default the position, or the middle."""
        start, stop = self.visible
        if around is None:
            around = self.position if start < self.position <= stop else (start + stop) / 2
        factor = min(factor, (stop - start) / _NARROWEST)
        self.show(around - (around - start) / factor, around + (stop - around) / factor)

    def scroll(self, pages: float) -> None:
        start, stop = self.visible
        self.show(start + pages * (stop - start), stop + pages * (stop - start))

    def select(self, stretch: Stretch | None) -> None:
        """Select between two times in either order, or nothing."""
        if stretch:
            start, stop = sorted(self._within(seconds) for seconds in stretch)
            stretch = (start, stop) if stop > start else None
        if stretch != self.selection:
            self.selection = stretch
            self.selection_changed.emit()

    def seek(self, seconds: float) -> None:
        """Move the position, and the sound with it."""
        self.advance(seconds)
        self.sought.emit(self.position)

    def advance(self, seconds: float) -> None:
        """Note where the sound is. If it leaves the view, the view turns a page."""
        start, stop = self.visible
        was_visible = start <= self.position <= stop
        self.position = self._within(seconds)
        if was_visible and not start <= self.position <= stop:
            self.scroll((self.position - start) / (stop - start) - 0.05)
        self.position_changed.emit()

    def point(self, pointer: Pointer | None) -> None:
        self.pointer = pointer
        self.pointer_changed.emit()

    def _within(self, seconds: float) -> float:
        return min(max(seconds, 0.0), self.seconds)
