import json
import shutil
import tracemalloc
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from engine.audio.sound import Recording, Sound
from engine.errors import InputError, OutputError
from engine.project.content import Project
from engine.project.read import open_steps
from engine.project.write import save_steps
from engine.steps import finish
from engine.voices.file import voice_to_bytes

SAMPLE = Path(__file__).parents[2] / "fixtures" / "version1.talkapart"


@pytest.fixture
def project():
    return finish(open_steps(SAMPLE))


def rewritten(path, change):
    """A copy of the sample whose manifest went through `change`."""
    with zipfile.ZipFile(SAMPLE) as source, zipfile.ZipFile(path, "w") as target:
        manifest = json.loads(source.read("manifest.json"))
        change(manifest)
        for name in source.namelist():
            target.writestr(name, json.dumps(manifest) if name == "manifest.json" else source.read(name))
    return path


def test_saving_keeps_everything_and_the_file_can_be_moved_or_deleted(project, tmp_path):
    project = replace(project, view={"colours": [1, None, "é"]})
    finish(save_steps(project, tmp_path / "new" / "a.talkapart"))
    moved = shutil.move(tmp_path / "new" / "a.talkapart", tmp_path / "録音.talkapart")
    again, data = finish(open_steps(moved)), moved.read_bytes()
    moved.unlink()
    finish(save_steps(again, moved))
    assert moved.read_bytes() == data
    assert again.view == project.view
    assert voice_to_bytes(again.guidance.noise) == voice_to_bytes(project.guidance.noise)
    with zipfile.ZipFile(SAMPLE) as old, zipfile.ZipFile(moved) as new:
        assert all(old.read(name) == new.read(name) for name in old.namelist() if name.endswith(".npy"))
        before, after = (json.loads(archive.read("manifest.json"))["runs"] for archive in (old, new))
    assert [(run["result"], run["seconds"]) for run in before] == [(run["result"], run["seconds"]) for run in after]


def test_a_stopped_or_refused_save_leaves_what_was_there(project, tmp_path):
    path = tmp_path / "a.talkapart"
    path.write_text("earlier")
    steps = save_steps(project, path)
    next(steps)
    steps.close()
    with pytest.raises(OutputError, match="is an input"):
        finish(save_steps(replace(project, recording=replace(project.recording, path=path)), path))
    with pytest.raises(OutputError, match="cannot be written"):
        finish(save_steps(project, path / "b.talkapart"))
    with pytest.raises(OutputError, match="more runs"):
        finish(save_steps(replace(project, runs=project.runs[:1] * 1001), path))
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier"]


def test_a_long_growing_recording_streams_in_little_memory(tmp_path, rng, monkeypatch):
    monkeypatch.setenv("TALKAPART_SCRATCH", str(tmp_path))
    monkeypatch.setattr("engine.audio.sound.MEMORY_BYTES", 2**20)
    sound, block = Sound(48_000, 2), rng.normal(size=(2, 300_000)).astype(np.float32)
    for _ in range(20):
        sound.append(block)
    tracemalloc.start()
    finish(save_steps(Project(Recording(sound)), tmp_path / "long"), lambda _: sound.append(block[:, :10]))
    shares = []
    again = finish(open_steps(tmp_path / "long"), shares.append).recording.sound
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 12e6  # the sound has 48e6 bytes
    assert again.length == 6_000_000 and np.array_equal(again.read(5_700_000), block)
    assert len(shares) > 20 and shares == sorted(shares)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda manifest: manifest.update(version=2), "newer Talkapart"),
        (lambda manifest: manifest.update(runs=[{}] * 1001), "more runs"),
        (lambda manifest: manifest["sounds"][0].update(length=2**40), "limit of 24 hours"),
        (lambda manifest: manifest["sounds"][0].update(length=2**29), "damaged"),
        (lambda manifest: manifest["separation"].update(talkers=99), "damaged"),
        (lambda manifest: manifest["runs"][0]["result"].update(talkers=4), "damaged"),
        (lambda manifest: manifest["runs"][1]["settings"].update(filters=9), "damaged"),
        (lambda manifest: manifest["guidance"]["hints"][0].update(boxes=[[0, 1, "low", 2]]), "damaged"),
    ],
)
def test_a_wrong_manifest_gets_a_message(tmp_path, change, message):
    with pytest.raises(InputError, match=message):
        finish(open_steps(rewritten(tmp_path / "a.talkapart", change)))


def test_cut_or_damaged_files_get_a_message(tmp_path):
    data, path = SAMPLE.read_bytes(), tmp_path / "a.talkapart"
    inside_the_last_sound = len(data) - 20_000
    for damaged in (data[: len(data) // 2], data[:inside_the_last_sound] + b"\1" * 4 + data[-19_996:]):
        path.write_bytes(damaged)
        with pytest.raises(InputError, match=r"a\.talkapart is damaged"):
            finish(open_steps(path))
