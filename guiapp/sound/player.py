"""The player, as the window sees it."""

from collections.abc import Sequence

from PyQt6.QtCore import QObject, QTimer, pyqtSignal

from engine.audio.sound import Sound
from guiapp.sound import devices
from guiapp.sound.mix import Part
from guiapp.sound.output import Output
from guiapp.sound.transport import FADE_SECONDS, Cue, Programme

_WATCH_MS = 20


class Player(QObject):
    """Plays a mix on a timeline. No call waits for the device or raises; what goes wrong arrives as `failed`."""

    playing_changed = pyqtSignal(bool)
    failed = pyqtSignal(str)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._parts: tuple[Part, ...] = ()
        self._rate = 48_000
        self._seconds = 0.0
        self._loop: tuple[float, float] | None = None
        self._cue = Cue(0)
        self._playing = False
        self._clip: Programme | None = None
        self._output: Output | None = None
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._watch)

    @property
    def playing(self) -> bool:
        return self._playing

    @property
    def position(self) -> float:
        """The place that is heard now, in seconds."""
        cue, seconds = self._output.heard if self._output else (None, 0.0)
        return min(seconds if cue is self._cue else self._cue.seconds, self._seconds)

    @property
    def device(self) -> str | None:
        """The chosen device's name, or None for the system's default."""
        return devices.remembered("output")

    def set_mix(self, parts: Sequence[Part], seconds: float) -> None:
        """Fade to these parts, which share one rate, at the same position. The timeline lasts `seconds`."""
        self._parts, self._seconds = tuple(parts), seconds
        if parts and parts[0].sound.rate != self._rate:
            self._rate, self._cue = parts[0].sound.rate, Cue(self.position)
        self._send()

    def play(self) -> None:
        """Go on from the position, or from the start if that is at the end or outside the loop."""
        if self._seconds and not self._playing:
            self._enter(self._loop or (0, self._seconds))
            self._set_playing(True)

    def pause(self) -> None:
        """Stop the timeline, or a clip."""
        self._cue = Cue(self.position)
        self._set_playing(False)

    def toggle(self) -> None:
        self.pause() if self._playing else self.play()

    def seek(self, seconds: float) -> None:
        self._cue = Cue(min(max(seconds, 0), self._seconds))
        self._send()

    def set_loop(self, span: tuple[float, float] | None) -> None:
        """Repeat from one second to another, or with None play on to the end."""
        start, stop = (max(min(span), 0), min(max(span), self._seconds)) if span else (0, 0)
        self._loop = (start, stop) if stop - start >= FADE_SECONDS else None
        if self._playing and self._loop:
            self._enter(self._loop)
        self._send()

    def set_device(self, name: str | None) -> None:
        """Move to another device, and remember it."""
        devices.remember("output", name)
        self._cue = Cue(self.position)
        if self._output:
            self._output.retire()
        self._send()

    def audition(self, sound: Sound) -> None:
        """Pause the timeline and play a clip once."""
        self.pause()
        self._clip = Programme((Part(sound),), sound.rate, Cue(0))
        self._send()

    def shutdown(self) -> None:
        """Fall silent and give the device back."""
        self.pause()
        if self._output:
            self._output.abort()
            self._output = None

    def _enter(self, span: tuple[float, float]) -> None:
        if not span[0] <= self.position < span[1]:
            self._cue = Cue(span[0])

    def _set_playing(self, playing: bool) -> None:
        changed, self._playing, self._clip = playing != self._playing, playing, None
        self._send()
        if changed:
            self.playing_changed.emit(playing)

    def _send(self) -> None:
        programme = Programme(self._parts, self._rate, self._cue, self._loop) if self._playing else self._clip
        taken = self._output and self._output.submit(programme)
        if not programme:
            self._timer.stop()
        elif not taken and not (self._timer.isActive() and self._output and self._output.failure):
            self._output = Output(self.device, programme, self._output)
        if programme and not self._timer.isActive():
            self._timer.start(_WATCH_MS)

    def _watch(self) -> None:
        if not self._output:
            return
        cue, seconds = self._output.heard
        if failure := self._output.failure:
            self.pause()
            self.failed.emit(failure)
        elif self._clip:
            if cue is self._clip.cue and seconds >= self._clip.parts[0].sound.seconds:
                self.pause()
        elif cue is self._cue and seconds >= self._seconds and not self._loop:
            self.pause()
