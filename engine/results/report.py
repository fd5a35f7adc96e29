"""`report.json`: what a folder's result came from, and how."""

import json
import os
from pathlib import Path
from typing import Any

NAME = "report.json"
VERSION = 1


def write_report(folder: Path, report: dict[str, Any]) -> None:
    """Write it as UTF-8. A file name that is not valid Unicode is kept by JSON's own escapes."""
    text = json.dumps(report, ensure_ascii=False, indent=2)
    (folder / NAME).write_text(text + "\n", "utf-8", "backslashreplace")


def read_report(folder: Path) -> dict[str, Any]:
    """The report that Talkapart left in `folder`, or an empty one."""
    try:
        report = json.loads((folder / NAME).read_bytes())
        names = [report["input"]["path"] or "", *report["files"]]
    except (OSError, ValueError, TypeError, KeyError):
        return {}
    return report if all(isinstance(name, str) for name in names) else {}


def files_in(folder: Path) -> list[Path]:
    """The files that the folder's report calls its own, whether or not they are still there."""
    return [folder / Path(name).name for name in read_report(folder).get("files", ())]


def stamp(path: Path | None) -> dict[str, Any]:
    """What tells an input from other files, and from a later version of itself."""
    if path is None or not os.path.exists(path):  # noqa: PTH110  (never raises)
        return {"path": None}
    status = path.stat()
    return {"path": os.path.realpath(path), "bytes": status.st_size, "modified": round(status.st_mtime, 3)}
