import numpy as np
import pytest
from numpy.testing import assert_allclose

from engine.audio.stft import Stft


@pytest.mark.parametrize("stft", [Stft(64), Stft(120, 2), Stft.lasting(23, 44_100)])
@pytest.mark.parametrize("length", [1, 63, 64, 1001])
def test_the_inverse_is_exact_at_any_length(rng, stft, length):
    samples = rng.standard_normal((2, length), np.float32)
    assert_allclose(stft.inverse(stft.forward(samples), length), samples, atol=1e-5)


def test_a_frame_is_the_windowed_transform_around_its_time(rng):
    stft, samples, n = Stft(64), rng.standard_normal(300, np.float32), np.arange(64)
    frame = samples[5 * 16 - 32 : 5 * 16 + 32] * (0.5 - 0.5 * np.cos(2 * np.pi * n / 64))
    assert_allclose(stft.forward(samples)[:, 5], np.exp(-2j * np.pi * np.outer(n[:33], n) / 64) @ frame, atol=1e-4)
