"""Table 1 of Araki and Nakatani, image SDR, and speed.

    python -m benchmarks.svf DATA [--only table images speed]

DATA holds `scenes/`, and in `voices/` other speech by each talker of the sets `paper2` and `paper3`.
"""

import argparse
import functools
import importlib
import statistics
import timeit
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import engine
from benchmarks.scenes import Scene, load_scenes
from benchmarks.table import print_table
from engine.scoring import image_sdr, score_arrays
from engine.separation.method import Guidance
from engine.separation.registry import METHODS
from engine.separation.settings import SeparationSettings
from engine.voices.voice import Voice

PAPER_SETS = ("paper2", "paper3")


@dataclass(frozen=True)
class Variant:
    label: str
    method: str
    learned: bool
    published: tuple[str, str]  # SIR / SDR for two and for three talkers


VARIANTS = (
    Variant("`phase`", "phase", False, ("14.89 / 15.81", "11.80 / 11.87")),
    Variant("`naive`", "naive", False, ("13.38 / 14.15", "5.25 / 8.44")),
    Variant("`svf`, general prior", "svf", False, ("", "")),
    Variant("`svf`, learned voices", "svf", True, ("15.66 / 15.96", "12.48 / 12.18")),
)


@functools.cache
def _voice(path: Path) -> Voice:
    return engine.learn(path)


def voices_of(data: Path, scene: Scene) -> tuple[Voice, ...]:
    """The scene's talkers, learned from their other speech."""
    return tuple(_voice(data / "voices" / f"{name}.flac") for name in scene.truth["voices"])


def paper_scores(scene: Scene, method: str, voices: tuple[Voice, ...]) -> np.ndarray:
    """The paper's mean SIR and SDR, for which each mask is applied to each talker alone at the first microphone."""
    fit = importlib.import_module(METHODS[method].module).fit
    settings = SeparationSettings(talkers=len(scene.images), method=method)
    *_, estimate = fit(scene.mix / scene.mix.std(), settings, Guidance(voices=voices))
    stft, truth = estimate.render.observation.stft, scene.images[:, 0]
    parts = stft.inverse(estimate.render.masks[:, None] * stft.forward(truth), truth.shape[1]).astype(float)
    scores = []
    for talker, score in enumerate(score_arrays(truth, parts.sum(axis=1))):
        own, others = parts[score.estimate, talker], np.delete(parts[score.estimate], talker, axis=0).sum(axis=0)
        scaled = truth[talker] * (own @ truth[talker]) / (truth[talker] @ truth[talker])
        scores.append([own @ own / (others @ others), scaled @ scaled / np.sum((own - scaled) ** 2)])
    return 10 * np.log10(scores).mean(axis=0)


def separated(data: Path, scene: Scene, variant: Variant) -> np.ndarray:
    voices = voices_of(data, scene) if variant.learned else ()
    talkers = len(scene.images)
    return engine.separate(scene.mix, scene.rate, method=variant.method, talkers=talkers, voices=voices).talkers


def table(data: Path, sets: dict[str, list[Scene]]) -> None:
    rows = []
    for variant in VARIANTS:
        rows.append([variant.label])
        for name, published in zip(PAPER_SETS, variant.published, strict=True):
            scores = [
                paper_scores(scene, variant.method, voices_of(data, scene) if variant.learned else ())
                for scene in sets[name]
            ]
            rows[-1] += ["{:.2f} / {:.2f}".format(*np.mean(scores, axis=0)), published]
    print_table("SIR / SDR in dB", ["method", "2 talkers", "published", "3 talkers", "published"], rows)


def images(data: Path, sets: dict[str, list[Scene]]) -> None:
    def cell(variant: Variant, name: str) -> str:
        if variant.learned and name not in PAPER_SETS:
            return ""
        return f"{np.mean([image_sdr(s.images, separated(data, s, variant)).mean() for s in sets[name]]):.2f}"

    names = (*PAPER_SETS, "room2", "room3")
    rows = [[variant.label, *(cell(variant, name) for name in names)] for variant in VARIANTS]
    print_table("Image SDR in dB", ["method", *names], rows)


def speed(data: Path, sets: dict[str, list[Scene]]) -> None:
    def cell(variant: Variant, scene: Scene) -> str:
        seconds = timeit.repeat(lambda: separated(data, scene, variant), number=1, repeat=8)
        return f"{statistics.median(seconds[1:]):.3f}"

    rows = [[variant.label, *(cell(variant, sets[name][0]) for name in PAPER_SETS)] for variant in VARIANTS]
    print_table("Seconds for 5 s of audio", ["method", "2 talkers", "3 talkers"], rows)


def main() -> None:
    parts = {"table": table, "images": images, "speed": speed}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    options = parser.parse_args()
    sets: dict[str, list[Scene]] = {}
    for scene in load_scenes(options.data / "scenes"):
        sets.setdefault(scene.group, []).append(scene)
    for part in options.only:
        parts[part](options.data, sets)


if __name__ == "__main__":
    main()
