"""What people read off a model, on sound whose pitches and formants are known."""

import numpy as np
import pytest

from engine.sourcefilter.dictionaries import Dictionaries
from engine.sourcefilter.formants import formants
from engine.sourcefilter.pitch import pitch_label
from engine.sourcefilter.views import course_steps, moment_steps, vowels_steps
from engine.steps import finish
from tests.vowels import NOTE_SECONDS, NOTES, PITCHES, RATE, VOWELS, resonator


def middle(note):
    return (note + 0.5) * NOTE_SECONDS


def test_a_filters_formants_are_its_poles():
    (found,) = formants(resonator((100, 500, 1500))[None], RATE)
    np.testing.assert_allclose([(each.frequency, each.bandwidth) for each in found], [(500, 150), (1500, 150)])
    assert formants(np.zeros((2, 0)), RATE) == [(), ()]


def test_excitations_are_sorted_and_labelled_by_pitch(song):
    np.testing.assert_allclose(song.dictionaries.pitches, [160, 200, np.nan], rtol=0.02)
    assert [pitch_label(pitch) for pitch in (160.2, np.nan)] == ["160 Hz", "unvoiced"]


def test_filters_are_sorted_and_labelled_by_formants(song):
    found = [[formant.frequency for formant in each[:2]] for each in song.dictionaries.formants]
    np.testing.assert_allclose(found, [vowel[:2] for vowel in VOWELS], rtol=0.15)


def test_sorting_keeps_the_model_and_remembers_its_order(spoken):
    given, found = spoken.unsorted, Dictionaries.of(spoken.unsorted, RATE)
    np.testing.assert_allclose(found.model.power(), given.power(), rtol=1e-4)
    np.testing.assert_allclose(found.model.pair_powers(), given.pair_powers()[np.ix_(*found.origins)], rtol=1e-4)
    assert found.shares.sum() == pytest.approx(1)


@pytest.mark.parametrize("note", [0, 1, 2, 3, 4, 5, 8])
def test_a_moment_names_the_pair_that_sounds(song, note):
    pitch, vowel = NOTES[note]
    moment = finish(moment_steps(song, 10 + middle(note), 4, offset=10))
    assert moment.active[0].pair == (PITCHES.index(pitch), VOWELS.index(vowel))
    assert moment.seconds == pytest.approx(10 + middle(note), abs=0.008)


@pytest.mark.parametrize("columns", [18, 1000])
def test_the_course_follows_the_notes(song, columns):
    course = finish(course_steps(song, 0, 99, columns))
    count, (start, stop) = len(course.sparseness), course.seconds
    assert count == min(columns, song.observation.frames)
    at = [int((middle(note) - start) / (stop - start) * count) for note in range(len(NOTES))]
    assert course.excitations_db.argmax(axis=0)[at].tolist() == [0, 0, 0, 1, 1, 1, 2, 2, 2]
    assert course.filters_db.argmax(axis=0)[at].tolist() == [0, 1, 2] * 3


def test_vowels_are_the_voiced_frames_with_their_formants(song):
    vowels = finish(vowels_steps(song, 0, 99, 1000))
    assert np.mean(vowels.seconds < 6 * NOTE_SECONDS + 0.02) > 0.85
    for note, (_, vowel) in enumerate(NOTES[:6]):
        within = np.abs(vowels.seconds - middle(note)) < 0.08
        np.testing.assert_allclose(np.median(vowels.formants[:, within], axis=1), vowel[:2], rtol=0.2)
    assert 0 < len(finish(vowels_steps(song, 0, 99, 10)).seconds) <= 10
