"""What every finished fit has, and how it becomes a folder."""

import abc
import dataclasses
import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Generic, TypeVar

from engine.audio.atomic import writing
from engine.audio.sound import Recording
from engine.export.staging import is_among, require_free, staged
from engine.export.tracks import Export
from engine.results import report
from engine.steps import Work, finish
from engine.version import __version__

Fit = TypeVar("Fit", bound=Any)


@dataclass(frozen=True, eq=False, repr=False)
class Result(abc.ABC, Generic[Fit]):
    """A recording, and the last snapshot of a fit to it."""

    recording: Recording
    fit: Fit
    seconds: float  # how long the fit took
    found: dict[str, Any]  # what it found, as plain values for the report

    @property
    def rate(self) -> int:
        return self.recording.sound.rate

    @property
    def notes(self) -> tuple[str, ...]:
        """What the user should know, such as that the file was truncated."""
        return self.recording.notes + self.fit.notes

    @property
    def objective(self) -> tuple[float, ...]:
        """The cost being minimised, after each iteration."""
        return tuple(float(cost) for cost in self.fit.objective)

    @property
    @abc.abstractmethod
    def summary(self) -> str:
        """What the fit found, in a few words."""

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.recording.name}: {self.summary}>"

    def save(self, folder: str | os.PathLike[str], format: str = "wav", overwrite: bool = False) -> Export:
        """Write the files that the command line writes, all or none. Raises `OutputError`."""
        return finish(self.save_steps(Path(folder), format, overwrite))

    def save_steps(
        self, folder: Path, format: str, overwrite: bool, protected: Sequence[Path] = (), request: str | None = None
    ) -> Work[Export]:
        """`save` in short steps. An earlier result is replaced whole, so that no track of it is left among these.

        `request` goes into the report, for a batch to recognise its own work by.
        """
        protected = [*protected, *filter(None, [self.recording.path])]
        with writing(folder):
            require_free([folder / report.NAME], overwrite, protected)
        earlier = report.files_in(folder)
        with staged(folder, overwrite, protected) as draft:
            written = yield from self._write(draft, format)
            written = replace(written, files=tuple(folder / file.name for file in written.files))
            report.write_report(draft, self._report(written, format) | {"request": request})
        with writing(folder):
            for file in earlier:
                if file.is_file() and not is_among(file, [*written.files, folder / report.NAME, *protected]):
                    file.unlink()
        return written

    @abc.abstractmethod
    def _write(self, folder: Path, format: str) -> Work[Export]:
        """Write all but the report straight into an existing folder."""

    def _report(self, written: Export, format: str) -> dict[str, Any]:
        recording = self.recording
        return {
            "version": __version__,
            "report_version": report.VERSION,
            "input": {
                "name": recording.name,
                **report.stamp(recording.path),
                "rate": self.rate,
                "samples": recording.sound.length,
                "channels": recording.file_channels,
                "channels_used": recording.picked,
            },
            "settings": dataclasses.asdict(self.fit.settings),
            "seed": self.fit.settings.seed,
            "seconds": round(self.seconds, 3),
            "found": self.found,
            "files": [file.name for file in written.files],
            "format": format,
            "gain_db": written.gain_db,
            "notes": self.notes + written.notes,
            "objective": self.objective,
        }
