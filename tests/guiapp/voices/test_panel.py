"""Teaching voices and noise in the real window."""

import numpy as np
import pytest
from PyQt6.QtCore import Qt
from PyQt6.QtTest import QTest
from PyQt6.QtWidgets import QInputDialog, QLineEdit

import engine
from engine.voices.file import load_voice

RATE = 16_000


@pytest.fixture
def memo(user, audio_file, dry, rng):
    """Someone with a mono file: a second of hiss, then one talker for a second, then another."""
    speech = np.concatenate([np.zeros(RATE), dry[0, 48_000:64_000], dry[1, 48_000:64_000]])
    user.open(audio_file(speech + 0.01 * rng.standard_normal(len(speech)), "memo.wav"))
    return user


def rows(user):
    return [row.name.text for row in user.window.voices.list.rows]


def name_the_voice(user, name):
    dialog = user.until(lambda: user.dialogs(QInputDialog))[0]
    field = dialog.findChild(QLineEdit)
    field.selectAll()
    QTest.keyClicks(field, name)
    user.click("Learn", dialog)
    user.settle()


def teach(user, start, stop, name):
    user.select(start, stop)
    user.click("This is…", user.window.voices)
    name_the_voice(user, name)


def from_files(user, text):
    menu = user.window.voices.menu
    menu.aboutToShow.emit()
    next(each for each in menu.actions() if each.text().startswith(text)).trigger()


def test_a_mono_file_is_explained_and_its_noise_removed(memo):
    panel = memo.window.voices
    assert panel.isVisible()
    assert "two ways" in panel.advice.text()
    assert not (memo.document.runs or panel.this_is.isEnabled() or panel.this_is_noise.isEnabled())
    memo.select(0.1, 0.9)
    memo.click("This is noise", panel)
    memo.settle()
    assert rows(memo) == ["Noise"]
    mixture, talker, background = (track.sound.read() for track in memo.document.tracks)
    np.testing.assert_allclose(talker + background, mixture, atol=1e-5)
    assert talker[0, :14_000].std() < 0.2 * mixture[0, :14_000].std()


def test_voices_are_named_added_to_removed_and_brought_back(memo):
    teach(memo, 1, 1.5, "<i>Anna")
    assert memo.names[1:3] == ["<i>Anna", "Everything else"]
    assert "other talker" in memo.window.voices.advice.text()
    teach(memo, 2, 2.9, "Ben")
    teach(memo, 1.5, 2, "<i>Anna")
    assert rows(memo) == memo.names[1:3] == ["<i>Anna", "Ben"]
    assert memo.document.choices.guidance.voices[0].seconds == pytest.approx(1, abs=0.05)
    anna, ben = (track.sound.read()[0, 17_000:31_000] for track in memo.document.tracks[1:3])
    assert anna.std() > 3 * ben.std()

    QTest.mouseClick(memo.window.voices.list.rows[0].remove, Qt.MouseButton.LeftButton)
    memo.settle()
    assert rows(memo) == memo.names[1:2] == ["Ben"]
    memo.press("Ctrl+Z")
    memo.settle()
    assert rows(memo) == ["<i>Anna", "Ben"]


def test_a_saved_voice_is_offered_again(memo, tmp_path):
    teach(memo, 1, 2, "Anna")
    QTest.mouseClick(memo.window.voices.list.rows[0].save, Qt.MouseButton.LeftButton)
    memo.name_file(tmp_path / "friend")
    assert load_voice(tmp_path / "friend.voice").name == "Anna"
    memo.press("Ctrl+Z")
    memo.settle()
    assert rows(memo) == []
    for _ in range(2):
        from_files(memo, "friend")
        memo.settle()
        assert rows(memo) == ["Anna"]


def test_two_voices_of_one_name_are_both_kept(memo, dry, tmp_path):
    for index in range(2):
        engine.save_voice(engine.learn(dry[index, 64_000:72_000], RATE), tmp_path / f"{index}.voice")
        from_files(memo, "Open saved voices")
        memo.name_file(tmp_path / f"{index}.voice")
        memo.settle()
    assert rows(memo) == ["Voice", "Voice 2"]


def test_a_recording_that_is_cut_short_is_learned_and_says_so(memo, dry, audio_file):
    path = audio_file(dry[0, 64_000:96_000], "Anna.wav")
    path.write_bytes(path.read_bytes()[:70_000])
    from_files(memo, "Learn a voice")
    memo.name_file(path)
    name_the_voice(memo, "Anna")
    assert rows(memo) == ["Anna"]
    assert "Anna.wav" in memo.notice


def test_bad_examples_are_explained_and_change_nothing(memo, tmp_path):
    memo.select(1, 1.1)
    memo.click("This is noise", memo.window.voices)
    memo.settle()
    assert "too short" in memo.notice
    (tmp_path / "broken.voice").write_bytes(b"PK\x03\x04 and no more")
    from_files(memo, "Open saved voices")
    memo.name_file(tmp_path / "broken.voice")
    memo.settle()
    assert "broken.voice is damaged" in memo.notice
    assert rows(memo) == []
