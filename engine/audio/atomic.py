"""Write files so that they appear whole or not at all."""

import contextlib
import errno
import os
import secrets
from collections.abc import Iterator
from pathlib import Path

from engine.errors import OutputError

_ADVICE = {
    errno.ENOSPC: "the disk is full. Free some space or choose another disk",
    errno.EDQUOT: "your share of the disk is used up. Free some space or choose another disk",
    errno.EFBIG: "it is too large for this disk. Choose another disk or a smaller format",
    errno.EACCES: "you may not write there. Choose another folder",
    errno.EPERM: "you may not write there. Choose another folder",
    errno.EROFS: "the disk is read-only. Choose another folder",
    errno.EEXIST: "a file has the name of its folder. Choose another folder",
    errno.ENOTDIR: "a file has the name of its folder. Choose another folder",
    errno.EISDIR: "a folder has that name. Choose another name",
}


@contextlib.contextmanager
def writing(target: object) -> Iterator[None]:
    """Turn the system's refusal to write `target` into an `OutputError` that says why."""
    try:
        yield
    except OSError as error:
        advice = _ADVICE.get(error.errno or 0, f"{str(error.strerror or error).lower()}. Choose another place")
        raise OutputError(f"{target} cannot be written: {advice}.") from error


@contextlib.contextmanager
def atomic_path(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Give a hidden path to write to, which becomes `path` on success and is removed on failure.

    It has the same suffix. Missing folders are made.
    """
    path = Path(path)
    draft = path.with_name(f".talkapart-{secrets.token_hex(6)}{path.suffix}")
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield draft
            with draft.open("rb+") as file:
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
