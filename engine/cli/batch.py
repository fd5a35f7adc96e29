"""`separate` and `decompose`: a batch, told to the terminal."""

import functools
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from engine.batch.job import Job
from engine.batch.run import Outcome, batch_steps
from engine.cli.terminal import Terminal
from engine.separation.method import Guidance
from engine.separation.plan import check_examples
from engine.separation.settings import SeparationSettings
from engine.sourcefilter.settings import DecompositionSettings
from engine.steps import finish


def run_batch(
    terminal: Terminal,
    files: Sequence[Path],
    settings: SeparationSettings | DecompositionSettings,
    voices: Sequence[Path],
    noise: Path | None,
    **job: Any,
) -> None:
    """Report each file as it ends, and exit with status 1 if any failed. `job` holds the other fields of a `Job`."""
    guidance = Guidance()
    if isinstance(settings, SeparationSettings):
        check_examples(settings, len(voices), bool(noise))
        example = functools.partial(_example, terminal)
        guidance = Guidance(voices=tuple(map(example, voices)), noise=example(noise) if noise else None)
    outcomes: tuple[Outcome, ...] = ()
    protected = (*voices, *filter(None, [noise]))
    with closing(batch_steps(files, Job(settings, guidance=guidance, protected=protected, **job))) as steps:
        for batch in steps:
            for outcome in batch.outcomes[len(outcomes) :]:
                _tell(terminal, outcome)
            outcomes = batch.outcomes
            if batch.current:
                place = f" ({len(outcomes) + 1} of {len(files)})" if len(files) > 1 else ""
                terminal.progress(batch.progress, f"{batch.stage} {batch.current.name}{place}")
    failed = sum(outcome.status == "failed" for outcome in outcomes)
    if len(outcomes) > 1:
        terminal.say(f"{len(outcomes) - failed} of {len(outcomes)} files are done.")
    if failed:
        raise SystemExit(1)


def _example(terminal: Terminal, path: Path) -> Any:
    from engine.voices.file import voice_steps

    return finish(voice_steps(path, terminal.note), lambda _: terminal.progress(0, f"Learning {path.name}"))


def _tell(terminal: Terminal, outcome: Outcome) -> None:
    if outcome.status == "failed":
        terminal.error(outcome.message, outcome.error)
        return
    terminal.say(f"{outcome.input}: {outcome.message}, in {outcome.folder}")
    for note in outcome.notes:
        terminal.note(note if outcome.input.name in note else f"{outcome.input.name}: {note}")
