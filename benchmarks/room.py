"""`room` beside the open separators: quality, counting and speed.

    python -m benchmarks.room DATA [--only quality fresh counting model speed] [--fresh 140] [--no-peers]

DATA holds `scenes/`, and what `generator.py` needs. The peers take most of the time.
"""

import argparse
import functools
import statistics
import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path
from unittest import mock

import numpy as np

import engine
from benchmarks import peers
from benchmarks.generator import fresh_scenes
from benchmarks.scenes import Scene, load_scenes
from benchmarks.table import print_table
from engine.errors import OneMicrophoneError
from engine.scoring import image_sdr


def separated(scene: Scene, talkers: int | None) -> np.ndarray:
    """The talkers' images, from samples in to samples out, with the defaults."""
    return engine.separate(scene.mix, rate=scene.rate, talkers=talkers).talkers


def sdr(scene: Scene) -> float:
    return float(image_sdr(scene.images, separated(scene, len(scene.images))).mean())


def best_peer(scene: Scene) -> float:
    talkers = len(scene.images)
    runs = (peers.separate(name, scene.mix, talkers, size) for name in peers.names(talkers) for size in peers.WINDOWS)
    return max(float(image_sdr(scene.images, run).mean()) for run in runs)


def _by(key: Callable[[Scene], object], scenes: Iterable[Scene]) -> dict[object, list[Scene]]:
    groups = defaultdict(list)
    for scene in scenes:
        groups[key(scene)].append(scene)
    return dict(sorted(groups.items()))


def _mixtures(scenes: list[Scene]) -> list[Scene]:
    return [scene for scene in scenes if len(scene.images) > 1]


def quality(scenes: list[Scene], with_peers: bool) -> None:
    rows = []
    for group, members in _by(lambda scene: scene.group, _mixtures(scenes)).items():
        theirs = [f"{np.mean([best_peer(scene) for scene in members]):.1f}"] if with_peers else []
        rows.append([group, len(members), *theirs, f"{np.mean([sdr(scene) for scene in members]):.1f}"])
    print_table("Image SDR in dB", ["set", "scenes", *["best peer"] * with_peers, "room"], rows)


def fresh(scenes: list[Scene]) -> None:
    scores = {scene.name: sdr(scene) for scene in _mixtures(scenes)}
    groups = _by(lambda scene: f"{len(scene.images)} talkers", _mixtures(scenes))
    groups |= _by(lambda scene: scene.group, _mixtures(scenes)) | {"all": _mixtures(scenes)}
    rows = []
    for group, members in groups.items():
        values = sorted(scores[scene.name] for scene in members)
        rows.append([group, len(values), f"{np.mean(values):.1f}", f"{np.mean(values[: -(-len(values) // 10)]):.1f}"])
    print_table("Image SDR in dB on fresh scenes", ["kind", "scenes", "mean", "worst tenth"], rows)


def counted(scene: Scene) -> int:
    """0 where the scene is refused: one talker without echo can be the same signal on both channels."""
    try:
        return len(separated(scene, None))
    except OneMicrophoneError:
        print(f"{scene.name} is refused as one microphone, and counts as wrong.")
        return 0


def counting(batches: dict[str, list[Scene]]) -> None:
    rows = []
    for name, scenes in batches.items():
        groups = _by(lambda scene: len(scene.images), scenes)
        right = {count: sum(counted(scene) == count for scene in group) for count, group in groups.items()}
        cells = [f"{right[count]} of {len(groups[count])}" for count in range(1, 5)]
        rows.append([name, *cells, f"{sum(right.values()) / len(scenes):.0%}"])
    print_table("Scenes counted right", ["scenes", "1 talker", "2", "3", "4", "all"], rows)


def model(scenes: list[Scene]) -> None:
    """Leave parts out. Without the source-filter model, a talker's posterior power stands in for the model's."""
    no_model = functools.partial(mock.patch, "engine.room.stages.refit", lambda models, heard: (models, heard))
    no_network = functools.partial(mock.patch, "engine.room.fit.refine", lambda start, *_: [start.model] * 2)

    def mean() -> str:
        return f"{np.mean([sdr(scene) for scene in _mixtures(scenes)]):.1f}"

    def both() -> list[str]:
        with no_model():
            without = mean()
        return [without, mean()]

    with no_network():
        rows = [["before refining", *both()]]
    rows.append(["after refining", *both()])
    print_table("What the source-filter model adds: mean image SDR in dB", ["stage", "without", "with"], rows)


def _seconds(run: Callable[[Scene], object], scenes: list[Scene], repeats: int) -> float:
    def once(scene: Scene) -> float:
        began = time.perf_counter()
        run(scene)
        return time.perf_counter() - began

    return statistics.mean(statistics.median(once(scene) for _ in range(repeats)) for scene in scenes)


def speed(scenes: list[Scene]) -> None:
    rows = []
    for talkers, names in ((2, ("AuxIVA",)), (3, ("FastMNMF2", "cACGMM"))):
        chosen = [scene for scene in scenes if scene.group == f"room{talkers}"]
        separated(chosen[0], None)
        given, auto = (_seconds(functools.partial(separated, talkers=count), chosen, 5) for count in (talkers, None))
        for name in names:
            run = functools.partial(lambda scene, name: peers.separate(name, scene.mix, len(scene.images)), name=name)
            theirs = _seconds(run, chosen, 5 if talkers == 2 else 1)
            rows.append([talkers, name, f"{theirs:.2f}", f"{given:.3f}", f"{theirs / given:.1f}", f"{auto:.3f}"])
    print_table("Seconds for 8 s of audio", ["talkers", "peer", "peer", "room", "times as fast", "room, auto"], rows)


def main() -> None:
    parts = ("quality", "fresh", "counting", "model", "speed")
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--fresh", type=int, default=140, help="how many scenes to generate")
    parser.add_argument("--no-peers", action="store_true", help="leave the peers out of the quality table")
    options = parser.parse_args()
    scenes = load_scenes(options.data / "scenes")
    generated = functools.cache(lambda: fresh_scenes(options.data, options.fresh))
    tables = {
        "quality": lambda: quality(scenes, not options.no_peers),
        "fresh": lambda: fresh(generated()),
        "counting": lambda: counting({"given": scenes, "fresh": generated()}),
        "model": lambda: model(scenes),
        "speed": lambda: speed(scenes),
    }
    for part in options.only:
        tables[part]()


if __name__ == "__main__":
    main()
