"""Train the network that counts talkers on the searches that `room_examples` stored. It needs PyTorch.

python -m training.room_census FOLDER
"""

import argparse
from pathlib import Path

import numpy as np
import torch

from engine.room.census import ROUNDS, likeliest_count, verdict
from engine.room.locate import SEEDS
from training.soap import Soap

TARGET = Path(__file__).parents[1] / "resources/room/census.npz"
_WIDTH = 32
_BATCH = 64
_NOISE = 0.2  # added to the standardised measures
_COUNTS = range(2, SEEDS + 1)


def new_parameters(singles: int, pairs: int) -> dict[str, torch.Tensor]:
    """Each layer's matrix, with its bias as the last row."""
    shapes = {"single": (singles, _WIDTH), "pair": (pairs, _WIDTH), "leave": (_WIDTH, 3)}
    for index in range(ROUNDS):
        shapes |= {f"{part}.{index}": (_WIDTH, _WIDTH) for part in ("own", "other", "link", "heard", "self", "back")}
    return {name: (0.4 * torch.randn(a + 1, b) / a**0.5).requires_grad_() for name, (a, b) in shapes.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--steps", type=int, default=800)
    parser.add_argument("--held-out", type=int, default=0, help="searches to leave out and report on")
    options = parser.parse_args()
    torch.manual_seed(0)
    paths = sorted((options.folder / "searches").glob("*.npz"), key=lambda path: int(path.stem))
    searches = [dict(np.load(path)) for path in paths]
    data = {key: torch.from_numpy(np.array([search[key] for search in searches], np.float32)) for key in searches[0]}
    scales = {}
    for name, kind in (("single", "singles"), ("pair", "pairs")):
        rows = torch.cat([data[f"{kind}.{count}"].flatten(0, -2) for count in _COUNTS])
        scales[name] = mean, spread = rows.mean(0), rows.std(0) + 1e-3
        for count in _COUNTS:
            data[f"{kind}.{count}"] = (data[f"{kind}.{count}"] - mean) / spread

    parameters = new_parameters(*(len(mean) for mean, _ in scales.values()))
    weights, optimiser = parameters | {"others": 1 - torch.eye(SEEDS)}, Soap(parameters.values(), decay=0.2)

    def judge(count: int, chosen: torch.Tensor, noise: float):
        measures = (data[f"{kind}.{count}"][chosen] for kind in ("singles", "pairs"))
        return verdict(weights, *(each + noise * torch.randn_like(each) for each in measures))

    for step in range(options.steps):
        for count in (2, 3, 4, 5 + step % (SEEDS - 4)):
            chosen = torch.randint(options.held_out, len(searches), (_BATCH,))
            spare, surplus = judge(count, chosen, _NOISE)
            too_many, regrets = (data["talkers"][chosen] < count).float(), data[f"regrets.{count}"][chosen]
            choosing = -torch.logsumexp(spare.log_softmax(1) - 40 * (regrets - regrets.amin(1, keepdim=True)), 1)
            counting = torch.nn.functional.binary_cross_entropy_with_logits(surplus, too_many)
            (counting + (choosing * (0.2 + too_many)).mean()).backward()
        torch.nn.utils.clip_grad_norm_(parameters.values(), 2)
        optimiser.step(4e-3 * min((step + 1) / 50, 1 - step / options.steps))

    with torch.no_grad():
        if options.held_out:
            chosen = torch.arange(options.held_out)
            odds = {count: judge(count, chosen, 0)[1] for count in _COUNTS}
            found = torch.tensor([likeliest_count({n: float(odds[n][each]) for n in odds}) for each in chosen])
            for talkers in range(1, 7):
                print(
                    talkers, "talkers counted as", found[data["talkers"][chosen] == talkers].bincount(minlength=7)[1:]
                )
        for name, (mean, spread) in scales.items():
            weights[name][:-1] /= spread[:, None]
            weights[name][-1] -= mean @ weights[name][:-1]
        np.savez(TARGET, **{name: array.detach().numpy() for name, array in weights.items()})


if __name__ == "__main__":
    main()
