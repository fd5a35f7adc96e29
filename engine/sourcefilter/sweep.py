"""The paper's Table I for any recording: eq. 31's SNR over a grid of model sizes."""

from collections.abc import Generator, Mapping, Sequence
from dataclasses import dataclass, replace

from engine.audio.sound import Recording
from engine.compute.threads import with_serial_blas
from engine.sourcefilter.fit import fit_steps
from engine.sourcefilter.measures import energies, snr_db
from engine.sourcefilter.observation import survey_steps
from engine.sourcefilter.settings import DecompositionSettings
from engine.steps import reported


@dataclass(frozen=True)
class Sweep:
    """A snapshot of a sweep."""

    progress: float
    snr_db: Mapping[tuple[int, int], float]  # of the cells that are done, by their numbers of excitations and filters


def sweep_steps(
    recording: Recording,
    settings: DecompositionSettings,
    excitations: Sequence[int],
    filters: Sequence[int],
    span: tuple[int, int] | None = None,
) -> Generator[Sweep, None, None]:
    """Fit every size with otherwise the same settings. A long recording is measured on its excerpts."""
    cells = [replace(settings, excitations=row, filters=column) for row in excitations for column in filters]
    yield from with_serial_blas(_snapshots(recording, settings.window_ms, cells, span))


def _snapshots(
    recording: Recording, window_ms: float, cells: list[DecompositionSettings], span: tuple[int, int] | None
) -> Generator[Sweep, None, None]:
    sweep = Sweep(0, {})
    _, power = yield from reported(survey_steps(recording, window_ms, span), lambda _: sweep)
    for done, cell in enumerate(cells):
        for fit in fit_steps(power, cell):
            yield replace(sweep, progress=(done + 0.99 * fit.progress) / len(cells))
        measured = snr_db(*energies(power, fit.model.power()))
        sweep = Sweep((done + 1) / len(cells), {**sweep.snr_db, (cell.excitations, cell.filters): measured})
        yield sweep
