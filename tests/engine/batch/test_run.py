import json
import shutil
from dataclasses import replace

import pytest

from engine.batch.job import Job
from engine.batch.run import batch_steps
from engine.errors import ResultExistsError
from engine.results import separated
from engine.separation.settings import SeparationSettings


@pytest.fixture
def job(tmp_path):
    return Job(SeparationSettings(talkers=3, method="phase", iterations=2), tmp_path / "out")


@pytest.fixture
def talk(audio_file, mix):
    return lambda name, start=40_000: audio_file(mix[:, start : start + 16_000], name)


def run(files, job):
    snapshots = list(batch_steps(files, job))
    shares = [round(snapshot.progress, 9) for snapshot in snapshots]
    assert shares == sorted(shares) and shares[-1] == 1
    return snapshots[-1].outcomes


def summary(files, job):
    return [(outcome.folder.name, outcome.status) for outcome in run(files, job)]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_bad_file_does_not_stop_the_rest_and_leaves_nothing(tmp_path, talk, job):
    (tmp_path / "notes.wav").write_text("not sound")
    files = [tmp_path / "notes.wav", tmp_path / "gone.wav", talk("good.wav")]
    assert summary(files, job) == [("notes", "failed"), ("gone", "failed"), ("good", "done")]
    assert [path.name for path in job.folder.iterdir()] == ["good"]


def test_an_unforeseen_error_is_one_file_s_failure(monkeypatch, talk, job):
    monkeypatch.setattr(separated, "separate_steps", lambda *_: 1 / 0)
    outcomes = run([talk("a.wav"), talk("b.wav")], job)
    assert ["b.wav" in each.message and "ZeroDivisionError" in each.message for each in outcomes] == [False, True]


def test_files_of_one_name_get_their_own_folders_in_any_order_and_any_run(talk, job):
    files = [talk("1/take.wav"), talk("2/take.flac"), talk("3/Take.wav"), talk("take-2.wav")]
    assert [name for name, _ in summary([*files, files[0]], job)] == ["take", "take-3", "Take-4", "take-2"]
    assert summary([files[1], talk("4/take.wav"), files[0]], replace(job))[::2] == [
        ("take-3", "kept"),
        ("take", "kept"),
    ]
    before = contents(job.folder)
    assert summary([talk("5/take.wav")], replace(job, overwrite=True))[0][1] == "done"
    assert before.items() < contents(job.folder).items()


def test_an_interrupted_batch_resumes(talk, job):
    files = [talk("a.wav"), talk("b.wav")]
    steps = batch_steps(files, job)
    next(step for step in steps if step.current == files[1] and step.stage == "Writing")
    steps.close()
    assert [path.name for path in job.folder.iterdir()] == ["a"]
    assert summary(files, job) == [("a", "kept"), ("b", "done")]


def test_a_result_with_a_file_missing_is_not_called_done(talk, job):
    run([file := talk("a.wav")], job)
    (job.folder / "a" / "talker2.wav").unlink()
    assert summary([file], job) == [("a", "failed")]


def test_a_moved_input_finds_its_result(tmp_path, talk, job):
    run([talk("old/a.wav")], job)
    shutil.move(tmp_path / "old", tmp_path / "new")
    assert summary([tmp_path / "new" / "a.wav"], job) == [("a", "kept")]


def test_a_different_result_is_replaced_only_when_asked_and_then_whole(talk, job):
    run([file := talk("a.wav")], job)
    (job.folder / "a" / "my notes.txt").write_text("mine")
    before, other = contents(job.folder), replace(job, settings=replace(job.settings, talkers=2), format="flac")
    assert isinstance(run([file], other)[0].error, ResultExistsError)
    assert contents(job.folder) == before
    run([file], replace(other, overwrite=True))
    report = json.loads((job.folder / "a" / "report.json").read_text())
    assert report["files"][:2] == ["talker1.flac", "talker2.flac"]
    assert {path.name for path in contents(job.folder)} == {*report["files"], "report.json", "my notes.txt"}


def test_a_changed_input_is_not_called_done(audio_file, mix, talk, job):
    run([talk("a.wav")], job)
    assert summary([audio_file(mix[:, :50_000], "a.wav")], job) == [("a", "failed")]


def test_an_input_is_never_written_over(talk, job):
    file = talk("out/talker1/talker1.wav")
    before = contents(job.folder)
    assert "is an input" in run([file], replace(job, overwrite=True))[0].message
    assert contents(job.folder) == before


def test_a_place_that_cannot_be_written_is_told_before_the_work(talk, job):
    file = talk("a.wav")
    snapshots = list(batch_steps([file], replace(job, folder=file / "out")))
    assert "cannot be written" in snapshots[0].outcomes[0].message
