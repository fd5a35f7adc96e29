"""Write a set of tracks to a folder."""

import math
import os
from collections.abc import Generator, Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from pathlib import Path

from engine.audio.atomic import writing
from engine.audio.encode import encode_steps, gain_steps
from engine.audio.formats import format_named
from engine.audio.sound import Sound
from engine.compute.threads import each
from engine.export.names import distinct_names
from engine.export.staging import require_free, staged
from engine.steps import Work, part, reported


@dataclass(frozen=True)
class Export:
    """How far an export is. Only the last snapshot has files."""

    progress: float
    files: tuple[Path, ...] = ()
    gain_db: float = 0.0  # applied to all tracks alike, where the format would have clipped
    notes: tuple[str, ...] = ()


def export_steps(
    tracks: Mapping[str, Sound],
    folder: str | os.PathLike[str],
    format: str = "wav",
    overwrite: bool = False,
    protected: Sequence[Path] = (),
) -> Generator[Export, None, None]:
    """Write each track under its name: all of them or, if this fails or is closed early, none.

    Raises `ResultExistsError` where a file is in the way, unless `overwrite`. `protected` files are never replaced.
    """
    folder = Path(folder)
    files = tuple(folder / name for name in file_names(tracks, format))
    with writing(folder):
        require_free(files, overwrite, protected)
    with staged(folder, overwrite, protected) as draft:
        written = yield from reported(write_tracks(tracks, draft, format), lambda share: Export(0.99 * share))
    yield replace(written, files=files)


def file_names(tracks: Mapping[str, Sound], format: str) -> list[str]:
    """The name of each track's file."""
    return [name + format_named(format).suffix for name in distinct_names(tracks)]


def write_tracks(tracks: Mapping[str, Sound], folder: Path, format: str) -> Work[Export]:
    """Write the tracks straight into an existing folder, with one shared gain."""
    chosen, sounds = format_named(format), list(tracks.values())
    files = tuple(folder / name for name in file_names(tracks, format))
    gain = yield from part(gain_steps(sounds, chosen), 0, 0.1)
    encoders = [encode_steps(file, sound, chosen, gain) for file, sound in zip(files, sounds, strict=True)]
    yield from part(_side_by_side(encoders), 0.1, 1)
    gain_db = 20 * math.log10(gain)
    notes = [
        f"{chosen.label} cannot hold {rate:,} Hz, so it was written at {chosen.rate_for(rate):,} Hz."
        for rate in {sound.rate for sound in sounds}
        if chosen.rate_for(rate) != rate
    ]
    if gain < 1:
        notes.append(f"All tracks were turned down by {-gain_db:.2f} dB so that none clips.")
    return Export(1.0, files, gain_db, tuple(notes))


def _side_by_side(works: list[Work[None]]) -> Work[None]:
    """Take a step of each at once, on all cores."""
    with ExitStack() as stack:
        for work in works:
            stack.enter_context(closing(work))
        while shares := [share for share in each(lambda work: next(work, None), works) if share is not None]:
            yield min(shares)
