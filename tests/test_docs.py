"""Runs each page's `python` blocks and the `talkapart-cli` lines of its `sh` blocks, in order, among some sounds."""

import re
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from engine.cli.commands import program

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def examples(page):
    for language, code in BLOCK.findall(page.read_text("utf-8")):
        if language == "python":
            yield code
        elif language == "sh":
            lines = (shlex.split(line, comments=True) for line in code.replace("\\\n", " ").splitlines())
            yield from (words[1:] for words in lines if words and Path(words[0]).name == "talkapart-cli")


def prose(page):
    return BLOCK.sub("", page.read_text("utf-8"))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def name(page):
    return page.relative_to(ROOT).as_posix()


@pytest.fixture
def sounds(tmp_path, monkeypatch, audio_file, images, dry, rng):
    monkeypatch.chdir(tmp_path)
    images, dry = images[..., 40_000:88_000], dry[:, 40_000:88_000]
    fan = 0.3 * dry.std() * rng.standard_normal((2, dry.shape[1]))
    files = {
        "interview.wav": images.sum(axis=0),
        "meeting.flac": images[:2].sum(axis=0),
        "memo.wav": dry[0] + dry[1],
        "noisy.wav": dry[0] + fan[0],
        "fan.wav": fan[1],
        **dict(zip(("anna.wav", "ben.wav", "clara.wav"), dry, strict=True)),
        **{f"truth/talker{number}.wav": image for number, image in enumerate(images, 1)},
    }
    for file, samples in files.items():
        audio_file(samples, file)


@pytest.mark.parametrize("page", [page for page in PAGES if any(examples(page))], ids=name)
def test_the_examples_run(page, sounds):
    namespace = {}
    for example in examples(page):
        if isinstance(example, str):
            exec(compile(example, name(page), "exec"), namespace)
        else:
            result = CliRunner().invoke(program, example, catch_exceptions=False)
            assert result.exit_code == 0, f"{shlex.join(example)}\n{result.output}"


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_the_links_lead_somewhere(page):
    broken = []
    for file, anchor in re.findall(r"\]\((?!\w+:)([^)#\s]*)#?([^)\s]*)\)", prose(page)):
        target = page.parent / file if file else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{file}#{anchor}")
    assert not broken


def test_the_command_line_page_has_every_option():
    text = (ROOT / "docs" / "command-line.md").read_text("utf-8")
    for command in program.commands.values():
        for parameter in command.params:
            spellings = [*parameter.opts, *parameter.secondary_opts]
            assert parameter.param_type_name == "argument" or any(spelling in text for spelling in spellings)
