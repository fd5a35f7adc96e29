import numpy as np
import pytest

import engine
from engine.audio.resample import resampled
from engine.audio.sound import Recording, Sound
from engine.errors import InputError
from engine.steps import finish
from engine.voices import learn
from engine.voices.file import voice_from_bytes, voice_to_bytes
from engine.voices.match import match_voices
from engine.voices.merge import merged

RATE = 16_000


@pytest.fixture(scope="module")
def speech(dry):
    return dry[0, 16_000:48_000]


@pytest.fixture(scope="module")
def voices(dry):
    return [engine.learn(voice[88_000:], RATE) for voice in dry]


def typical_spectrum(voice):
    """In dB, up to 6 kHz."""
    return 20 * np.log10((voice.dictionary.spectra() @ voice.dictionary.gains)[:384].reshape(-1, 16).mean(axis=1))


def test_the_seed_decides_the_voice(speech):
    first, again, other = (voice_to_bytes(engine.learn(speech, RATE, seed=seed)) for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize("accident", ["quiet", "offset", "48 kHz", "dead channel", "opposed channels", "silence"])
def test_accidents_do_not_change_the_voice(speech, accident):
    samples, rate = {
        "quiet": (speech * 1e-6, RATE),
        "offset": (speech + 0.3, RATE),
        "48 kHz": (resampled(speech, RATE, 48_000), 48_000),
        "dead channel": (np.stack([speech * 0, speech]), RATE),
        "opposed channels": (np.stack([speech, -speech]), RATE),
        "silence": (np.pad(speech, 4 * RATE), RATE),
    }[accident]
    voice = engine.learn(samples, rate)
    assert voice.seconds == pytest.approx(2, abs=0.2)
    np.testing.assert_allclose(typical_spectrum(voice), typical_spectrum(engine.learn(speech, RATE)), atol=1.5)


def test_a_telephone_voice_knows_its_bandwidth(speech):
    assert 3400 < engine.learn(resampled(speech, RATE, 8000), 8000).bandwidth < 4100


def test_only_a_sample_of_a_long_recording_is_read(speech, monkeypatch):
    recording, read, lengths = Recording(Sound.of(np.tile(speech, (1, 100)), RATE), "long", (1,), 1), Sound.read, []
    monkeypatch.setattr(learn, "MOST_SECONDS", 6)
    monkeypatch.setattr(Sound, "read", lambda sound, a, b: lengths.append(b - a) or read(sound, a, b))
    assert 6 <= finish(learn.learn_steps([learn.Excerpt(recording)], "Anna")).seconds <= 10
    assert sum(lengths) <= 10 * RATE


def test_unusable_examples_are_explained(speech):
    for samples, reason in (
        (speech * 0, "silent"),
        (speech[:1000], "too short"),
        (np.append(speech, np.nan), "not valid numbers"),
        ([], "nothing to learn"),
    ):
        with pytest.raises(InputError, match=reason):
            engine.learn(samples, RATE)


def test_voices_are_recognised_in_other_words(dry, voices):
    tracks = dry[[1, 2, 0], None, 36_000:88_000]
    assert match_voices(tracks, voices) == [2, 0, 1]
    assert match_voices(tracks, voices[1:2]) == [0]


def test_more_examples_add_to_a_voice_up_to_a_bound(voices):
    voice = merged(voices[0], voices[1])
    assert voice.seconds == voices[0].seconds + voices[1].seconds
    assert len(voice.dictionary.gains) == len(voices[0].dictionary.gains) + len(voices[1].dictionary.gains)
    for _ in range(12):
        voice = voice_from_bytes(voice_to_bytes(merged(voice, voices[2])), "merged")
    assert (len(voice.prior.weights), len(voice.dictionary.gains)) == (64, 384)
    assert voice.prior.weights.sum() == pytest.approx(1)
