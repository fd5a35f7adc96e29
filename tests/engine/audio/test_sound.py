import numpy as np
import pytest

from engine.audio import scratch, sound
from engine.audio.microphones import one_microphone
from engine.errors import OutputError


def test_a_long_sound_moves_to_disk_unchanged(monkeypatch, tmp_path, rng):
    monkeypatch.setattr(sound, "MEMORY_BYTES", 10_000)
    monkeypatch.setenv("TALKAPART_SCRATCH", str(tmp_path))
    samples, grown = rng.standard_normal((2, 5000), np.float32), sound.Sound(8000, 2)
    for block in np.split(samples, 5, axis=1):
        grown.append(block)
    np.testing.assert_array_equal(grown.read(-3, 5002), np.pad(samples, ((0, 0), (3, 2))))
    assert not list(tmp_path.iterdir())
    monkeypatch.setenv("TALKAPART_SCRATCH", str(tmp_path / "missing"))
    with pytest.raises(OutputError, match="TALKAPART_SCRATCH"):
        sound.Sound.of(samples, 8000)


def test_too_little_working_space_is_told_at_once(monkeypatch, tmp_path):
    monkeypatch.setenv("TALKAPART_SCRATCH", str(tmp_path))
    with pytest.raises(OutputError, match=r"talk\.wav needs"):
        scratch.require_scratch(1e16, "talk.wav")


def test_what_amounts_to_one_microphone(mix, rng):
    hiss = 1e-3 * mix.std() * rng.standard_normal(mix.shape[1], np.float32)
    assert one_microphone(mix, 16_000) is None
    assert one_microphone(mix * np.float32([[1], [0.005]]), 16_000) is None
    assert "one channel" in one_microphone(mix[:1], 16_000)
    assert "same signal" in one_microphone(np.array([mix[0], -0.3 * mix[0] + hiss]), 16_000)
    assert "first channel is silent" in one_microphone(np.array([0 * mix[0], mix[1]]), 16_000)
    assert "second channel holds only faint noise" in one_microphone(np.array([mix[0], hiss]), 16_000)
