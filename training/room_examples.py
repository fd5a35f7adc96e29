"""Run `room` up to its last stage on generated scenes, and store each state with its truth, for `room_refiner`.

    python -m training.room_examples DATA FOLDER [--count 3000]
"""

import argparse
from pathlib import Path

import numpy as np
from scipy.optimize import linear_sum_assignment

from engine.audio.stft import Stft
from engine.room import locate, stages
from engine.room.observation import Observation
from engine.room.refine import direct_shapes
from engine.room.schedule import DRY, SETTLING, Schedule
from engine.separation.settings import SeparationSettings
from training.room_scenes import Truth, training_scene

_TALKERS = (2, 3, 3, 2, 4, 3, 2, 3, 1, 2, 3, 4, 3)


def example(data: Path, number: int) -> dict[str, np.ndarray]:
    """The lowest bins of the fit and of the images, with the errors that the fit leaves in all bins."""
    rng = np.random.default_rng([number, 1])
    mix, images = training_scene(data, number, _TALKERS[number % len(_TALKERS)], seconds=10)
    located = locate.start(mix)
    truth = Truth(located, images)
    for _ in range(locate.EXPLORING):
        located = located.iterated()
    while len(located.places) > len(images):
        located = located.iterated(np.delete(np.arange(len(located.places)), truth.least_needed(located)).tolist())
    located = located.recentred()
    for _ in range(SETTLING + 1):
        located = located.iterated()

    settings = SeparationSettings(seed=number)
    schedule, dry = Schedule.suited_to(located, settings), located.blur < DRY
    sizes = (1024, 1024, 2048, 2048, 4096) if dry or len(images) == 1 else (2048, 3072, 4096, 4096, 4096)
    stft = Stft(int(rng.choice(sizes if dry or len(images) != 2 else (2048, 4096, 4096, 4096, 4096, 6144))))
    observation, free = Observation.of(stft.forward(mix), stft), stages.Constraints()
    *_, clustered = stages.cluster(observation, located, free, schedule.clustering)
    *_, state = stages.model(observation, clustered, settings, free, schedule.modelling)

    wanted, found = stft.forward(images), state.model.images()
    overlaps = np.abs(found.reshape(len(found), -1)[:, ::7] @ wanted.reshape(len(found), -1)[:, ::7].conj().T)
    order = linear_sum_assignment(-overlaps)[1]
    wanted = wanted[order]
    bins = stft.size // int(rng.choice([2, 4] if dry else [2, 4, 4, 4, 8, 8]))
    return {
        "size": np.array(stft.size),
        "blur": np.array(located.blur),
        "spectrum": observation.spectrum[:, :bins],
        "images": wanted[:, :, :bins].view(np.float32).astype(np.float16),
        "shapes": state.model.shapes[..., :bins],
        "direct": direct_shapes(state.model, located.places)[..., :bins],
        "log_powers": np.log(state.model.powers[:, :bins]).astype(np.float16),
        "log_voiced": np.log(state.voiced[:, :bins]).astype(np.float16),
        "errors": (np.abs(found - wanted) ** 2).sum(axis=(1, 3)),
        "energies": (np.abs(wanted) ** 2).sum(axis=(1, 2, 3)),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--count", type=int, default=3000)
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    for number in range(options.count):
        if not (path := options.folder / f"{number}.npz").exists():
            with path.with_suffix(".part").open("wb") as file:
                np.savez(file, **example(options.data, number))
            path.with_suffix(".part").replace(path)


if __name__ == "__main__":
    main()
