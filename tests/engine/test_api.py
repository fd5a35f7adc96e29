import os

import numpy as np
import pytest
import soundfile

import engine


@pytest.fixture
def short(mix):
    return mix[:, 40_000:72_000]


def test_a_file_and_its_array_give_the_same_result(audio_file, short, tmp_path):
    shares = []
    from_file = engine.separate(audio_file(short), talkers=2, method="phase", progress=shares.append)
    from_array = engine.separate(short.T, 16_000, talkers=2, method="phase", iterations="auto")
    np.testing.assert_array_equal(from_file.talkers, from_array.talkers)
    assert from_file.talkers.shape == (2, *short.shape) and from_file.background.shape == short.shape
    assert shares == sorted(shares) and shares[-1] > 0.98

    files = from_array.save(tmp_path / "out").files
    np.testing.assert_array_equal(soundfile.read(files[1], dtype="float32")[0].T, from_array.talkers[1])
    assert [score.estimate for score in engine.score(tmp_path / "out", from_file.talkers[::-1])] == [1, 0]
    with pytest.raises(engine.ResultExistsError):
        from_file.save(tmp_path / "out")


def test_decompose_gives_arrays(short):
    result = engine.decompose(short[0], 16_000, excitations=4, filters=2, iterations=6)
    assert result.model.gains.shape[:2] == (4, 2) and result.reconstruction.shape == (1, 32_000)
    assert len(result.objective) == 6 and result.found["snr_db"] > 0


def test_voices_set_the_order_of_the_talkers(mix, dry, tmp_path):
    first, second, third = (engine.learn(voice, 16_000, name=name) for voice, name in zip(dry, "abc", strict=True))
    engine.save_voice(third, tmp_path / "c.voice")
    with pytest.raises(engine.ResultExistsError):
        engine.save_voice(first, tmp_path / "c.voice")
    found = engine.separate(mix, 16_000, voices=[tmp_path / "c.voice", first, second]).found
    assert found["voices"] == ["c", "a", "b"]
    assert np.argsort([place["delay_ms"] for place in found["directions"]]).tolist() == [1, 2, 0]


def test_more_talkers_than_examples_are_told_apart_by_place_or_else_said_to_share_a_track(short, rng):
    noise = engine.learn(rng.standard_normal(16_000), 16_000)
    pair = engine.separate(short, 16_000, talkers=3, noise=noise)
    assert len(pair.talkers) == 3 and "not used" in pair.notes[0]
    one = engine.separate(short[0], 16_000, talkers=3, noise=noise)
    assert len(one.talkers) == 1 and "share one track" in one.notes[0]


def test_a_truncated_file_is_never_used_silently(audio_file, short):
    path = audio_file(short)
    os.truncate(path, 200_000)
    assert "truncated" in engine.separate(path, talkers=2, method="phase").notes[0]
    with pytest.warns(UserWarning, match="truncated"):
        engine.learn(path)
    with pytest.warns(UserWarning, match="truncated"):
        engine.separate(short[0], 16_000, noise=path, iterations=1)


def test_mistakes_are_named(short):
    with pytest.raises(engine.InputError, match="sample rate"):
        engine.separate(short)
    with pytest.raises(engine.SettingError, match=r"no setting 'speakers'.*talkers"):
        engine.separate(short, 16_000, speakers=2)
    with pytest.raises(engine.InputError, match="learn"):
        engine.separate(short, 16_000, noise=short)
    with pytest.raises(engine.InputError, match=r"Reference 1 .* does not match"):
        engine.score([short], [short[0]])
