"""The thread that keeps a device's buffer full.

It writes ahead instead of answering a callback, so the sound goes on while the interpreter is busy elsewhere.
"""

import threading
import time
from collections import deque
from typing import Any, NamedTuple

import numpy as np
import soxr

from engine.arrays import Floats
from engine.errors import TalkapartError
from guiapp.sound import devices
from guiapp.sound.transport import FADE_SECONDS, Cue, Limiter, Programme, Transport

BUFFER_SECONDS = 0.25  # the longest hold-up that goes unheard, and so also the wait for a change to be heard

_LINGER_SECONDS = 0.3  # of silence before the device is given back


class _Mark(NamedTuple):
    """From second `at` of the stream onwards, the timeline is heard from `seconds`."""

    at: float
    cue: Cue | None
    seconds: float


class _Converter:
    """A transport's samples at the device's rate."""

    def __init__(self, rate: int, device_rate: int) -> None:
        self.transport = Transport(rate)
        self._resampler = None if rate == device_rate else soxr.ResampleStream(rate, device_rate, 2)

    def converted(self, block: Floats, last: bool = False) -> Floats:
        return self._resampler.resample_chunk(block, last) if self._resampler else block


class Output:
    """One spell of playing on one device. It ends by itself soon after the programme is taken away."""

    def __init__(self, device: str | None, programme: Programme, previous: "Output | None") -> None:
        self.heard: tuple[Cue | None, float] = (None, 0.0)  # the cue in force at the loudspeaker, and the place
        self.failure: str | None = None
        self._programme: Programme | None = programme
        self._lock = threading.Lock()
        self._retired = self._aborted = False
        self._previous = previous
        self._marks: deque[_Mark] = deque()
        self._rendered = 0.0  # seconds
        self._thread = threading.Thread(target=self._run, args=(device, programme.rate), name="talkapart-output")
        self._thread.daemon = True
        self._thread.start()

    def submit(self, programme: Programme | None) -> bool:
        """Play this from now on. Returns False if it is too late for that."""
        with self._lock:
            if not self._retired:
                self._programme = programme
            return not self._retired

    def retire(self) -> None:
        """Fade out, and take no other programme."""
        with self._lock:
            self._programme, self._retired = None, True

    def abort(self) -> None:
        """Fall silent at once, and wait until the device has been given back."""
        self._aborted = True
        if previous := self._previous:
            previous.abort()
        self._thread.join(devices.PATIENCE_SECONDS)

    def _run(self, device: str | None, rate: int) -> None:
        try:
            if self._previous:  # a device may take only one stream at a time
                self._previous._thread.join(devices.PATIENCE_SECONDS)
                self._previous = None
            rates = (rate, 48_000) if rate >= 44_100 else (48_000,)  # some systems resample low rates badly
            with devices.open_stream("output", device, rates, 2, BUFFER_SECONDS, self.abort) as stream:
                self._feed(stream, rate)
        except TalkapartError as error:
            self.failure = str(error)
        finally:
            self.retire()

    def _feed(self, stream: Any, rate: int) -> None:
        device_rate = round(stream.samplerate)
        self._converter, limiter = _Converter(rate, device_rate), Limiter(device_rate)
        ready = np.zeros((0, 2), np.float32)
        capacity = written = 0
        last_sound, last_room = 0.0, time.monotonic()
        while not self._aborted:
            room = stream.write_available
            capacity = max(capacity, room)
            played = (written - capacity + room) / device_rate
            self._note_heard(played)
            with self._lock:
                programme = self._programme
                if not programme and played > last_sound + _LINGER_SECONDS:
                    self._retired = True
                    return
            if room < 2 * stream.blocksize:
                if time.monotonic() > last_room + devices.PATIENCE_SECONDS:
                    raise TimeoutError
                time.sleep(devices.POLL_SECONDS)
                continue
            while len(ready) < room:
                ready = np.concatenate([ready, self._render(programme, room - len(ready), device_rate)])
            block, ready = limiter.limited(ready[:room]), ready[room:]
            stream.write(block if stream.channels == 2 else block.mean(axis=1))
            written, last_room = written + room, time.monotonic()
            last_sound = self._rendered if programme else last_sound

    def _render(self, programme: Programme | None, frames: int, device_rate: int) -> Floats:
        """About `frames` more for the device, shape (frames, 2)."""
        converter = self._converter
        rate = converter.transport.rate
        new_rate = programme.rate if programme else rate
        if new_rate != rate:
            self._converter = _Converter(new_rate, device_rate)
            programme, frames = None, round(2 * FADE_SECONDS * device_rate)
        seconds, block = converter.transport.advance(programme, -(-frames * rate // device_rate))
        self._marks.append(_Mark(self._rendered, programme.cue if programme else None, seconds))
        self._rendered += len(block) / rate
        return converter.converted(block, last=new_rate != rate)

    def _note_heard(self, played: float) -> None:
        marks = self._marks
        while len(marks) > 1 and marks[1].at <= played:
            marks.popleft()
        if marks:
            self.heard = (marks[0].cue, marks[0].seconds + max(played - marks[0].at, 0))
