import io
import json
import zipfile
from dataclasses import replace

import numpy as np
import pytest

import engine
from engine.errors import InputError
from engine.steps import finish
from engine.voices.file import load_voice, save_voice, voice_from_bytes, voice_steps, voice_to_bytes


@pytest.fixture(scope="module")
def voice(dry):
    return engine.learn(dry[0, 16_000:32_000], 16_000, name="Åsa <b>")


def tables(voice):
    return [voice.prior.weights, voice.prior.means, voice.prior.variances, *vars(voice.dictionary).values()]


def rewritten(voice, name, change):
    """The voice's file with one member changed, or left out where `change` gives None."""
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(voice_to_bytes(voice))) as old, zipfile.ZipFile(file, "w") as new:
        for member in old.namelist():
            data = change(old.read(member)) if member == name else old.read(member)
            if data is not None:
                new.writestr(member, data, zipfile.ZIP_DEFLATED)
    return file.getvalue()


def with_manifest(voice, **changes):
    return rewritten(voice, "manifest.json", lambda data: json.dumps(json.loads(data) | changes))


def test_a_saved_voice_opens_unchanged_under_any_file_name(voice, tmp_path):
    save_voice(voice, tmp_path / "no suffix")
    again = finish(voice_steps(tmp_path / "no suffix"))
    assert (again.name, again.seconds, again.bandwidth) == (voice.name, voice.seconds, voice.bandwidth)
    for ours, theirs in zip(tables(again), tables(voice), strict=True):
        np.testing.assert_array_equal(ours, theirs)


def test_an_audio_file_is_learned_and_its_faults_are_told(dry, audio_file):
    path, notes = audio_file(dry[0, :48_000], "Anna.wav"), []
    path.write_bytes(path.read_bytes()[:100_000])
    assert finish(voice_steps(path, notes.append)).name == "Anna"
    assert "Anna.wav" in notes[0]


def test_newer_oversized_foreign_and_missing_files_are_named(voice, tmp_path):
    oversized = rewritten(voice, "prior/means.npy", lambda _: bytes(17 * 2**20))
    for data, reason in (
        (with_manifest(voice, version=2), "newer"),
        (oversized, "limit of 16 MB"),
        (with_manifest(voice, format="talkapart-project"), "not a Talkapart voice"),
        (b"", "not a Talkapart voice"),
    ):
        with pytest.raises(InputError, match=f"anna.voice.*{reason}"):
            voice_from_bytes(data, "anna.voice")
    with pytest.raises(InputError, match=r"gone\.voice cannot be read"):
        load_voice(tmp_path / "gone.voice")


def test_damaged_files_are_refused(voice):
    whole, prior, dictionary = voice_to_bytes(voice), voice.prior, voice.dictionary
    middle = len(whole) // 2
    changed = [
        replace(voice, prior=replace(prior, variances=prior.variances * 0)),
        replace(voice, prior=replace(prior, means=prior.means * np.nan)),
        replace(voice, prior=replace(prior, means=prior.means[:, 1:])),
        replace(voice, dictionary=replace(dictionary, excitations=-dictionary.excitations)),
        replace(voice, dictionary=replace(dictionary, gains=dictionary.gains[:0])),
        replace(voice, dictionary=replace(dictionary, ar_coefficients=dictionary.gains)),
    ]
    for data in (
        whole[:middle],
        whole[:middle] + bytes(64) + whole[middle + 64 :],
        rewritten(voice, "dictionary/gains.npy", lambda _: None),
        with_manifest(voice, name=7),
        with_manifest(voice, seconds="long"),
        with_manifest(voice, bandwidth=0),
        *map(voice_to_bytes, changed),
    ):
        with pytest.raises(InputError, match=r"anna\.voice is damaged"):
            voice_from_bytes(data, "anna.voice")


@pytest.mark.parametrize("kind", ["tone", "click", "square", "hiss"])
def test_whatever_is_learned_can_be_opened_again(kind, rng):
    beat = np.sin(np.arange(16_000) * 0.2)
    samples = {"tone": beat, "click": np.eye(1, 16_000, 8000)[0], "square": np.sign(beat), "hiss": rng.random(4000)}
    voice = engine.learn(samples[kind], 16_000)
    assert voice_to_bytes(voice_from_bytes(voice_to_bytes(voice), kind)) == voice_to_bytes(voice)
