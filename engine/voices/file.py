"""Voice files. `docs/formats.md` describes their members."""

import io
import os
from collections.abc import Callable
from pathlib import Path

import numpy as np

from engine.archive import ArchiveReader, Kind, read_archive, write_archive
from engine.arrays import Floats
from engine.audio.atomic import atomic_path
from engine.mono.dictionary import Dictionary
from engine.steps import Work, part
from engine.svf.prior import SpectralPrior
from engine.voices.bandwidth import LEAST, TOP
from engine.voices.learn import Excerpt, learn_steps
from engine.voices.voice import SUFFIX, Voice

KIND = Kind("voice", version=1, max_bytes=16 * 2**20)
_PRIOR_BINS, _DICTIONARY_BINS = 257, 513
_MOST_ROWS, _HIGHEST_ORDER = 1024, 40


def save_voice(voice: Voice, path: str | os.PathLike[str]) -> None:
    """Write a voice file, whole or not at all. Raises `OutputError`."""
    with atomic_path(path) as draft:
        draft.write_bytes(voice_to_bytes(voice))


def load_voice(path: str | os.PathLike[str]) -> Voice:
    """Read a voice file, or raise `InputError`."""
    with read_archive(path, KIND, Path(path).name) as archive:
        return _voice_in(archive)


def voice_steps(path: str | os.PathLike[str], tell: Callable[[str], object] | None = None) -> Work[Voice]:
    """The voice in a voice file, or one learned from an audio file and named after it.

    `tell` gets what the user should know about an audio file, such as that it is cut short.
    """
    from engine.audio.decode import read_steps

    path = Path(path)
    if path.suffix.lower() == SUFFIX or _is_archive(path):
        return load_voice(path)
    recording = yield from part(read_steps(path), 0, 0.3)
    if tell:
        for note in recording.notes:
            tell(note)
    return (yield from part(learn_steps([Excerpt(recording)], path.stem), 0.3, 1))


def voice_to_bytes(voice: Voice) -> bytes:
    """The contents of a voice file."""
    file = io.BytesIO()
    manifest = {"name": voice.name, "seconds": voice.seconds, "bandwidth": voice.bandwidth}
    with write_archive(file, KIND, manifest) as archive:
        archive.array("prior/weights", voice.prior.weights)
        archive.array("prior/means", voice.prior.means)
        archive.array("prior/variances", voice.prior.variances)
        archive.array("dictionary/excitations", voice.dictionary.excitations)
        archive.array("dictionary/ar_coefficients", voice.dictionary.ar_coefficients)
        archive.array("dictionary/gains", voice.dictionary.gains)
    return file.getvalue()


def voice_from_bytes(data: bytes, label: str) -> Voice:
    """The voice in the contents of a voice file. An `InputError` calls them `label`."""
    with read_archive(data, KIND, label) as archive:
        return _voice_in(archive)


def _is_archive(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return file.read(4) == b"PK\x03\x04"
    except OSError:
        return False  # the decoder will say why


def _voice_in(archive: ArchiveReader) -> Voice:
    name, seconds, bandwidth = (archive.manifest[key] for key in ("name", "seconds", "bandwidth"))
    if not (isinstance(name, str) and 0 < seconds < 1e9 and LEAST <= bandwidth <= TOP):
        raise ValueError("the manifest is malformed")
    components, pairs = len(archive.array("prior/weights")), len(archive.array("dictionary/gains"))
    order = min(archive.array("dictionary/ar_coefficients").shape[1], _HIGHEST_ORDER)
    prior = SpectralPrior(
        _table(archive, "prior/weights", (components,), 1e-37, 1),
        _table(archive, "prior/means", (components, _PRIOR_BINS), -40, 40),
        _table(archive, "prior/variances", (components, _PRIOR_BINS), 1e-4, 1e4),
    )
    dictionary = Dictionary(
        _table(archive, "dictionary/excitations", (pairs, _DICTIONARY_BINS), 1e-20, 1e6),
        _table(archive, "dictionary/ar_coefficients", (pairs, order), -1e6, 1e6),
        _table(archive, "dictionary/gains", (pairs,), 1e-37, 1e6),
    )
    return Voice(name, float(seconds), float(bandwidth), prior, dictionary)


def _table(archive: ArchiveReader, name: str, shape: tuple[int, ...], low: float, high: float) -> Floats:
    values = archive.array(name)
    if values.shape != shape or not 1 <= len(values) <= _MOST_ROWS or ((values < low) | (values > high)).any():
        raise ValueError(f"{name} has the wrong shape or range")
    return values.astype(np.float32)
