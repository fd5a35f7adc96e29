"""Listen to an input device, and write what it hears to a take."""

import queue
import threading
import time
from typing import Any

import numpy as np

from engine.arrays import Floats
from engine.errors import TalkapartError
from guiapp.sound import devices
from guiapp.sound.takes import Take

BUFFER_SECONDS = 2.0  # the longest hold-up that loses nothing; blocks are taken as soon as they arrive


class Recorder:
    """Listens from its creation until `stop` or a failure. Its attributes may be read from any thread."""

    def __init__(self, device: str | None, channels: tuple[int, ...]) -> None:
        """`channels` are one or two of the device's, counted from 1."""
        self.recording = False  # set this to start, pause and go on
        self.rate = 0  # known once the device is open
        self.take: Take | None = None
        self.gaps: list[float] = []  # the seconds of the take at which the computer fell behind and sound was lost
        self.failure: str | None = None
        self._channels = channels
        self._arrived: queue.SimpleQueue[Floats] = queue.SimpleQueue()
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._run, args=(device,), name="talkapart-input", daemon=True)
        self._thread.start()

    @property
    def alive(self) -> bool:
        return self._thread.is_alive()

    def arrived(self) -> Floats:
        """What has been heard since the last call, recorded or not, shape (channels, samples)."""
        blocks = [self._arrived.get() for _ in range(self._arrived.qsize())]
        return np.concatenate([np.zeros((0, len(self._channels)), np.float32), *blocks]).T

    def stop(self) -> None:
        """Take what the device still holds, finish the take and give the device back."""
        self._stopped.set()
        self._thread.join(devices.PATIENCE_SECONDS)

    def _run(self, device: str | None) -> None:
        try:
            channels = max(2, *self._channels)  # asked for one, a sound server would blend a device's two
            with devices.open_stream("input", device, (48_000,), channels, BUFFER_SECONDS, self.stop) as stream:
                if stream.channels < max(self._channels):
                    raise devices.DeviceError(f"The device has no channel {max(self._channels)}. Choose another.")
                self.rate = round(stream.samplerate)
                self._listen(stream)
        except TalkapartError as error:
            self.failure = str(error)
        finally:
            if self.take:
                self.take.close()

    def _listen(self, stream: Any) -> None:
        last_sound, last = time.monotonic(), False
        while not last:
            last = self._stopped.wait(devices.POLL_SECONDS)
            if count := stream.read_available:
                block, overflowed = stream.read(count)
                self._keep(np.nan_to_num(block[:, np.subtract(self._channels, 1)], posinf=0, neginf=0), overflowed)
                last_sound = time.monotonic()
            elif time.monotonic() > last_sound + devices.PATIENCE_SECONDS:
                raise TimeoutError

    def _keep(self, block: Floats, after_gap: bool) -> None:
        if self.recording:
            self.take = self.take or Take(self.rate, len(self._channels))
            if after_gap:
                self.gaps.append(self.take.seconds)
            self.take.append(block)
        self._arrived.put(block)
