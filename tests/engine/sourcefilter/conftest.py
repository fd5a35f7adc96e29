import numpy as np
import pytest

from engine.sourcefilter.model import SourceFilterModel
from tests.vowels import decomposed, sung


@pytest.fixture
def small(rng):
    """A model of 3 excitations, 2 filters of order 4, 33 bins and 20 frames, and a power that it does not fit."""
    model = SourceFilterModel(
        rng.uniform(0.2, 1, (3, 33)).astype(np.float32),
        rng.uniform(-0.2, 0.2, (2, 4)),
        rng.uniform(0.2, 2, (3, 2, 20)).astype(np.float32),
    ).normalised()
    return model, (rng.exponential(1, (33, 20)) * np.linspace(2, 0.2, 33)[:, None]).astype(np.float32)


@pytest.fixture(scope="session")
def speech(dry):
    """Two seconds of one talker."""
    return dry[0, 40_000:72_000]


@pytest.fixture(scope="session")
def spoken(speech):
    """`speech` at the default settings."""
    return decomposed(speech)


@pytest.fixture(scope="session")
def song():
    """`sung`, with as many excitations and filters as it has."""
    return decomposed(sung(), excitations=3, filters=3, order=12)
