"""What is heard: the tracks' faders, the loop and the player."""

from dataclasses import replace
from typing import Any

from PyQt6.QtCore import QObject, QTimer, pyqtSignal

from engine.errors import OutputError
from guiapp.document.document import Document
from guiapp.document.track import MIXTURE, SUBJECT, Track
from guiapp.sound.mix import Fader, Part, gains
from guiapp.sound.player import Player

_FOLLOW_MS = 25


class Listening(QObject):
    """Solo tracks are heard if there are any, and else the input: the mixture, or the track that is being studied.

    Once one of its parts is muted or turned up or down, the parts are heard in its place, since they sum to it.
    """

    changed = pyqtSignal()
    switched = pyqtSignal(str)  # to the track with this key

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.player = Player(self)
        self.looping = False
        self._document = document
        self._faders: dict[str, Fader] = {}
        self._follow = QTimer(self)
        self._follow.timeout.connect(self._follow_player)
        self.player.playing_changed.connect(self._note_playing)
        self.player.failed.connect(lambda message: document.report(OutputError(message)))
        document.recording_changed.connect(self._start_afresh)
        document.tracks_changed.connect(self._send_mix)
        document.listen_requested.connect(self.listen)
        document.timeline.sought.connect(self.player.seek)
        document.timeline.selection_changed.connect(self._send_loop)

    def fader(self, key: str) -> Fader:
        return self._faders.get(key, Fader())

    def adjust(self, key: str, **changes: Any) -> None:
        """Change some fields of one track's `Fader`."""
        self._faders[key] = replace(self.fader(key), **changes)
        self._send_mix()

    def switch_to(self, key: str) -> None:
        """Hear one track alone, from the same position."""
        self._faders = {other: replace(fader, solo=False) for other, fader in self._faders.items()}
        self.adjust(key, solo=key != MIXTURE or self._usual_family() != MIXTURE)
        self.switched.emit(key)

    def listen(self, key: str) -> None:
        """Play one track alone, from a place where it has sound."""
        self.switch_to(key)
        for track in self._document.tracks:
            start = track.start / track.sound.rate
            if track.key == key and not start <= self.player.position < start + track.sound.seconds:
                self._document.timeline.seek(start)
        self.player.play()

    def plays_alone(self, key: str) -> bool:
        return self.player.playing and [track.key for track, _ in self.heard()] == [key]

    def heard(self) -> list[tuple[Track, float]]:
        """The tracks that sound, with their factors."""
        tracks = list(self._document.tracks)
        if not any(self.fader(track.key).solo for track in tracks):
            family = self._usual_family()
            tracks = [track for track in tracks if track.family == family]
        factors = gains([self.fader(track.key) for track in tracks])
        return [(track, factor) for track, factor in zip(tracks, factors, strict=True) if factor]

    def set_looping(self, looping: bool) -> None:
        """Repeat the selection, or without one everything."""
        self.looping = looping
        self._send_loop()
        self.changed.emit()

    def _usual_family(self) -> str:
        """The lowest family that has a track with its mute or gain set, or else the input."""
        faders = [(track.family, self.fader(track.key)) for track in reversed(self._document.tracks[1:])]
        whole = SUBJECT if any(family == SUBJECT for family, _ in faders) else MIXTURE
        return next((family for family, fader in faders if fader.mute or fader.gain_db), whole)

    def _send_mix(self) -> None:
        parts = [Part(track.sound, factor, track.start) for track, factor in self.heard()]
        self.player.set_mix(parts, self._document.timeline.seconds)
        self.changed.emit()

    def _send_loop(self) -> None:
        timeline = self._document.timeline
        self.player.set_loop((timeline.selection or (0, timeline.seconds)) if self.looping else None)

    def _start_afresh(self) -> None:
        self.player.pause()
        self._faders = {}
        self._send_mix()
        self._document.timeline.seek(0)
        self._send_loop()

    def _note_playing(self, playing: bool) -> None:
        self._follow.start(_FOLLOW_MS) if playing else self._follow.stop()
        self._follow_player()
        self.changed.emit()

    def _follow_player(self) -> None:
        self._document.timeline.advance(self.player.position)
