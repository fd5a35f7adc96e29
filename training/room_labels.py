"""Train the network that mends swapped labels on the examples that `room_examples` stored. It needs PyTorch.

python -m training.room_labels FOLDER
"""

import argparse
import itertools
from pathlib import Path

import numpy as np
import torch

from engine.audio.stft import Stft
from engine.room.clusters import best_labels
from engine.room.fullrank import FullRank
from engine.room.labels import REACHES, measured, scores
from engine.room.observation import Observation
from engine.room.schedule import DRY
from engine.room.stages import NOISE
from training.soap import Soap

TARGET = Path(__file__).parents[1] / "resources/room/labels.npz"
_WIDTH = 24
_TOLERANCE = 1e-4  # of the error


def lessons(example, rng: np.random.Generator) -> list[tuple[np.ndarray, np.ndarray]]:
    """Measures, and the error of each cluster as each talker: as stored, with hints, and with more labels swapped."""
    stft = Stft(int(example["size"]))
    bins = stft.size // 8
    observation = Observation.of(example["spectrum"][:, :bins].copy(), stft)
    powers = np.exp(example["log_powers"][:, :bins].astype(np.float32))
    model = FullRank(observation, example["shapes"][..., :bins], powers, np.full_like(observation.power, NOISE))
    heard, found = model.sweep()[1], model.images()
    wanted = example["images"][:, :, :bins].astype(np.float32).view(np.complex64)
    truth = np.sum(np.abs(wanted) ** 2, axis=1)
    overlaps = np.vecdot(found[:, None], wanted).real.sum(axis=2)
    errors = np.vecdot(found, found).real.sum(axis=1)[:, None] + truth.sum(axis=2) - 2 * overlaps
    errors /= example["errors"].sum(axis=1)[:, None]

    every, made = np.arange(bins), []
    for swaps, hinted in ((0, False), (0, True), (4, rng.random() < 0.4)):
        labels = np.repeat(np.arange(len(heard))[:, None], bins, axis=1)
        for _ in range(swaps):
            centre, reach = np.exp(rng.uniform(np.log([100, 8]), np.log([900, 50])))
            band, pair = np.abs(observation.frequencies[:bins] - centre) < reach, rng.permutation(len(heard))[:2]
            labels[np.ix_(pair, band)] = labels[np.ix_(pair[::-1], band)]
        swapped = heard[labels, every]
        absent = _hints(truth, swapped / swapped.sum(axis=0) * truth.sum(axis=0), stft, rng) if hinted else None
        measures = measured(observation, model.shapes[:, labels, every], example["direct"], swapped, absent)
        costs = np.take_along_axis(errors, labels[:, None], axis=0)[..., : measures.shape[2]]
        made.append((measures.astype(np.float16), costs))
    return made


def _hints(truth: np.ndarray, found: np.ndarray, stft: Stft, rng: np.random.Generator) -> np.ndarray:
    """Up to a dozen boxes that are roughly true, mostly where `found` is wrong."""
    talkers, bins, frames = truth.shape
    sums = np.pad(np.array([truth, found], np.float64), ((0, 0), (0, 0), (1, 0), (1, 0))).cumsum(2).cumsum(3)
    hertz = np.exp(rng.uniform(np.log(70), np.log(3000), (2, 1500)))
    low, high = (np.sort(hertz, axis=0) * stft.size / 16_000).astype(int).clip(0, bins)
    start = rng.integers(frames, size=len(low))
    stop = np.minimum(start + (rng.uniform(0.4, 1.1, len(low)) ** 2 * 16_000 / stft.hop).astype(int) + 1, frames)
    wanted, given = sums[..., high, stop] - sums[..., low, stop] - sums[..., high, start] + sums[..., low, start]
    shares, excess = wanted / (wanted.sum(axis=0) + 1e-9), np.maximum(given - wanted, 0)
    present = shares > rng.uniform(0.7, 0.95)
    odds = np.where(present, excess.sum(axis=0) - excess, excess * (shares < rng.uniform(0.02, 0.1)))
    odds = (odds.clip(0) / ((high - low + 1) * (stop - start)) ** 0.25) ** rng.uniform(0.3, 3) + 1e-30
    absent = np.zeros(truth.shape, bool)
    for choice in rng.choice(odds.size, rng.integers(1, 13), p=odds.ravel() / odds.sum()):
        talker, box = divmod(choice, len(low))
        who = (np.arange(talkers) == talker) != present[talker, box]
        absent[who, low[box] : high[box], start[box] : stop[box]] = True
    return absent


def loss_of(parameters: dict, measures: np.ndarray, costs: np.ndarray) -> torch.Tensor:
    """Each order of the labels should score below the best one, the more so the more error it adds."""
    talkers = np.arange(len(costs))
    orders = np.array(list(itertools.permutations(talkers)))
    fits = scores(parameters, torch.from_numpy(measures).float())[orders, talkers].sum(1)
    regrets = costs[orders, talkers].mean(axis=1)
    best = torch.from_numpy(regrets.argmin(axis=0))[None]
    regrets -= regrets.min(axis=0)
    weights = torch.from_numpy(regrets / (regrets.mean(axis=0) + _TOLERANCE) ** 0.4)
    return (weights * torch.nn.functional.softplus(fits - fits.gather(0, best))).sum() / len(orders) ** 0.5


def gain_of(parameters: dict, measures: np.ndarray, costs: np.ndarray) -> float:
    """The decibels by which the network's labels lower the error."""
    with torch.no_grad():
        labels = best_labels(scores(parameters, torch.from_numpy(measures).float()).numpy().transpose(0, 2, 1))
    change = np.take_along_axis(costs, labels[None], axis=0)[0].sum(axis=1) - np.einsum("kkf->k", costs)
    return float(-10 * np.log10(1 + change).mean())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--steps", type=int, default=3000)
    parser.add_argument("--held-out", type=int, default=0, help="examples to leave out and report on")
    options = parser.parse_args()
    torch.manual_seed(0)
    rng, examples = np.random.default_rng(0), map(np.load, sorted(options.folder.glob("*.npz")))
    data = [lessons(each, rng) for each in examples if each["blur"] >= DRY and len(each["energies"]) > 1]
    shapes = {"enter": (data[0][0][0].shape[-1] + 1, _WIDTH), "leave": (_WIDTH, 1)}
    shapes |= {f"block.{block}": (8, _WIDTH, _WIDTH) for block in range(len(REACHES))}
    parameters = {
        name: (0.3 * torch.randn(shape) / shape[-2] ** 0.5).requires_grad_() for name, shape in shapes.items()
    }
    optimiser = Soap(parameters.values(), decay=0.1)
    for step in range(options.steps):
        done = step / options.steps
        for kind in (0, 1, 2 if done < 0.7 else 0):
            loss_of(parameters, *data[rng.integers(options.held_out, len(data))][kind]).backward()
        torch.nn.utils.clip_grad_norm_(parameters.values(), 2)
        optimiser.step(3e-3 * min((step + 1) / 50, 1 - done))
    for kind, name in enumerate(("without hints", "with hints") if options.held_out else ()):
        print(f"{name}: {np.mean([gain_of(parameters, *each[kind]) for each in data[: options.held_out]]):+.2f} dB")
    np.savez(TARGET, **{name: array.detach().numpy().astype(np.float16) for name, array in parameters.items()})


if __name__ == "__main__":
    main()
