"""The recorder and its takes, fed through a real sound server."""

import errno
import os
import subprocess
import sys

import numpy as np
import pytest
import soundfile

from engine.audio.decode import read_recording
from guiapp.sound import takes
from guiapp.sound.recorder import Recorder
from tests.loopback import PATIENCE, RATE, trimmed

WAIT = 1000 * PATIENCE
RECORD_FOREVER = """
import sys, time, platformdirs, pathlib
platformdirs.user_data_path = lambda *_, **__: pathlib.Path(sys.argv[1])
from guiapp.sound.recorder import Recorder
recorder = Recorder(None, (1, 2))
recorder.recording = True
while not recorder.take:
    time.sleep(0.01)
print(flush=True)
sys.stdin.read()
"""


@pytest.fixture
def samples(rng):
    return rng.uniform(-0.4, 0.4, (2, RATE)).astype(np.float32)


@pytest.fixture
def record(qtbot, loopback):
    """Start a recorder, and wait until its take has begun."""
    recorders = []

    def start(channels=(1, 2)):
        recorders.append(recorder := Recorder(None, channels))
        recorder.recording = True
        qtbot.waitUntil(lambda: bool(recorder.take and recorder.take.length), timeout=WAIT)
        return recorder

    yield start
    for recorder in recorders:
        recorder.stop()


def on_disk(path):
    return trimmed(read_recording(path).sound.read())


def feed_whole(qtbot, loopback, recorder, samples):
    loopback.feed(samples).wait()
    later = recorder.take.length + RATE // 4
    qtbot.waitUntil(lambda: recorder.take.length > later and not recorder.arrived().any(), timeout=WAIT)


@pytest.mark.parametrize("channels", [(1, 2), (2, 1), (2,)])
def test_a_recording_equals_what_was_fed_in(qtbot, loopback, record, samples, channels):
    recorder = record(channels)
    feed_whole(qtbot, loopback, recorder, samples)
    recorder.stop()
    assert np.array_equal(on_disk(recorder.take.path), samples[np.subtract(channels, 1)])
    assert read_recording(recorder.take.path).notes == ()
    assert soundfile.info(recorder.take.path).frames == recorder.take.length
    assert (recorder.failure, recorder.gaps) == (None, [])


def test_a_pause_is_heard_but_not_kept(qtbot, loopback, record, samples):
    recorder, heard = record(), []
    recorder.recording = False
    loopback.feed(samples[:, : RATE // 4])
    qtbot.waitUntil(lambda: heard.append(recorder.arrived()) or np.count_nonzero(np.hstack(heard)) == RATE // 2)
    recorder.recording = True
    feed_whole(qtbot, loopback, recorder, samples[::-1])
    assert np.array_equal(on_disk(recorder.take.path), samples[::-1])


def test_unplugging_loses_less_than_a_second(qtbot, loopback, record, samples):
    recorder, listen, long = record(), loopback.listen(), np.tile(samples, 30)
    loopback.feed(long)
    qtbot.waitUntil(lambda: trimmed(listen()).shape[1] > 1.5 * RATE, timeout=WAIT)
    loopback.unplug()
    qtbot.waitUntil(lambda: not recorder.alive, timeout=WAIT)
    kept = on_disk(recorder.take.path)
    assert "stopped working" in recorder.failure
    assert np.array_equal(kept, long[:, : kept.shape[1]])
    assert kept.shape[1] > trimmed(listen()).shape[1] - RATE


@pytest.mark.parametrize("ending", ["killed", "exits"])
def test_the_take_of_a_process_that_ended_is_offered_back(qtbot, loopback, isolated, samples, ending):
    command = [sys.executable, "-c", RECORD_FOREVER, isolated / "data"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        listen, long = loopback.listen(), np.tile(samples, 30)
        loopback.feed(long)
        qtbot.waitUntil(lambda: trimmed(listen()).shape[1] > 1.5 * RATE, timeout=WAIT)
        assert takes.unsaved_takes() == []
        arrived = trimmed(listen()).shape[1]
        process.kill() if ending == "killed" else process.stdin.close()
    assert process.returncode == (-9 if ending == "killed" else 0)
    [path] = takes.unsaved_takes()
    kept = on_disk(path)
    assert np.array_equal(kept, long[:, : kept.shape[1]])
    assert kept.shape[1] > arrived - RATE
    takes.discard_take(path)
    assert not list(path.parent.iterdir())


def test_a_full_disk_ends_the_take_and_keeps_it(qtbot, record):
    class Full:
        def __init__(self, file):
            self.close = file.close

        def write(self, _):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

        truncate = write

        def __enter__(self):
            pass

        def __exit__(self, *_):
            self.close()

    recorder = record()
    recorder.take._file = Full(recorder.take._file)
    qtbot.waitUntil(lambda: not recorder.alive, timeout=WAIT)
    assert "the disk is full" in recorder.failure
    assert read_recording(recorder.take.path).sound.length == recorder.take.length


def test_only_takes_are_ever_discarded(audio_file, samples):
    path = audio_file(samples)
    takes.discard_take(path)
    takes.discard_take(None)
    assert path.exists()


def test_takes_begun_in_the_same_second_get_their_own_files():
    first, second = takes.Take(RATE, 1), takes.Take(RATE, 1)
    first.close()
    second.close()
    assert first.path != second.path
