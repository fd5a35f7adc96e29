"""What a recording's accidents cost: `python -m benchmarks.accidents DATA`.

Each scene is separated as it is and after each accident, with the default settings and the true number of talkers.
"""

import argparse
from pathlib import Path

import numpy as np

import engine
from benchmarks.mishaps import HARMLESS, LOSSY, Mishap
from benchmarks.scenes import Scene, load_scenes
from benchmarks.table import print_table
from engine.scoring import image_sdr

ALLOWED_DB = 1.5
_DRY = ("paper2", "paper3", "panned")


def quality(scene: Scene, **settings: object) -> float:
    """Mean image SDR in dB."""
    result = engine.separate(scene.mix, scene.rate, talkers=len(scene.images), **settings)
    return float(image_sdr(scene.images, result.talkers).mean())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--every", type=int, default=1, help="use every n-th scene")
    parser.add_argument("--only", nargs="+", default=[""], help="the accidents whose names contain one of these")
    parser.add_argument("--method", default="room")
    options = parser.parse_args()
    scenes = load_scenes(options.data / "scenes")[:: options.every]
    dry = np.array([scene.group in _DRY for scene in scenes])
    clean = np.array([quality(scene, method=options.method) for scene in scenes])

    def row(name: str, mishap: Mishap) -> list[str]:
        spoiled = [mishap(scene, np.random.default_rng(seed)) for seed, scene in enumerate(scenes)]
        change = np.array([quality(scene, method=options.method) for scene in spoiled]) - clean
        cells = [name]
        for kind in (change[~dry], change[dry]):
            cells += [f"{kind.mean():+.1f}", f"{kind.min():+.1f}", f"{np.sum(kind >= -ALLOWED_DB)} of {len(kind)}"]
        return cells

    print(f"Clean: {clean[~dry].mean():.1f} dB in rooms, and {clean[dry].mean():.1f} dB without echo.")
    within = f"within {ALLOWED_DB} dB"
    header = ("accident", "rooms: mean", "worst", within, "no echo: mean", "worst", within)
    for title, mishaps in (("The talkers' sound is intact", HARMLESS), ("Part of it is lost or covered", LOSSY)):
        chosen = (each for each in mishaps.items() if any(text in each[0] for text in options.only))
        print_table(f"{title}: change of image SDR in dB", header, (row(*each) for each in chosen))


if __name__ == "__main__":
    main()
