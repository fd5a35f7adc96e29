"""Where long sounds are kept while Talkapart runs.

The system's temporary folder is often held in memory, where an hour of tracks does not fit. So they go to the user's
cache folder, in nameless files that vanish with the process.
"""

import contextlib
import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from engine.errors import OutputError

MEMORY_BYTES = 32 * 2**20  # a sound up to this size stays in memory

_VARIABLE = "TALKAPART_SCRATCH"
_ADVICE = f"Free some space there, or set {_VARIABLE} to a folder on another disk."


def scratch_folder() -> Path:
    """The folder that the user named, or else the cache folder, or without a writable home the temporary folder."""
    import platformdirs

    if named := os.environ.get(_VARIABLE):
        return Path(named)
    with contextlib.suppress(OSError):
        cache = platformdirs.user_cache_path("talkapart", appauthor=False, ensure_exists=True)
        if os.access(cache, os.W_OK):
            return cache
    return Path(tempfile.gettempdir())


@contextlib.contextmanager
def using_scratch() -> Iterator[None]:
    """Turn a failure of the scratch folder into an `OutputError`."""
    try:
        yield
    except OSError as error:
        cause = str(error.strerror or error).lower()
        raise OutputError(f"Long sounds are kept in {scratch_folder()}, which failed: {cause}. {_ADVICE}") from error


def require_scratch(samples: float, name: str) -> None:
    """Raise `OutputError` now if this many samples, over all channels and tracks, would not fit later."""
    needed = 4 * samples
    if needed <= MEMORY_BYTES:
        return
    with using_scratch():
        free = shutil.disk_usage(scratch_folder()).free
    if free < needed:
        raise OutputError(
            f"{name} needs {needed / 1e9:.2f} GB of working space in {scratch_folder()}, "
            f"where {free / 1e9:.2f} GB is free. {_ADVICE}"
        )
