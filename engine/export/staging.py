"""Let several files appear in a folder together, or not at all."""

import contextlib
import itertools
import os
import shutil
import tempfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from engine.audio.atomic import writing
from engine.errors import OutputError, ResultExistsError


def require_free(paths: Iterable[Path], overwrite: bool, protected: Sequence[Path]) -> None:
    """Raise `OutputError` if writing these would replace an input or, unasked, anything else."""
    for path in paths:
        if not os.path.lexists(path):
            continue
        if is_among(path, protected):
            raise OutputError(f"{path} is an input, and is never written over. Choose another place for the result.")
        if path.is_dir():
            raise OutputError(f"{path} cannot be written: a folder has that name. Choose another place.")
        if not overwrite:
            raise ResultExistsError(f"{path} already exists, and was left as it is.")


def require_writable(folder: Path) -> None:
    """Raise `OutputError` now, before any long work, if nothing could be written to `folder` later."""
    with writing(folder):
        nearest = next(place for place in (folder, *folder.absolute().parents) if os.path.lexists(place))
        with tempfile.TemporaryFile(dir=nearest, prefix=".talkapart-", buffering=0) as probe:
            probe.write(b"\0")


def is_among(path: Path, others: Sequence[Path]) -> bool:
    """Whether `path` is one of these files, under whatever name or link."""
    return path.exists() and any(os.path.exists(other) and path.samefile(other) for other in others)  # noqa: PTH110


@contextlib.contextmanager
def staged(folder: Path, overwrite: bool, protected: Sequence[Path]) -> Iterator[Path]:
    """Give a hidden folder to write in. On success its files move to `folder`; on failure no trace is left.

    What a killed process left there is cleared by the next attempt.
    """
    with writing(folder):
        missing = list(itertools.takewhile(lambda parent: not parent.exists(), folder.parents))
        home = folder if folder.exists() else folder.parent
        draft = home / f".talkapart-{zlib.crc32(os.fsencode(folder.name)):08x}"
        try:
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir(parents=True)
            yield draft
            _publish(draft, folder, overwrite, protected)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
            for parent in missing:
                with contextlib.suppress(OSError):  # it stays if anything is in it
                    parent.rmdir()


def _publish(draft: Path, folder: Path, overwrite: bool, protected: Sequence[Path]) -> None:
    files = sorted(draft.iterdir(), key=lambda file: file.suffix == ".json")  # a report vouches for the rest: last
    require_free([folder / file.name for file in files], overwrite, protected)
    if not folder.exists():
        draft.rename(folder)
        return
    for file in files:
        file.replace(folder / file.name)
