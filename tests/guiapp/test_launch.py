"""The real command on a real X server, which needs libraries that offscreen tests do not."""

import os
import shutil
import subprocess
import sys
import time

import pytest

from tests.loopback import PATIENCE


@pytest.fixture
def display():
    if not (shutil.which("Xvfb") and shutil.which("xdotool")) and not os.environ.get("CI"):
        pytest.skip("needs Xvfb and xdotool")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-noreset", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        yield f":{server.stdout.readline().strip()}"
        server.terminate()


def test_the_window_opens_a_file_and_quits_cleanly(display, short, isolated):
    folders = {"HOME": str(isolated), "XDG_CONFIG_HOME": str(isolated)}
    environment = os.environ | folders | {"DISPLAY": display, "QT_QPA_PLATFORM": "xcb"}

    def xdotool(*words):
        return subprocess.run(["xdotool", *words], env=environment, capture_output=True).returncode == 0

    command, deadline = [sys.executable, "-m", "guiapp", short], time.monotonic() + 2 * PATIENCE
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as program:
        titled = False
        while program.poll() is None and time.monotonic() < deadline:
            time.sleep(0.3)
            titled |= xdotool("search", "--name", "^short.wav", "windowfocus", "key", "--window", "0", "ctrl+q")
        program.kill()
        complaints = program.stderr.read()
    assert (titled, program.returncode) == (True, 0), complaints
    assert "Traceback" not in complaints
    assert not list(isolated.rglob("talkapart.log"))
