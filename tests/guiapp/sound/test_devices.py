import os
import subprocess
import sys

import pytest


@pytest.mark.skipif(sys.platform != "linux", reason="ALSA")
def test_an_empty_alsa_configuration_gives_a_message_and_no_crash(tmp_path):
    (tmp_path / "empty.conf").touch()
    code = "from guiapp.sound.devices import list_devices; list_devices('output')"
    environment = os.environ | {"ALSA_CONFIG_PATH": str(tmp_path / "empty.conf")}
    ended = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True, text=True)
    assert ended.returncode == 1 and "DeviceError" in ended.stderr
