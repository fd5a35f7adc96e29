"""A finished decomposition."""

import time
from functools import cached_property
from pathlib import Path

from engine.arrays import Floats
from engine.audio.sound import Recording
from engine.export.tracks import Export
from engine.results.result import Result
from engine.sourcefilter.decompose import decompose_steps
from engine.sourcefilter.export import report_steps, write_decomposition
from engine.sourcefilter.model import SourceFilterModel
from engine.sourcefilter.result import Decomposition
from engine.sourcefilter.settings import DecompositionSettings
from engine.steps import Work, fitted, part


class Decomposed(Result[Decomposition]):
    """A source-filter model of a recording."""

    @cached_property
    def model(self) -> SourceFilterModel:
        """Excitations sorted by pitch, filters, and the gains of every frame."""
        return self.fit.during(0, self.fit.observation.frames)

    @cached_property
    def reconstruction(self) -> Floats:
        """The model's magnitudes with the recording's phases, shape (channels, samples)."""
        return self.fit.tracks[0].read()

    @property
    def summary(self) -> str:
        return f"SNR {self.found['snr_db']:.1f} dB after {len(self.fit.objective)} iterations"

    def _write(self, folder: Path, format: str) -> Work[Export]:
        return write_decomposition(self.fit, folder, format)


def decomposed_steps(recording: Recording, settings: DecompositionSettings) -> Work[Decomposed]:
    """Run a decomposition to its end."""
    began = time.perf_counter()
    decomposition = yield from part(fitted(decompose_steps(recording, settings)), 0, 0.9)
    found = yield from part(report_steps(decomposition), 0.9, 1)
    return Decomposed(recording, decomposition, time.perf_counter() - began, found)
