"""A decomposition's files. They are written piece by piece, so their size does not matter."""

import os
import zipfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

import numpy as np

from engine.arrays import Floats
from engine.audio.atomic import atomic_path
from engine.audio.formats import format_named
from engine.export.staging import require_free
from engine.export.tracks import Export, write_tracks
from engine.sourcefilter.formants import frame_formants
from engine.sourcefilter.measures import sparseness
from engine.sourcefilter.pitch import frame_pitches, pitch_label
from engine.sourcefilter.result import Decomposition
from engine.sourcefilter.synthesis import tracks_steps
from engine.steps import Work, part

MODEL_VERSION = 1

_MODEL, _TABLE, _SOUND = "model.npz", "tracks.csv", "reconstruction"


def decomposition_files(format: str = "wav") -> list[str]:
    """The names of what `write_decomposition` writes."""
    return [_SOUND + format_named(format).suffix, _MODEL, _TABLE]


def write_decomposition(result: Decomposition, folder: Path, format: str = "wav") -> Work[Export]:
    """Write the reconstruction, the model and its tracks over time straight into an existing folder."""
    reconstruction, _ = yield from part(tracks_steps(result), 0, 0.4)
    written = yield from part(write_tracks({_SOUND: reconstruction}, folder, format), 0.4, 0.5)
    yield from part(write_model(result, folder / _MODEL), 0.5, 0.8)
    yield from part(write_table(result, folder / _TABLE), 0.8, 1)
    return replace(written, files=(*written.files, folder / _MODEL, folder / _TABLE))


def save_steps(
    write: Callable[[Decomposition, Path], Work[None]],
    result: Decomposition,
    path: str | os.PathLike[str],
    protected: tuple[Path, ...] = (),
) -> Work[None]:
    """Use `write_model` or `write_table` to replace `path` atomically. `protected` files are never replaced."""
    require_free([Path(path)], True, protected)
    with atomic_path(path) as draft:
        yield from write(result, draft)


def report_steps(result: Decomposition) -> Work[dict[str, Any]]:
    """What was found, for `report.json`."""
    dictionaries = result.dictionaries
    snr_db, mean_sparseness = yield from result.measure_steps()
    return {
        "snr_db": round(snr_db, 2),
        "sparseness": round(mean_sparseness, 4),
        "iterations": len(result.objective),
        "pitches_hz": [None if np.isnan(pitch) else round(pitch, 1) for pitch in dictionaries.pitches.tolist()],
        "formants_hz": [[round(formant.frequency) for formant in found] for found in dictionaries.formants],
    }


def write_model(result: Decomposition, path: Path) -> Work[None]:
    """Write `model.npz`. Gains and observed power are on the scale of the recording's own transform."""
    observation, model = result.observation, result.model
    scale = np.float32(observation.level**2)
    small = {
        "version": np.array(MODEL_VERSION),
        "excitations": model.excitations,
        "ar_coefficients": model.ar_coefficients,
        "sample_rate": np.array(observation.model_rate),
        "frequencies": observation.frequencies,
        "times": observation.times(0, observation.frames),
        "pitches": result.dictionaries.pitches,
    }
    with zipfile.ZipFile(path, "w") as archive:

        def member(name: str) -> IO[bytes]:
            return archive.open(zipfile.ZipInfo(f"{name}.npy"), "w", force_zip64=True)

        def stream(name: str, shape: tuple[int, ...], frames: Callable[[int, int], Floats]) -> Work[None]:
            with member(name) as file:  # in Fortran's order, frame follows frame
                header = {"descr": "<f4", "fortran_order": True, "shape": (*shape, observation.frames)}
                np.lib.format.write_array_header_1_0(file, header)
                yield from result.walk(lambda first, stop: file.write((frames(first, stop) * scale).tobytes("F")))

        for name, values in small.items():
            with member(name) as file:
                np.lib.format.write_array(file, values, allow_pickle=False)
        yield from part(stream("gains", model.gains.shape[:2], lambda *frames: result.during(*frames).gains), 0, 0.3)
        yield from part(stream("observed_power", (model.bins,), observation.power), 0.3, 1)


def write_table(result: Decomposition, path: Path) -> Work[None]:
    """Write the model's tracks over time as CSV, one row for each frame."""
    observation, dictionaries = result.observation, result.dictionaries
    names = ["time_s", "level_db", "sparseness", "excitation", "pitch_hz", "filter", "f1_hz", "f2_hz"]
    names += [
        f"excitation_{number}_{pitch_label(pitch).replace(' ', '').lower()}"
        for number, pitch in enumerate(dictionaries.pitches, 1)
    ]
    names += [f"filter_{number}" for number in range(1, len(dictionaries.formants) + 1)]
    row = ",".join(["%.4f,%.1f,%.3f,%d,%.1f,%d,%.0f,%.0f", *["%.3f"] * (len(names) - 8)]) + "\n"
    # By Parseval, the mean power of the bins is the samples' times the window's energy.
    scale = observation.level**2 * observation.bins / observation.stft.bins / float((observation.stft.window**2).sum())

    def add(first: int, stop: int) -> None:
        model = result.during(first, stop)
        power, rate = model.power(), dictionaries.rate
        powers = model.pair_powers().astype(np.float64)
        total = powers.sum(axis=(0, 1))
        by_excitation, by_filter = powers.sum(axis=1) / total, powers.sum(axis=0) / total
        excitation, filter = by_excitation.argmax(axis=0), by_filter.argmax(axis=0)
        columns = [observation.times(first, stop), 10 * np.log10(total * scale), sparseness(model.pair_gains())]
        columns += [excitation + 1, frame_pitches(power, rate), filter + 1, *frame_formants(power, rate)]
        table = np.vstack([*columns, by_excitation, by_filter])
        file.write((row * model.frames % tuple(table.T.ravel().tolist())).replace("nan", ""))

    with path.open("w", encoding="ascii", newline="") as file:
        file.write(",".join(names) + "\n")
        yield from result.walk(add)
