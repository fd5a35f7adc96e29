"""Scenes with a known truth, and reading them from a folder."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile


@dataclass(frozen=True)
class Scene:
    """A mixture, and each talker alone at the same microphones."""

    name: str
    group: str
    mix: np.ndarray  # (channels, samples)
    images: np.ndarray  # (talkers, channels, samples)
    rate: int
    truth: dict


def load_scenes(folder: Path) -> list[Scene]:
    """Read every `GROUP/NAME/` that holds `mix.flac`, `talkerN.flac` and `scene.json`."""
    scenes = []
    for path in sorted(Path(folder).glob("*/*/mix.flac")):
        place = path.parent
        mix, rate = soundfile.read(path, dtype="float32")
        images = [soundfile.read(image, dtype="float32")[0].T for image in sorted(place.glob("talker*.flac"))]
        truth = json.loads((place / "scene.json").read_text())
        group = place.parent.name
        scenes.append(Scene(f"{group}/{place.name}", group, mix.T.copy(), np.array(images), rate, truth))
    return scenes
