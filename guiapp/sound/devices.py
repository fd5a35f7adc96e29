"""Sound devices, known by name since their numbers shift. PortAudio is loaded when a device is first needed."""

import atexit
import contextlib
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from PyQt6.QtCore import QSettings

from engine.errors import TalkapartError

Kind = Literal["input", "output"]

PATIENCE_SECONDS = 4.0  # a device that takes or gives nothing for this long is gone
POLL_SECONDS = 0.01

_PERIOD_SECONDS = 0.01
_SWITCH_SECONDS = 0.001
_lock = threading.Lock()  # PortAudio is not thread-safe
_open: list[Any] = []


class DeviceError(TalkapartError):
    """Sound cannot be played or recorded."""


@dataclass(frozen=True)
class Device:
    """A microphone or a loudspeaker."""

    name: str
    channels: int
    rate: int
    index: int  # valid until devices are next listed
    default: bool


def remembered(kind: Kind) -> str | None:
    """The name of the device that the user chose, or None for the system's default."""
    return QSettings().value(f"sound/{kind}", "", str) or None


def remember(kind: Kind, name: str | None) -> None:
    QSettings().setValue(f"sound/{kind}", name or "")


def list_devices(kind: Kind) -> list[Device]:
    """The devices that are connected now, the default first. Raises `DeviceError` if there is none."""
    with _lock:
        return _devices(_portaudio(refresh=True), kind)


@contextlib.contextmanager
def open_stream(
    kind: Kind, name: str | None, rates: Sequence[int], channels: int, seconds: float, stop: Callable[[], None]
) -> Iterator[Any]:
    """A running float32 stream, to be polled, that buffers `seconds` and has up to `channels` channels.

    It has the first of `rates` that the device takes, or else the device's own. A device that is not connected gives
    way to the default. Whatever goes wrong with it within the block becomes a `DeviceError`. `stop` must make
    the block end: it is called if the program exits first, before PortAudio is unloaded from under the stream.
    """
    # Each time that a stream's thread calls numpy, it queues for the interpreter for this long behind a running fit.
    sys.setswitchinterval(min(sys.getswitchinterval(), _SWITCH_SECONDS))
    with _lock:
        # ALSA is slow to list devices, and its default one follows the user's choice by itself.
        portaudio = _portaudio(refresh=sys.platform != "linux" or name is not None)
        try:
            stream = _opened(portaudio, kind, name, rates, channels, seconds)
        except DeviceError:
            stream = _opened(_portaudio(refresh=True), kind, name, rates, channels, seconds)
        _open.append(stream)
        atexit.register(stop)
    try:
        stream.start()
        yield stream
    except (portaudio.PortAudioError, TimeoutError) as error:
        raise DeviceError(f"The sound {kind} stopped working. Connect it again, or choose another device.") from error
    finally:
        with _lock:
            stream.close()
            _open.remove(stream)
            atexit.unregister(stop)


def _opened(portaudio: Any, kind: Kind, name: str | None, rates: Sequence[int], channels: int, seconds: float) -> Any:
    devices = _devices(portaudio, kind)
    device = next((device for device in devices if device.name == name), devices[0])
    channels = min(channels, device.channels)
    stream_type = portaudio.InputStream if kind == "input" else portaudio.OutputStream
    for rate in (*rates, device.rate):
        with contextlib.suppress(portaudio.PortAudioError):
            period = round(rate * _PERIOD_SECONDS)
            return stream_type(rate, period, device.index, channels, "float32", seconds, dither_off=True)
    raise DeviceError(f"{device.name} cannot be opened. Close the program that is using it, or choose another device.")


def _portaudio(refresh: bool) -> Any:
    """The sounddevice module. Its list of devices can be refreshed only while no stream is open."""
    if "sounddevice" not in sys.modules and sys.platform == "linux" and _aborts():
        raise DeviceError("There is no sound, because ALSA has no configuration. Everything else works without it.")
    try:
        if refresh and sys.modules.get("sounddevice") and not _open:
            sys.modules["sounddevice"]._terminate()
            sys.modules["sounddevice"]._initialize()
        import sounddevice
    except Exception as error:  # OSError without the library; the module's own error if that cannot start
        raise DeviceError(
            f"There is no sound, because PortAudio cannot be started ({error}). "
            "On Debian and Ubuntu, install libportaudio2. Everything else works without it."
        ) from error
    return sounddevice


def _aborts() -> bool:
    """Whether starting PortAudio would kill the process, and the user's work with it: tried in another one."""
    return subprocess.run([sys.executable, "-c", "import sounddevice"], capture_output=True, check=False).returncode < 0


def _devices(portaudio: Any, kind: Kind) -> list[Device]:
    default = portaudio.default.device[kind]
    systems = portaudio.query_hostapis()
    devices = [
        Device(
            f"{entry['name']} ({systems[entry['hostapi']]['name']})",
            entry[f"max_{kind}_channels"],
            round(entry["default_samplerate"]),
            entry["index"],
            entry["index"] == default,
        )
        for entry in portaudio.query_devices()
        if entry[f"max_{kind}_channels"]
    ]
    if not devices:
        missing = "microphone" if kind == "input" else "loudspeaker or headphones"
        raise DeviceError(f"No {missing} can be found. Connect a device and try again.")
    return sorted(devices, key=lambda device: not device.default)
