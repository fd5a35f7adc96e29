"""Run `room` up to its last stage on generated scenes, and store each state with its truth, to train on.

python -m training.room_examples DATA FOLDER [--count 4000]
"""

import argparse
from pathlib import Path

import numpy as np
from scipy.optimize import linear_sum_assignment

from engine.audio.stft import Stft
from engine.room import stages
from engine.room.constraints import Constraints
from engine.room.locate import Located
from engine.room.observation import Observation
from engine.room.schedule import DRY, SETTLING, Schedule
from engine.separation.settings import SeparationSettings
from training.room_scenes import knowing_search, training_scene

_MODELLING = 5
_TALKERS = (2, 3, 3, 2, 4, 3, 2, 3, 1, 2, 3, 4, 3)
_ONLY_COUNTED = (1, 5, 1, 4, 1, 6, 2, 1, 4, 5, 1)  # every third scene


def example(mix: np.ndarray, images: np.ndarray, located: Located, rng: np.random.Generator) -> dict[str, np.ndarray]:
    """The lowest bins of the fit and of the images, with the errors that the fit leaves in all bins."""
    located = located.recentred()
    for _ in range(SETTLING + 1):
        located = located.iterated()

    settings = SeparationSettings(seed=int(rng.integers(1000)))
    schedule, dry = Schedule.suited_to(located, settings, len(images)), located.blur < DRY
    sizes = (1024, 1024, 2048, 2048, 4096) if dry or len(images) == 1 else (2048, 3072, 4096, 4096, 4096)
    stft = Stft(int(rng.choice(sizes if dry or len(images) != 2 else (2048, 4096, 4096, 4096, 4096, 6144))))
    observation, free = Observation.of(stft.forward(mix), stft), Constraints()
    *_, clustered = stages.cluster(observation, located, free, schedule.clustering)
    state = stages.Modelled.starting(observation, clustered, settings)
    for _ in range(_MODELLING):
        state = state.iterated(free)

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
        "direct": located.places.direct(state.model.shapes, observation)[..., :bins],
        "log_powers": np.log(state.model.powers[:, :bins]).astype(np.float16),
        "log_voiced": np.log(state.voiced[:, :bins]).astype(np.float16),
        "errors": (np.abs(found - wanted) ** 2).sum(axis=(1, 3)),
        "energies": (np.abs(wanted) ** 2).sum(axis=(1, 2, 3)),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--count", type=int, default=4000)
    parser.add_argument("--first", type=int, default=0, help="for running several at once")
    options = parser.parse_args()
    (options.folder / "searches").mkdir(parents=True, exist_ok=True)
    for number in range(options.first, options.first + options.count):
        name, rng, only_counted = f"{number}.npz", np.random.default_rng([number, 1]), number % 3 == 2
        if (options.folder / "searches" / name).exists():
            continue
        talkers = _ONLY_COUNTED if only_counted else _TALKERS
        mix, images = training_scene(options.data, number, talkers[number % len(talkers)], 30 if only_counted else 10)
        located, states = knowing_search(mix, images, rng)
        if not only_counted:
            _store(example(mix, images, located, rng), options.folder / name)
        _store(states, options.folder / "searches" / name)


def _store(arrays: dict[str, np.ndarray], path: Path) -> None:
    """Whole or not at all, since training may already be reading the folder."""
    with path.with_suffix(".part").open("wb") as file:
        np.savez(file, **arrays)
    path.with_suffix(".part").replace(path)


if __name__ == "__main__":
    main()
