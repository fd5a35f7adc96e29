"""Between the document and the project file. What only the window knows goes into the project's `view` fields."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

from engine.audio.sound import Sound
from engine.errors import InputError
from engine.project import content
from engine.project.content import Project
from engine.separation.result import Separation
from engine.separation.settings import MAX_TALKERS
from engine.steps import Work, part
from guiapp.control.fitting import rendering
from guiapp.document.choices import Choices, Task
from guiapp.document.document import Document
from guiapp.document.run import Run
from guiapp.document.timeline import Stretch
from guiapp.document.track import SUBJECT, Track


@dataclass(frozen=True)
class Unpacked:
    """A project, checked and ready for the document."""

    project: Project
    choices: Choices
    runs: tuple[Run, ...]
    selection: Stretch | None

    def load_into(self, document: Document) -> None:
        document.load(self.project.recording, self.project.references, self.choices, self.runs)
        document.timeline.select(self.selection)


def packed(document: Document, panels: dict[str, Any]) -> Project:
    """The document as it is now, without a run that is still live. `panels` is JSON that panels want back."""
    assert document.recording
    choices = document.choices
    return Project(
        document.recording,
        choices.separation,
        choices.decomposition,
        choices.guidance,
        choices.names,
        document.references,
        tuple(_packed_run(run) for run in document.history if not run.live),
        choices.subject.sound if choices.subject else None,
        {**_view_of(choices), "selection": document.timeline.selection, "panels": panels},
    )


def unpacking(project: Project, name: str) -> Work[Unpacked]:
    """Check the views, which the file's reader takes as they come, and make the runs' sounds."""
    try:
        names = (*project.names, *[""] * MAX_TALKERS)[:MAX_TALKERS]
        task: Task = "decompose" if project.view.get("task") == "decompose" else "separate"
        choices = Choices(task, project.separation, project.decomposition, project.guidance, names=names)
        choices = _with_view(choices, project.view, project.subject)
        runs = [_unpacked_run(run, place, choices) for place, run in enumerate(project.runs, 1)]
        start, stop = map(float, project.view.get("selection") or (0, 0))
        if len({run.number for run in runs}) < len(runs):
            raise ValueError("two runs have one number")
    except (TypeError, ValueError, LookupError, AttributeError, OverflowError) as error:
        raise InputError(f"{name} is damaged and cannot be opened. Use another copy, or make it again.") from error
    for index, run in enumerate(runs):
        runs[index] = yield from part(rendering(run), index / len(runs), (index + 1) / len(runs))
    return Unpacked(project, choices, tuple(runs), (start, stop))


def _packed_run(run: Run) -> content.Run:
    view = {"number": run.number, "stopped": run.state == "stopped", "identities": run.identities}
    return content.Run(run.result, run.choices.guidance, run.seconds, view | _view_of(run.choices))


def _unpacked_run(run: content.Run, place: int, choices: Choices) -> Run:
    result, view = run.result, run.view
    if isinstance(result, Separation):
        asked = replace(result.settings, **view.get("asked", {}))
        choices = _with_view(replace(choices, task="separate", separation=asked, guidance=run.guidance), view, None)
        identities = _identities(view.get("identities"), result.talkers)
    else:
        choices = replace(choices, task="decompose", decomposition=result.settings, guidance=run.guidance)
        choices, identities = _with_view(choices, view, result.observation.sound), ()
    number = int(view.get("number", place))
    return Run(number, choices, result, run.seconds, "stopped" if view.get("stopped") else "done", identities)


def _view_of(choices: Choices) -> dict[str, Any]:
    subject, asked = choices.subject, choices.separation
    return {
        "task": choices.task,
        "asked": {"method": asked.method, "talkers": asked.talkers},  # a result holds what the engine made of them
        "marked": choices.marked,
        "span": choices.span,
        "subject": subject and {"name": subject.name, "start": subject.start, "colour": subject.colour},
    }


def _with_view(choices: Choices, view: dict[str, Any], studied: Sound | None) -> Choices:
    span, entry, subject = view.get("span"), view.get("subject"), None
    if studied and entry:
        colour = None if entry["colour"] is None else int(entry["colour"])
        subject = Track(SUBJECT, str(entry["name"]), studied, int(entry["start"]), colour)
    marked = _identities(view.get("marked"), len(choices.guidance.markers))
    return replace(choices, marked=marked, span=(int(span[0]), int(span[1])) if span else None, subject=subject)


def _identities(entry: Any, count: int) -> tuple[int, ...]:
    identities = tuple(map(int, entry or range(count)))
    if len(identities) != count or len(set(identities) & set(range(MAX_TALKERS))) != count:
        raise ValueError("each talker needs an identity of their own")
    return identities
