"""The container of voices and projects: a zip file with a versioned `manifest.json`, arrays and other members.

Nothing in one is ever executed or unpacked to disk, and every size is checked before memory is set aside for it.
"""

import contextlib
import io
import json
import math
import os
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from engine.errors import InputError, OutputError

_MANIFEST = "manifest.json"
_MAX_MANIFEST_BYTES = 64 * 2**20
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, LookupError, ValueError, TypeError, AttributeError, RuntimeError)


@dataclass(frozen=True)
class Kind:
    """One kind of archive."""

    noun: str  # "voice" or "project"
    version: int  # the one that is written, and the newest that is read
    max_bytes: int  # of the file, and of its members unpacked


class ArchiveWriter:
    """Adds members to an archive. The same members always give the same bytes."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive

    def stream(self, name: str) -> IO[bytes]:
        """A member of any size, to be written piece by piece and closed."""
        return self._archive.open(zipfile.ZipInfo(name), "w", force_zip64=True)

    def write(self, name: str, data: bytes) -> None:
        self._archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)

    def array(self, name: str, values: NDArray[Any]) -> None:
        """Add `name`.npy."""
        buffer = io.BytesIO()
        np.lib.format.write_array(buffer, np.ascontiguousarray(values), version=(1, 0), allow_pickle=False)
        self._archive.writestr(zipfile.ZipInfo(f"{name}.npy"), buffer.getvalue())  # numbers hardly compress


class ArchiveReader:
    """Gives the members of an archive. What is missing or malformed raises an error that `read_archive` explains."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self.manifest: dict[str, Any] = json.loads(self.read(_MANIFEST, _MAX_MANIFEST_BYTES))

    def size(self, name: str) -> int:
        return self._archive.getinfo(name).file_size

    def size_outside(self, folder: str) -> int:
        """The unpacked size of all members but those in `folder`."""
        return sum(member.file_size for member in self._archive.infolist() if not member.filename.startswith(folder))

    def stream(self, name: str) -> IO[bytes]:
        """A member of any size, to be read piece by piece and closed."""
        if self._archive.getinfo(name).compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError(f"{name} is packed in an unknown way")
        return self._archive.open(name)

    def read(self, name: str, max_bytes: int = 2**28) -> bytes:
        if self.size(name) > max_bytes:
            raise ValueError(f"{name} is too large")
        with self.stream(name) as member:
            return member.read(self.size(name))

    def array(self, name: str) -> NDArray[Any]:
        """The finite real numbers in `name`.npy."""
        buffer = io.BytesIO(self.read(f"{name}.npy"))
        np.lib.format.read_magic(buffer)
        shape, by_columns, dtype = np.lib.format.read_array_header_1_0(buffer)
        data = buffer.read()
        if by_columns or dtype.kind not in "fiub" or math.prod(shape) * dtype.itemsize != len(data):
            raise ValueError(f"{name} is not the array that it claims to be")
        values = np.frombuffer(data, dtype).reshape(shape).copy()
        if not np.isfinite(values).all():
            raise ValueError(f"{name} is not finite")
        return values


@contextlib.contextmanager
def write_archive(file: Path | IO[bytes], kind: Kind, manifest: Mapping[str, Any]) -> Iterator[ArchiveWriter]:
    """Start an archive whose manifest also names its kind and version."""
    with zipfile.ZipFile(file, "w") as archive:
        writer = ArchiveWriter(archive)
        heading = {"format": f"talkapart-{kind.noun}", "version": kind.version}
        text = json.dumps({**heading, **manifest}, allow_nan=False, default=np.generic.item).encode()
        if len(text) > _MAX_MANIFEST_BYTES:
            raise OutputError(f"The {kind.noun} holds too much to be opened again. Remove some of it, and save again.")
        writer.write(_MANIFEST, text)
        yield writer


@contextlib.contextmanager
def read_archive(source: str | os.PathLike[str] | bytes, kind: Kind, label: str) -> Iterator[ArchiveReader]:
    """Open a file or its bytes. Whatever goes wrong with its contents within the block becomes an `InputError`."""
    foreign = f"{label} is not a Talkapart {kind.noun} file"
    try:
        file = io.BytesIO(source) if isinstance(source, bytes) else Path(source).open("rb")  # noqa: SIM115
    except OSError as error:
        raise InputError(f"{label} cannot be read: {str(error.strerror).lower()}. Check its name and place.") from error
    try:
        with file:
            if file.read(2) != b"PK":
                raise InputError(f"{foreign}. Choose one that Talkapart saved.")
            _check_size(file.seek(0, os.SEEK_END), kind, label)
            with zipfile.ZipFile(file) as archive:
                _check_size(sum(member.file_size for member in archive.infolist()), kind, label)
                reader = ArchiveReader(archive) if _MANIFEST in archive.namelist() else None
                if not reader or reader.manifest["format"] != f"talkapart-{kind.noun}":
                    raise InputError(f"{foreign}. Choose one that Talkapart saved as a {kind.noun}.")
                if reader.manifest["version"] > kind.version:
                    raise InputError(f"{label} was saved by a newer Talkapart. Update Talkapart to open it.")
                yield reader
    except (*_DAMAGE, OSError, OverflowError) as error:
        raise InputError(f"{label} is damaged and cannot be opened. Use another copy, or make it again.") from error


def _check_size(size: int, kind: Kind, label: str) -> None:
    if size > kind.max_bytes:
        limit = f"{kind.max_bytes / 2**20:,.0f} MB"
        raise InputError(f"{label} holds more than the limit of {limit} for a {kind.noun}. Choose another file.")
