"""Which folder each file of a batch gets, and what an earlier run left there."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from engine.export.names import folded, numbered, shortened
from engine.results import report


def folders_for(files: Sequence[Path], parent: Path) -> list[Path]:
    """`parent/stem`, or `stem-2` and so on where that belongs to another file, of this batch or of an earlier one.

    A file gets the folder that already holds its result, so a batch resumes in whatever order it is given.
    """
    stems = [shortened(file.stem) if file.stem.strip(". ") else "untitled" for file in files]
    plain = {folded(stem) for stem in stems}
    earlier = _earlier_folders(parent, set(stems))
    folders = [earlier.get(os.path.realpath(file)) for file in files]
    taken = {folded(folder.name) for folder in folders if folder}
    for index, stem in enumerate(stems):
        if folders[index] is None:
            names = (name for name in numbered(stem) if name == stem or folded(name) not in plain)
            name = next(name for name in names if folded(name) not in taken and _is_available(parent / name))
            taken.add(folded(name))
            folders[index] = parent / name
    return [folder for folder in folders if folder]


def is_finished(file: Path, folder: Path, request: str) -> bool:
    """Whether `folder` holds the whole result of this request, for the file as it is now."""
    earlier, now = report.read_report(folder), report.stamp(file)
    return (
        earlier.get("request") == request
        and all(key in now and earlier["input"].get(key) == now[key] for key in ("bytes", "modified"))
        and all(path.is_file() for path in report.files_in(folder))
    )


def _earlier_folders(parent: Path, stems: set[str]) -> dict[str, Path]:
    """The folders in `parent` that are named after these stems, by the path of the input whose result they hold."""
    try:
        folders = sorted(parent.iterdir(), reverse=True)
    except OSError:
        return {}
    named = (folder for folder in folders if {folder.name, re.sub(r"-\d+$", "", folder.name)} & stems)
    return {_source(folder): folder for folder in named}


def _is_available(folder: Path) -> bool:
    """A result whose input is gone may be that of this very file, before it was moved."""
    return not os.path.isfile(folder) and not os.path.exists(_source(folder))  # noqa: PTH110, PTH113  (never raise)


def _source(folder: Path) -> str:
    return report.read_report(folder).get("input", {}).get("path") or ""
