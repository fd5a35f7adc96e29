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


def test_a_splice_puts_back_what_it_took():
    splice, samples = Splice(((1, 3), (6, 7))), np.arange(1, 9, dtype=np.float32)
    assert splice.put(splice.take(samples), 8).tolist() == [0, 2, 3, 0, 0, 0, 7, 0]


@pytest.mark.parametrize("gains", [(1e-9, 1e-9), (3e4, 3e4), (1, 0.02), (1, -1)])
def test_gains_and_polarity_make_no_difference(mix, gains):
    changed = mix * np.float32(gains)[:, None]
    np.testing.assert_allclose(balance(changed).applied(changed), balance(mix).applied(mix), atol=1e-3)
    assert np.mean(balance(changed).applied(changed) ** 2) == pytest.approx(1, 1e-3)


@pytest.mark.parametrize("late", [-1500, 300])
def test_channels_out_of_step_are_aligned_and_put_back(mix, late):
    changed = np.array([mix[0], np.roll(mix[1], late)])
    found = balance(changed)
    assert balance(mix).lag == 0 and abs(found.lag + late) < 12
    np.testing.assert_allclose(found.undone(found.applied(changed)[None])[0], changed, atol=1e-6)
    assert found.undone_for((Direction(0),))[0].delay_ms == pytest.approx(-late / 16, abs=0.75)
