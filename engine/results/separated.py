"""A finished separation."""

import time
from functools import cached_property
from pathlib import Path

import numpy as np

from engine.arrays import Floats
from engine.audio.sound import Recording
from engine.export.tracks import Export, write_tracks
from engine.results.result import Result
from engine.separation.method import Guidance
from engine.separation.pipeline import separate_steps
from engine.separation.result import Separation
from engine.separation.settings import SeparationSettings
from engine.steps import Work, fitted, part


class Separated(Result[Separation]):
    """Tracks that sum to the recording. They become arrays only when asked for, since an hour of them is large."""

    @cached_property
    def talkers(self) -> Floats:
        """Shape (talkers, channels, samples), left to right or in the order of the voices."""
        return np.stack([track.read() for track in self.fit.tracks[: self.fit.talkers]])

    @cached_property
    def background(self) -> Floats:
        """What belongs to no talker, shape (channels, samples). It may be all zeros."""
        if self.found["background"]:
            return self.fit.tracks[-1].read()
        return np.zeros((self.recording.sound.channels, self.fit.tracks[0].length), np.float32)

    @property
    def summary(self) -> str:
        talkers = "1 talker" if self.fit.talkers == 1 else f"{self.fit.talkers} talkers"
        return f"{talkers} and background" if self.found["background"] else talkers

    def _write(self, folder: Path, format: str) -> Work[Export]:
        names = [*(f"talker{number + 1}" for number in range(self.fit.talkers)), "background"]
        return write_tracks(dict(zip(names, self.fit.tracks, strict=False)), folder, format)


def separated_steps(recording: Recording, settings: SeparationSettings, guidance: Guidance) -> Work[Separated]:
    """Run a separation to its end."""
    began = time.perf_counter()
    separation = yield from part(fitted(separate_steps(recording, settings, guidance)), 0, 0.99)
    tracks = yield from part(separation.tracks_steps(), 0.99, 1)
    found = {
        "talkers": separation.talkers,
        "background": len(tracks) > separation.talkers,
        "directions": [
            {"delay_ms": round(float(each.delay_ms), 4), "level_db": round(float(each.level_db), 2)}
            for each in separation.directions
        ],
        "voices": [voice.name for voice in guidance.voices],
        "stages": [{"name": name, "first_iteration": first} for name, first in separation.stages],
    }
    return Separated(recording, separation, time.perf_counter() - began, found)
