import numpy as np
import pytest

from engine.audio.microphones import SpeechBand
from engine.audio.sound import Sound
from engine.conditioning.balance import Balance
from engine.conditioning.splice import Splice
from engine.scoring import image_sdr
from engine.separation.hints import Box, Hint
from engine.separation.method import Direction, Guidance
from engine.separation.passage import Passage

TIMES = np.arange(160_000) / 16_000


def passage(samples):
    return Passage(Sound.of(samples, 16_000), 0, samples.shape[1], Guidance())


def balance(samples):
    return Balance.of_pair(samples, SpeechBand.of(samples, 16_000))


def test_clean_speech_is_left_exactly_as_it_is(mix, dry):
    for samples in (mix, np.array([dry[0] + dry[1], np.roll(dry[0], 3) + np.roll(dry[1], -4)])):
        assert passage(samples).removed == ()
        np.testing.assert_array_equal(passage(samples).samples, samples)


def test_a_sung_note_is_neither_hum_nor_a_beep(mix):
    turns = 220 * TIMES[:24_000] + 0.3 * np.sin(2 * np.pi * 5 * TIMES[:24_000])
    note = mix.std() * sum(np.sin(2 * np.pi * number * turns) / number for number in range(1, 8))
    assert passage(np.concatenate([mix, [note, note]], axis=1)).removed == ()


@pytest.mark.parametrize(
    ("kind", "extra", "least_db"),
    [
        ("a constant offset", np.ones_like(TIMES), 60),
        ("hum", sum(np.sin(2 * np.pi * 49.93 * number * TIMES + number) / number for number in range(1, 6)), 30),
        ("rumble", np.convolve(np.random.default_rng(0).standard_normal(160_000), np.hanning(800) / 17, "same"), 25),
        ("clicks", 60.0 * (np.arange(160_000) % 31_111 == 500), 35),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_belongs_to_nobody_is_taken_out(mix, kind, extra, least_db):
    cleaned = passage(mix + mix.std() * np.outer([1, 0.6], extra))
    assert kind in cleaned.removed
    assert image_sdr([mix], [cleaned.samples])[0] > least_db


def test_silence_and_beeps_are_cut_out_and_hints_move_along(mix):
    lead = np.zeros((2, 64_000))
    lead[:, 16_000:32_000] = 0.5 * np.sin(2 * np.pi * 1000 * TIMES[:16_000])
    cleaned = passage(np.concatenate([lead, mix[:, 32_000:]], axis=1))
    assert cleaned.removed == ("a beep",)
    np.testing.assert_array_equal(cleaned.samples, mix[:, 32_000:])
    hints = (Hint(0, "is", (Box(1, 2, 0, 500),)), Hint(1, "not", (Box(3, 6, 0, 500),)))
    assert cleaned.moved(hints) == (Hint(1, "not", (Box(0, 2, 0, 500),)),)


@pytest.mark.parametrize("place", [50_000, 70_016, 90_111])
def test_sound_that_silence_parted_is_joined_to_the_sample(mix, place):
    parted = np.concatenate([mix[:, :place], np.zeros((2, 12_345)), mix[:, place:]], axis=1)
    np.testing.assert_array_equal(passage(parted).samples, mix)


def test_a_knock_is_cut_out_but_a_shouted_syllable_is_not(mix, dry, rng):
    decay = 40 * mix.std() * np.exp(-TIMES[:8000] / 0.03)
    cleaned = passage(np.concatenate([mix, decay * rng.standard_normal((2, 8000))], axis=1))
    assert cleaned.removed == ("a knock",) and image_sdr([mix], [cleaned.samples[:, :160_000]])[0] > 40
    assert np.abs(cleaned.samples[:, 160_000:]).max() < mix.std()
    vowel = dry[0, np.argmax(np.convolve(dry[0] ** 2, np.ones(1500), "valid")) :][:8000]
    assert passage(np.concatenate([mix, [decay * vowel / vowel[:1500].std()] * 2], axis=1)).removed == ()


def test_a_long_pause_is_cut_out_but_a_faint_talker_is_not(mix, rng):
    hiss = 0.03 * mix.std() * rng.standard_normal((2, 320_000))
    cleaned = passage(np.concatenate([0 * mix, mix], axis=1) + hiss)
    assert cleaned.removed == ("the noise in long pauses",) and 160_000 <= cleaned.samples.shape[1] < 170_000
    assert passage(np.concatenate([0.03 * mix, mix], axis=1) + hiss).removed == ()


def test_a_recording_of_nothing_but_noise_or_a_tone_is_kept_whole(rng):
    for samples in (rng.standard_normal((2, 24_000)), np.sin(2 * np.pi * 440 * TIMES[:24_000] + [[0], [1]])):
        assert passage(samples).samples.shape == (2, 24_000) and passage(samples).samples.std() > 0.7


def test_a_splice_puts_back_what_it_took():
    splice, samples = Splice(((1, 3), (6, 7))), np.arange(1, 9, dtype=np.float32)
    assert splice.put(splice.take(samples), 8).tolist() == [0, 2, 3, 0, 0, 0, 7, 0]


@pytest.mark.parametrize("gains", [(1e-9, 1e-9), (3e4, 3e4), (1, 0.02), (1, -1)])
def test_gains_and_polarity_make_no_difference(mix, gains):
    changed = mix * np.float32(gains)[:, None]
    np.testing.assert_allclose(balance(changed).applied(changed), balance(mix).applied(mix), atol=1e-3)
    assert np.mean(balance(changed).applied(changed) ** 2) == pytest.approx(1, 1e-3)


def test_a_loud_echo_is_not_taken_for_channels_out_of_step(mix):
    assert balance(np.array([mix[0], mix[1] + 1.15 * np.roll(mix[1], 700)])).lag == 0


@pytest.mark.parametrize("late", [-1500, 300])
def test_channels_out_of_step_are_aligned_and_put_back(mix, late):
    changed = np.array([mix[0], np.roll(mix[1], late)])
    found = balance(changed)
    assert balance(mix).lag == 0 and abs(found.lag + late) < 12
    np.testing.assert_allclose(found.undone(found.applied(changed)[None])[0], changed, atol=1e-6)
    assert found.undone_for((Direction(0),))[0].delay_ms == pytest.approx(-late / 16, abs=0.75)
