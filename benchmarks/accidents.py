"""What a recording's accidents cost: `python -m benchmarks.accidents DATA`.

Each scene is separated as it is and after each accident, with the default settings and the true number of talkers.
"""

import argparse
from pathlib import Path

import numpy as np

import engine
from benchmarks.mishaps import HARMLESS, LOSSY, Mishap
from benchmarks.scenes import Scene, load_scenes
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

    def row(name: str, mishap: Mishap) -> str:
        spoiled = (mishap(scene, np.random.default_rng(seed)) for seed, scene in enumerate(scenes))
        change = np.array([quality(scene, method=options.method) for scene in spoiled]) - clean
        cells = [
            f"{change[kind].mean():+.1f} | {change[kind].min():+.1f} | {np.sum(change[kind] >= -ALLOWED_DB)}"
            for kind in (~dry, dry)
        ]
        return f"| {name} | {' | '.join(cells)} |"

    print(f"Clean: {clean[~dry].mean():.1f} dB on {np.sum(~dry)} scenes in rooms, ", end="")
    print(f"{clean[dry].mean():.1f} dB on {dry.sum()} dry ones.\n")
    print(f"| accident | rooms: mean | worst | within {ALLOWED_DB} dB | dry: mean | worst | within {ALLOWED_DB} dB |")
    print("|---|---|---|---|---|---|---|")
    for name, mishap in (HARMLESS | LOSSY).items():
        if any(text in name for text in options.only):
            print(row(name, mishap), flush=True)


if __name__ == "__main__":
    main()
