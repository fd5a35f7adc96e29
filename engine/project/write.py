"""Save a project."""

import os
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.archive import ArchiveWriter, write_archive
from engine.audio.atomic import atomic_path
from engine.audio.sound import Sound
from engine.errors import OutputError
from engine.export.staging import require_free
from engine.project.content import KIND, MAX_MODEL_BYTES, MAX_RUNS, Project, Run
from engine.project.sounds import write_samples
from engine.separation.method import Guidance
from engine.separation.result import Separation
from engine.steps import Work
from engine.version import __version__
from engine.voices.file import voice_to_bytes
from engine.voices.voice import Voice

_NUMBERS_PER_SYNC = 2**22  # so that no step waits for a whole long project to reach the disk


def save_steps(project: Project, path: str | os.PathLike[str]) -> Work[None]:
    """Replace `path` with the whole project or, if this fails or is closed early, leave it as it was."""
    path, source = Path(path), project.recording.path
    require_free([path], True, [source] if source else [])
    members = _Members()
    manifest = members.describe(project)
    if len(project.runs) > MAX_RUNS or members.model_bytes > MAX_MODEL_BYTES:
        raise OutputError(f"{path.name} would hold more runs than a project can. Delete some, and save again.")
    done, synced = 0, 0
    total = members.model_bytes // 4 + sum(length * sound.channels for sound, length in members.sounds.items())
    with atomic_path(path) as draft, draft.open("wb") as file, write_archive(file, KIND, manifest) as archive:
        for count in members.write(archive):
            done += count
            if done > synced + _NUMBERS_PER_SYNC:
                os.fsync(file.fileno())
                synced = done
            yield 0.99 * done / max(total, 1)


class _Members:
    """Gathers what cannot stand in the manifest, which refers to it by number or by name."""

    def __init__(self) -> None:
        self.sounds: dict[Sound, int] = {}  # with their lengths, as they may still grow
        self._voices: dict[Voice, bytes] = {}
        self._arrays: dict[str, NDArray[Any]] = {}

    @property
    def model_bytes(self) -> int:
        return sum(map(len, self._voices.values())) + sum(array.nbytes for array in self._arrays.values())

    def describe(self, project: Project) -> dict[str, Any]:
        """The manifest."""
        recording = project.recording
        return {
            "saved_by": __version__,
            "recording": {
                "sound": self._sound(recording.sound),
                "name": recording.name,
                "picked": recording.picked,
                "file_channels": recording.file_channels,
                "notes": recording.notes,
                "path": recording.path and str(recording.path),
            },
            "separation": asdict(project.separation),
            "decomposition": asdict(project.decomposition),
            "guidance": self._guidance(project.guidance),
            "names": project.names,
            "references": [self._sound(sound) for sound in project.references],
            "subject": project.subject and self._sound(project.subject),
            "runs": [self._run(run, f"runs/{index}") for index, run in enumerate(project.runs)],
            "view": project.view,
            "sounds": [{"rate": s.rate, "channels": s.channels, "length": n} for s, n in self.sounds.items()],
            "voices": len(self._voices),
        }

    def write(self, archive: ArchiveWriter) -> Iterator[int]:
        """Add everything, yielding how many numbers each step wrote."""
        for index, data in enumerate(self._voices.values()):
            archive.write(f"voices/{index}", data)
            yield len(data) // 4
        for name, array in self._arrays.items():
            archive.array(name, array)
            yield array.nbytes // 4
        for index, (sound, length) in enumerate(self.sounds.items()):
            yield from write_samples(archive, f"sounds/{index}", sound, length)

    def _sound(self, sound: Sound) -> int:
        self.sounds.setdefault(sound, sound.length)
        return list(self.sounds).index(sound)

    def _voice(self, voice: Voice) -> int:
        if voice not in self._voices:
            self._voices[voice] = voice_to_bytes(voice)
        return list(self._voices).index(voice)

    def _guidance(self, guidance: Guidance) -> dict[str, Any]:
        return {
            "hints": [{"talker": hint.talker, "kind": hint.kind, "boxes": hint.boxes} for hint in guidance.hints],
            "markers": [asdict(marker) for marker in guidance.markers],
            "voices": [self._voice(voice) for voice in guidance.voices],
            "noise": guidance.noise and self._voice(guidance.noise),
        }

    def _run(self, run: Run, folder: str) -> dict[str, Any]:
        result = run.result
        entry = {
            "settings": asdict(result.settings),
            "guidance": self._guidance(run.guidance),
            "seconds": run.seconds,
            "view": run.view,
        }
        if isinstance(result, Separation):
            return {"task": "separate", **entry, "result": self._separation(result, folder)}
        stored, arrays = result.stored()
        self._arrays |= {f"{folder}/{name}": array for name, array in arrays.items()}
        sound = self._sound(result.observation.sound)
        return {"task": "decompose", **entry, "sound": sound, "arrays": list(arrays), "result": stored}

    def _separation(self, result: Separation, folder: str) -> dict[str, Any]:
        self._arrays[f"{folder}/objective"] = np.array(result.objective, np.float64)
        for index, model in enumerate(result.models):
            for name in ("excitations", "ar_coefficients", "gains"):
                self._arrays[f"{folder}/models/{index}/{name}"] = getattr(model, name)
        return {
            "stage": result.stage,
            "progress": result.progress,
            "stages": result.stages,
            "talkers": result.talkers,
            "directions": [asdict(direction) for direction in result.directions],
            "models": len(result.models),
            "tracks": [self._sound(track) for track in result.tracks],
            "start": result.start,
            "notes": result.notes,
        }
