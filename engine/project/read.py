"""Open a project. Nothing in the file is trusted: each value is checked as it is taken."""

import math
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeVar

from engine.archive import ArchiveReader, read_archive
from engine.audio.scratch import require_scratch
from engine.audio.sound import Recording, Sound
from engine.errors import InputError
from engine.limits import check_size
from engine.project.content import KIND, MAX_MODEL_BYTES, MAX_RUNS, Project, Run
from engine.project.sounds import read_samples
from engine.separation.hints import Box, Hint
from engine.separation.method import Direction, Guidance
from engine.separation.result import Separation
from engine.separation.settings import MAX_TALKERS, SeparationSettings
from engine.sourcefilter.model import SourceFilterModel
from engine.sourcefilter.result import Decomposition
from engine.sourcefilter.settings import DecompositionSettings
from engine.steps import Work, part
from engine.voices.file import voice_from_bytes
from engine.voices.voice import Voice

Item = TypeVar("Item")


def open_steps(path: str | os.PathLike[str]) -> Work[Project]:
    """Read a whole project, after which its file is no longer needed. Raises `InputError`."""
    name = Path(path).name
    with read_archive(path, KIND, name) as archive:
        manifest = archive.manifest
        if len(manifest["runs"]) > MAX_RUNS or archive.size_outside("sounds/") > 2 * MAX_MODEL_BYTES:
            raise InputError(f"{name} holds more runs than a project can. Choose another file.")
        sounds = yield from part(_sounds(archive, name), 0, 0.95)
        voices = [
            voice_from_bytes(archive.read(f"voices/{index}"), f"A voice in {name}")
            for index in range(manifest["voices"])
        ]
        reader, runs = _Reader(archive, sounds, voices), []
        for index, entry in enumerate(manifest["runs"]):
            runs.append(reader.run(entry, f"runs/{index}"))
            yield 0.95 + 0.05 * len(runs) / len(manifest["runs"])
        return Project(
            reader.recording,
            SeparationSettings(**manifest["separation"]),
            DecompositionSettings(**manifest["decomposition"]),
            reader.guidance(manifest["guidance"]),
            _texts(manifest["names"]),
            reader.alongside(manifest["references"]),
            tuple(runs),
            None if manifest["subject"] is None else _at(sounds, manifest["subject"]),
            dict(manifest["view"]),
        )


def _sounds(archive: ArchiveReader, name: str) -> Work[list[Sound]]:
    sounds, lengths = [], []
    for index, entry in enumerate(archive.manifest["sounds"]):
        rate, channels, length = _whole(entry["rate"], 1), _whole(entry["channels"], 1, 2), _whole(entry["length"])
        check_size(name, rate, channels, length / rate)
        _require(archive.size(f"sounds/{index}.npy") > 4 * channels * length)
        sounds.append(Sound(rate, channels))
        lengths.append(length)
    done, total = 0, sum(length * sound.channels for sound, length in zip(sounds, lengths, strict=True))
    require_scratch(total, name)
    for index, (sound, length) in enumerate(zip(sounds, lengths, strict=True)):
        for count in read_samples(archive, f"sounds/{index}", sound, length):
            done += count
            yield done / total
    return sounds


class _Reader:
    """Turns the manifest's entries back into values."""

    def __init__(self, archive: ArchiveReader, sounds: Sequence[Sound], voices: Sequence[Voice]) -> None:
        self._archive, self._sounds, self._voices = archive, sounds, voices
        entry = archive.manifest["recording"]
        self.recording = Recording(
            _at(sounds, entry["sound"]),
            str(entry["name"]),
            picked=tuple(_whole(channel, 1) for channel in entry["picked"]),
            file_channels=_whole(entry["file_channels"]),
            notes=_texts(entry["notes"]),
            path=entry["path"] and Path(entry["path"]),
        )
        _require(self.recording.sound.length > 0)

    def alongside(self, indices: Sequence[int]) -> tuple[Sound, ...]:
        """Sounds on the recording's timeline."""
        sounds = tuple(_at(self._sounds, index) for index in indices)
        _require(all(sound.rate == self.recording.sound.rate for sound in sounds))
        return sounds

    def guidance(self, entry: dict[str, Any]) -> Guidance:
        _require(all(hint["kind"] in ("is", "not", "erase") for hint in entry["hints"]))
        return Guidance(
            tuple(
                Hint(_whole(hint["talker"], -1), hint["kind"], tuple(Box(*map(_real, box)) for box in hint["boxes"]))
                for hint in entry["hints"]
            ),
            _directions(entry["markers"]),
            tuple(_at(self._voices, index) for index in entry["voices"]),
            None if entry["noise"] is None else _at(self._voices, entry["noise"]),
        )

    def run(self, entry: dict[str, Any], folder: str) -> Run:
        read = {"separate": self._separation, "decompose": self._decomposition}[entry["task"]]
        return Run(read(entry, folder), self.guidance(entry["guidance"]), _real(entry["seconds"]), dict(entry["view"]))

    def _separation(self, entry: dict[str, Any], folder: str) -> Separation | Decomposition:
        result = entry["result"]
        tracks, talkers = self.alongside(result["tracks"]), _whole(result["talkers"], 0, MAX_TALKERS)
        _require(len(tracks) in (0, talkers, talkers + 1) and len(result["directions"]) in (0, talkers))
        return Separation(
            SeparationSettings(**entry["settings"]),
            str(result["stage"]),
            _real(result["progress"]),
            tuple(map(float, self._archive.array(f"{folder}/objective"))),
            tuple((str(stage), _whole(first)) for stage, first in result["stages"]),
            talkers,
            _directions(result["directions"]),
            tuple(self._model(f"{folder}/models/{index}") for index in range(_whole(result["models"], 0, talkers))),
            lambda: tracks,
            _whole(result["start"], 0, self.recording.sound.length),
            _texts(result["notes"]),
        )

    def _decomposition(self, entry: dict[str, Any], folder: str) -> Separation | Decomposition:
        arrays = {name: self._archive.array(f"{folder}/{name}") for name in entry["arrays"]}
        subject = Recording(_at(self._sounds, entry["sound"]), self.recording.name)
        return Decomposition.restored(subject, DecompositionSettings(**entry["settings"]), entry["result"], arrays)

    def _model(self, folder: str) -> SourceFilterModel:
        excitations, filters, gains = (
            self._archive.array(f"{folder}/{name}") for name in ("excitations", "ar_coefficients", "gains")
        )
        _require((excitations.ndim, filters.ndim, gains.shape[:-1]) == (2, 2, (len(excitations), len(filters))))
        return SourceFilterModel(excitations, filters, gains)


def _directions(entries: Sequence[dict[str, Any]]) -> tuple[Direction, ...]:
    _require(len(entries) <= MAX_TALKERS)
    return tuple(Direction(_real(entry["delay_ms"]), _real(entry["level_db"])) for entry in entries)


def _at(items: Sequence[Item], index: Any) -> Item:
    return items[_whole(index)]


def _whole(value: Any, low: int = 0, high: int = 2**53) -> int:
    _require(type(value) is int and low <= value <= high)
    return value


def _real(value: Any) -> float:
    _require(math.isfinite(value))
    return float(value)


def _texts(values: Any) -> tuple[str, ...]:
    _require(isinstance(values, list) and all(isinstance(value, str) for value in values))
    return tuple(values)


def _require(condition: bool) -> None:
    if not condition:
        raise ValueError("the manifest does not describe a project")
