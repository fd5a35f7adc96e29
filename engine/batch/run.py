"""Work through a batch. One bad file does not stop the rest, and a second run picks up where the first one ended."""

import os
import traceback
from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from engine.audio.decode import read_steps
from engine.audio.sound import Recording
from engine.batch.folders import folders_for, is_finished
from engine.batch.job import Job
from engine.errors import ResultExistsError, explained
from engine.export.staging import require_writable
from engine.results import report
from engine.results.result import Result
from engine.separation.settings import SeparationSettings
from engine.steps import Work, reported

_READ, _FITTED = 0.06, 0.92  # the shares of a file's work that are done by then


@dataclass(frozen=True)
class Outcome:
    """How one file ended. "kept" means that an earlier run had already made this very result."""

    input: Path
    folder: Path
    status: Literal["done", "kept", "failed"]
    message: str  # what was found, or what went wrong
    notes: tuple[str, ...] = ()
    error: Exception | None = None


@dataclass(frozen=True)
class Batch:
    """A snapshot of a batch. Progress counts only the files that need work, each by its size."""

    progress: float
    current: Path | None = None
    stage: str = ""
    outcomes: tuple[Outcome, ...] = ()


def batch_steps(files: Sequence[Path], job: Job) -> Generator[Batch, None, None]:
    """Do the job on each file, in order. Closing the generator leaves no trace of the file that was under way."""
    files = list({os.path.realpath(file): file for file in files}.values())
    folders, request = folders_for(files, job.folder), job.fingerprint()
    job = replace(job, protected=(*job.protected, *files))
    kept = [not job.overwrite and is_finished(*pair, request) for pair in zip(files, folders, strict=True)]
    sizes = [0 if skip else report.stamp(file).get("bytes", 0) for file, skip in zip(files, kept, strict=True)]
    batch, done, total = Batch(0), 0, max(sum(sizes), 1)
    for file, folder, skip, size in zip(files, folders, kept, sizes, strict=True):
        batch = replace(batch, current=file)
        if skip:
            outcome = Outcome(file, folder, "kept", "already done")
        else:
            outcome = yield from _attempt(file, folder, job, request, batch, size / total)
        done += size
        batch = Batch(done / total, outcomes=(*batch.outcomes, outcome))
        yield batch
    yield replace(batch, progress=1.0)


def _attempt(
    file: Path, folder: Path, job: Job, request: str, batch: Batch, weight: float
) -> Generator[Batch, None, Outcome]:
    def stage(name: str, work: Work[Any], low: float, high: float) -> Generator[Batch, None, Any]:
        start, width = batch.progress + weight * low, weight * (high - low)
        return reported(work, lambda share: replace(batch, progress=start + width * share, stage=name))

    try:
        require_writable(folder)
        if not job.overwrite and os.path.lexists(folder / report.NAME) and os.path.lexists(file):
            raise ResultExistsError(f"{folder} already holds a different result, which was left as it is.")
        recording = yield from stage("Reading", read_steps(file, job.channels), 0, _READ)
        result = yield from stage(*_fit(recording, job), _READ, _FITTED)
        saving = result.save_steps(folder, job.format, job.overwrite, job.protected, request)
        written = yield from stage("Writing", saving, _FITTED, 1)
    except Exception as error:
        return Outcome(file, folder, "failed", explained(error, file.name), error=_without_frames(error))
    return Outcome(file, folder, "done", result.summary, result.notes + written.notes)


def _fit(recording: Recording, job: Job) -> tuple[str, Work[Result]]:
    """Each task's code is imported only when it runs."""
    if isinstance(job.settings, SeparationSettings):
        from engine.results.separated import separated_steps

        return "Separating", separated_steps(recording, job.settings, job.guidance)
    from engine.results.decomposed import decomposed_steps

    return "Decomposing", decomposed_steps(recording, job.settings)


def _without_frames(error: Exception) -> Exception:
    """Keep the traceback but not its variables, which hold the file's sound."""
    traceback.clear_frames(error.__traceback__)
    return error
