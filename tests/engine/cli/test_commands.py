import json
import os
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import soundfile
from click.testing import CliRunner

import engine
from engine.cli import terminal
from engine.cli.commands import program
from engine.cli.line import command_line
from engine.separation.settings import SeparationSettings
from engine.sourcefilter.settings import DecompositionSettings

ENVIRONMENT = os.environ | {"PYTHONPATH": str(Path(engine.__file__).parent.parent)}
SPAN = slice(40_000, 88_000)


@pytest.fixture
def cli(tmp_path, monkeypatch, audio_file, mix):
    """Run a command in a folder that holds `talk.wav`, and check its exit status."""
    monkeypatch.chdir(tmp_path)
    audio_file(mix[:, SPAN], "talk.wav")

    def run(line, status=0):
        result = CliRunner().invoke(program, shlex.split(line), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run


def report(folder):
    return json.loads(Path(folder, "report.json").read_text("utf-8"))


def read(path):
    return soundfile.read(path, dtype="float32")[0].T


def test_separate_then_score(cli, audio_file, mix, images):
    audio_file(mix, "whole.wav")
    assert cli("separate whole.wav -o out --talkers 3 --seed 7").stdout == ""
    found = report("out/whole")
    assert found["files"][:3] == ["talker1.wav", "talker2.wav", "talker3.wav"]
    assert {soundfile.info(f"out/whole/{name}").subtype for name in found["files"]} == {"FLOAT"}
    np.testing.assert_allclose(sum(read(f"out/whole/{name}") for name in found["files"]), mix, atol=1e-6)
    assert (found["settings"]["method"], found["seed"], found["version"]) == ("room", 7, engine.__version__)
    assert found["seconds"] > 0 and found["found"]["talkers"] == 3 and np.isfinite(found["objective"]).all()

    for number, image in enumerate(images):
        audio_file(image, f"{number}.wav")
    scores = json.loads(cli("score out/whole --references 2.wav 0.wav 1.wav --json").stdout)
    assert [row["estimate"] for row in scores["talkers"]] == ["talker3.wav", "talker1.wav", "talker2.wav"]
    assert scores["sdr_db"] > 5
    assert f"{scores['sdr_db']:.2f}" in cli("score out/whole --references 0.wav 1.wav 2.wav").stdout.splitlines()[-1]
    assert (
        "talk.wav (stereo, 16,000 Hz, 3.00 s) does not match" in cli("score out/whole --references talk.wav", 1).stderr
    )
    assert "holds no tracks" in cli("score out --references 0.wav", 1).stderr


def test_decompose_writes_the_model_that_was_asked_for(cli):
    cli("decompose talk.wav -o out -I 4 -J 2 -P 6 --iterations 5 --method em --no-prior")
    with np.load("out/talk/model.npz") as model:
        bins, frames = model["observed_power"].shape
        shapes = [model[name].shape for name in ("excitations", "ar_coefficients", "gains")]
    assert shapes == [(4, bins), (2, 6), (4, 2, frames)]
    assert soundfile.info("out/talk/reconstruction.wav").frames == 48_000
    assert len(report("out/talk")["objective"]) == 5 and report("out/talk")["settings"]["prior"] is False


def test_learned_voices_separate_one_microphone_in_their_order(cli, audio_file, dry):
    audio_file(dry[0], "a.wav"), audio_file(dry[1], "b.wav"), audio_file(dry[:2, SPAN].sum(axis=0), "mono.wav")
    assert "--voice" in cli("separate mono.wav -o out", 1).stderr and not Path("out").exists()
    assert "Learned Anna from" in cli("learn a.wav -o a.voice --name Anna --start 2 --stop 7").stderr
    assert "--overwrite" in cli("learn a.wav -o a.voice", 1).stderr
    assert "is an input" in cli("learn a.wav -o a.wav --overwrite", 1).stderr
    assert "gone.wav" in cli("learn gone.wav b.wav -o b.voice", 1).stderr
    cli("separate mono.wav -o out --voice b.voice --voice a.voice")
    assert report("out/mono")["found"]["voices"] == ["b", "Anna"]
    assert [score.estimate for score in engine.score("out/mono", dry[:2, SPAN])] == [1, 0]


def test_a_refused_file_gives_status_1_and_the_others_are_done(cli):
    said = cli("separate gone.wav talk.wav -o out --method phase", 1).stderr
    assert "gone.wav does not exist" in said and "1 of 2" in said
    assert "already done" in cli("separate talk.wav -o out --method phase").stderr
    assert "--overwrite" in cli("separate talk.wav -o out --method phase --seed 1", 1).stderr
    assert cli("separate talk.wav -o out --method phase --seed 1 --overwrite --quiet").stderr == ""
    assert report("out/talk")["seed"] == 1


@pytest.mark.parametrize(
    "line",
    [
        "separate talk.wav",
        "separate -o out",
        *[f"separate talk.wav -o out --talkers {value}" for value in ("0", "7", "many", "1.5")],
        *[f"separate talk.wav -o out --channels {value}" for value in ("0", "1,1", "1,2,3", "left")],
        "separate talk.wav -o out --method best",
        "separate talk.wav -o out --method mono",
        "separate talk.wav -o out --format wma",
        "separate talk.wav -o out --talkers 1 --voice a --voice b",
        "decompose talk.wav -o out -I 100000",
        "decompose talk.wav -o out --alpha nan",
        "learn talk.wav -o out --start 2 --stop 1",
        "score out",
    ],
)
def test_wrong_usage_gives_status_2(cli, line):
    assert "Error" in cli(line, 2).stderr and not Path("out").exists()


@pytest.mark.parametrize(
    "settings",
    [
        SeparationSettings(talkers=2, method="phase", window_ms=24.5, iterations=2, order=0, seed=3),
        DecompositionSettings(excitations=3, prior=False, alpha=-0.5, beta=1e-7, iterations=2),
    ],
)
def test_a_copied_command_line_has_the_same_settings(cli, settings):
    Path("talk.wav").rename("-it's a talk.wav")
    cli(command_line(settings, ["-it's a talk.wav"], "my results", channels=(2, 1), format="flac").partition(" ")[2])
    found = report("my results/-it's a talk")
    assert type(settings)(**found["settings"]) == settings
    assert (found["format"], found["input"]["channels_used"]) == ("flac", [2, 1])


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_name_that_is_no_text_is_kept_and_printed_safely(cli):
    name = os.fsdecode(b"caf\xe9\x1b[2J")
    Path("talk.wav").rename(f"{name}.wav")
    assert "\x1b" not in cli(f"separate {name}.wav -o out --method phase").stderr
    assert report(f"out/{name}")["input"]["name"] == f"{name}.wav"
    assert "already done" in cli(f"separate {name}.wav -o out --method phase").stderr


def test_progress_and_time_remaining_go_to_stderr(cli, monkeypatch):
    monkeypatch.setattr(terminal, "_LINE_EVERY", 0)
    assert "s left. Separating talk.wav" in cli("separate talk.wav -o out --method phase").stderr


def test_help_needs_no_numpy():
    script = "import sys; sys.modules['numpy'] = None; from engine.cli.__main__ import main; main()"
    shown = subprocess.check_output([sys.executable, "-c", script, "separate", "--help"], env=ENVIRONMENT, text=True)
    assert "--talkers" in shown


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_ctrl_c_ends_cleanly_and_keeps_what_is_finished(cli, audio_file, mix):
    audio_file(np.tile(mix, 4), "long.wav")
    line = [sys.executable, "-m", "engine.cli", "decompose", "talk.wav", "long.wav", "-o", "out", "--iterations", "60"]
    with subprocess.Popen(line, stderr=subprocess.PIPE, text=True, env=ENVIRONMENT) as process:
        next(said for said in process.stderr if said.startswith("talk.wav"))
        process.send_signal(signal.SIGINT)
        rest = process.stderr.read()
    assert process.returncode == 130 and "Stopped" in rest and "Traceback" not in rest
    assert [path.name for path in Path("out").iterdir()] == ["talk"]
