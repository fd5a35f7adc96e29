"""Real sound without hardware: a private PulseAudio server with null sinks, and its own tools to play and listen."""

import contextlib
import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import pytest

RATE = 48_000
PATIENCE = 60  # seconds; only a failing test waits this long
# No test reaches the machine's own loudspeakers or microphones. PortAudio aborts if ALSA's configuration changes.
SILENCE = {"ALSA_CONFIG_PATH": str(Path(__file__).with_name("alsa.conf")), "PULSE_SERVER": f"unix:{os.devnull}"}

_RAW = ["--raw", "--format=float32le", f"--rate={RATE}", "--channels=2"]


class Loopback:
    """The sink `loop` and its monitor are the default devices. `other` is a second sink, and `single` is mono."""

    def __enter__(self):
        if not shutil.which("pulseaudio") and not os.environ.get("CI"):
            pytest.skip("needs PulseAudio")
        self._stack = contextlib.ExitStack()
        self._folder = folder = Path(self._stack.enter_context(tempfile.TemporaryDirectory()))  # a socket's is short
        self.environment = {"PULSE_SERVER": f"unix:{folder}/socket", "PULSE_COOKIE": f"{folder}/cookie"}
        self.start()
        return self

    def __exit__(self, *_):
        self._stack.close()

    def start(self):
        """Plug the devices in."""
        modules = [f"module-native-protocol-unix socket={self._folder}/socket auth-anonymous=1"] + [
            f"module-null-sink sink_name={name} rate={RATE} channels={channels} format=float32le norewinds=1"
            for name, channels in (("loop", 2), ("other", 2), ("single", 1))
        ]
        options = ["-n", "--daemonize=no", "--exit-idle-time=-1", "--use-pid-file=no", "--disable-shm=yes"]
        self._server = self._spawn("pulseaudio", *options, *(f"--load={module}" for module in modules))
        _wait(lambda: self._spawn("pactl", "set-default-sink", "loop").wait() == 0)
        assert self._spawn("pactl", "set-default-source", "loop.monitor").wait() == 0

    def unplug(self):
        self._server.kill()
        self._server.wait()

    def feed(self, samples, sink="loop"):
        """Start playing (2, samples) into the microphone, and return the process that does so."""
        with tempfile.NamedTemporaryFile(dir=self._folder, delete=False) as file:
            file.write(np.transpose(samples).astype("<f4").tobytes())
        return self._spawn("pacat", *_RAW, f"--device={sink}", file.name)

    def listen(self, sink="loop"):
        """Start listening to a loudspeaker. The function that is returned gives all so far, shape (2, samples)."""
        path = self._folder / f"heard-{time.monotonic_ns()}"
        with path.open("wb") as file:
            self._spawn("parec", *_RAW, f"--device={sink}.monitor", "--latency-msec=20", stdout=file)
        _wait(lambda: path.stat().st_size)
        return lambda: np.fromfile(path, "<f4", path.stat().st_size // 8 * 2).reshape(-1, 2).T

    def _spawn(self, *command, stdout=subprocess.DEVNULL):
        private = dict.fromkeys(("HOME", "XDG_CONFIG_HOME", "PULSE_RUNTIME_PATH"), str(self._folder))
        environment = {"PATH": os.environ["PATH"], "DBUS_SESSION_BUS_ADDRESS": "disabled:", **private}
        process = subprocess.Popen(
            command, env=environment | self.environment, stdout=stdout, stderr=subprocess.DEVNULL
        )
        self._stack.callback(process.wait)
        self._stack.callback(process.kill)
        return process


def trimmed(samples):
    """(channels, samples) without the digital silence at either end."""
    heard = np.flatnonzero(samples.any(axis=0))
    return samples[:, heard[0] : heard[-1] + 1] if len(heard) else samples[:, :0]


def _wait(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "the sound server does not answer"
        time.sleep(0.02)
