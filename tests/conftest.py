"""Fixtures that any test may use. Arrays are shared by the whole run, so they are read-only."""

import os

import numpy as np
import pytest
import soundfile

from engine.example import RATE, load_example
from tests.loopback import SILENCE, Loopback

os.environ.update(SILENCE)


def _frozen(samples):
    samples.flags.writeable = False
    return samples


@pytest.fixture(scope="session")
def example():
    return load_example()


@pytest.fixture(scope="session")
def images(example):
    """The example's talkers at both microphones, shape (3, 2, 160000), at 16 kHz."""
    return _frozen(np.stack([image.read() for image in example.images]))


@pytest.fixture(scope="session")
def mix(example):
    """The sum of `images`, shape (2, 160000)."""
    return _frozen(example.recording.sound.read())


@pytest.fixture(scope="session")
def dry(example):
    """The example's voices without the room, shape (3, 160000). All three speak from 2.2 s to 8.8 s."""
    return _frozen(np.concatenate([voice.read() for voice in example.voices]))


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def audio_file(tmp_path):
    """Write (channels, samples) or (samples,) to a file in the test's folder, and return its path."""

    def write(samples, name="input.wav", rate=RATE, subtype=None):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        soundfile.write(path, np.transpose(samples), rate, subtype or ("FLOAT" if path.suffix == ".wav" else None))
        return path

    return write


@pytest.fixture
def loopback(monkeypatch):
    """A sound server of the test's own, whose loudspeaker is wired to its microphone."""
    with Loopback() as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        yield server
