import numpy as np
import pytest

from engine.audio.stft import Stft
from engine.room import hermitian
from engine.room.observation import Observation


@pytest.fixture
def matrices():
    """Turn (4, ...) into ordinary complex matrices, shape (..., 2, 2)."""
    return lambda numbers: np.moveaxis(hermitian.as_matrices(np.asarray(numbers, float)), (0, 1), (-2, -1))


@pytest.fixture
def covariances(rng):
    """Draw positive definite matrices of mean power one, shape (4, *shape)."""

    def draw(*shape):
        direction = rng.standard_normal((3, *shape))
        direction *= rng.uniform(0.3, 0.95, shape) / np.linalg.norm(direction, axis=0)
        return np.concatenate([np.ones((1, *shape)), direction])

    return draw


@pytest.fixture
def observation(rng):
    """33 bins and 41 frames of correlated noise."""
    samples = np.array([[1, 0.3], [0.6, 0.8]]) @ rng.standard_normal((2, 640))
    samples[1] = np.roll(samples[1], 1)
    return Observation.of(Stft(64).forward(samples.astype(np.float32)), Stft(64))
