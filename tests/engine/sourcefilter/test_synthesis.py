import numpy as np
import pytest

from engine.errors import SettingError
from engine.sourcefilter.synthesis import bare_source_steps, groups_steps, part_steps, whisper_steps
from engine.steps import finish
from tests.vowels import NOTES, RATE, decomposed, sung


def notes(sound):
    return sound.read()[0].reshape(len(NOTES), -1)


def periodicity(note, pitch):
    lag = RATE // pitch
    return np.corrcoef(note[lag:], note[:-lag])[0, 1]


def bands_db(samples):
    power = np.abs(np.fft.rfft(samples)[: len(samples) // 4]) ** 2
    return 10 * np.log10(power.reshape(8, -1).sum(axis=1))


@pytest.mark.parametrize(("length", "rate", "channels"), [(1600, 16_000, 1), (8191, 8000, 2), (20_001, 44_100, 2)])
def test_tracks_and_groups_sum_to_the_input(mix, length, rate, channels):
    samples = mix[:channels, 50_000 : 50_000 + length]
    result = decomposed(samples, rate, excitations=3, filters=2, iterations=5)
    everything = [[(row, 0) for row in range(3)], [(0, 1)], [(1, 1), (2, 1)]]
    for tracks in (
        result.tracks,
        finish(groups_steps(result, everything[:2])),
        finish(groups_steps(result, everything))[:3],
    ):
        assert {track.rate for track in tracks} == {rate}
        np.testing.assert_allclose(sum(track.read() for track in tracks), samples, atol=2e-6)


def test_a_span_is_fitted_and_heard_alone(speech):
    result = decomposed(speech, span=(5000, 13_001), iterations=5)
    assert result.start == 5000
    np.testing.assert_allclose(sum(track.read()[0] for track in result.tracks), speech[5000:13_001], atol=1e-6)


def test_the_reconstruction_is_as_close_as_eq_31_says(spoken, speech):
    assert 10 * np.log10((speech**2).sum() / (spoken.tracks[1].read() ** 2).sum()) > spoken.snr_db - 0.5


def test_a_part_holds_the_notes_of_its_pairs(song):
    part = notes(finish(part_steps(song, [(1, column) for column in range(3)])))
    shares = (part**2).sum(axis=1) / (sung().reshape(part.shape) ** 2).sum(axis=1)
    assert shares[3:6].min() > 0.8 and np.delete(shares, [3, 4, 5]).max() < 0.1


def test_some_frames_of_a_part_are_those_of_the_whole(song):
    whole, some = (finish(part_steps(song, [(0, 1)], frames)).read() for frames in (None, range(10, 40)))
    np.testing.assert_allclose(some, whole[:, 10 * 256 : 40 * 256], atol=1e-6)


def test_a_whisper_has_the_words_without_the_pitch(song, spoken, speech):
    for note, (pitch, _) in zip(notes(finish(whisper_steps(song)))[:6], NOTES, strict=False):
        assert abs(periodicity(note, pitch)) < 0.3
    whisper = finish(whisper_steps(spoken)).read()[0]
    assert 10 * np.log10(whisper.var() / speech.var()) == pytest.approx(0, abs=2)
    assert np.abs(bands_db(whisper) - bands_db(speech)).mean() < 4


def test_the_bare_source_has_the_pitch_without_the_vowels(song):
    bare, whole = notes(finish(bare_source_steps(song)))[:3], sung().reshape(len(NOTES), -1)[:3]
    assert min(periodicity(note, 160) for note in bare) > 0.7
    spread = [np.std([bands_db(note) for note in each], axis=0).mean() for each in (bare, whole)]
    assert spread[0] < spread[1] / 4


@pytest.mark.parametrize("groups", [[[(0, 0)], [(0, 0)]], [[(3, 0)]], [[(0, -1)]]])
def test_impossible_groups_are_refused(song, groups):
    with pytest.raises(SettingError):
        groups_steps(song, groups)
