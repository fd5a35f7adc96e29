"""Train the network of `room`'s last stage on the examples that `room_examples` stored. It needs PyTorch.

python -m training.room_refiner FOLDER [--minutes 80]
"""

import argparse
import time
from pathlib import Path

import numpy as np
import torch

from engine.audio.stft import Stft
from engine.room.evidence import Evidence
from engine.room.fullrank import FullRank
from engine.room.network import PASSES, PATCH
from engine.room.observation import Observation
from engine.room.schedule import DRY
from engine.room.stages import NOISE
from training.room_unrolled import new_parameters, unrolled
from training.soap import Soap

TARGET = Path(__file__).parents[1] / "resources/room/refiner.npz"
_SCORED = {1: 0.2, PASSES - 1: 1.0}  # the passes whose output counts, and by how much
_PATCHES = (5000, 5000, 7000, 7000, 10000, 10000, 20000)  # in a step, of which the lowest bins make the most
_RATE = 2e-3


def loss_of(parameters: dict, example, rng: np.random.Generator) -> tuple[torch.Tensor, float]:
    """The error in decibels in the example's lowest bins, and by how much the last pass beats the start there."""
    stft, log_powers, blur = Stft(int(example["size"])), example["log_powers"], float(example["blur"])
    talkers, stored, frames = log_powers.shape
    patches = rng.choice(_PATCHES) * (1.5 if blur < DRY else 1) * (talkers / 3) ** 0.5
    bins = min(PATCH * max(round(patches / talkers / frames), 4), stored)
    observation = Observation.of(example["spectrum"][:, :bins].copy(), stft)
    powers, voiced = (np.exp(logs[:, :bins].astype(np.float32)) for logs in (log_powers, example["log_voiced"]))
    direct = example["direct"][..., :bins]
    model = FullRank(observation, example["shapes"][..., :bins], powers, np.full_like(observation.power, NOISE))
    wanted = torch.from_numpy(example["images"][:, :, :bins]).unflatten(3, (-1, 2)).permute(2, 0, 1, 4, 3)
    wanted = wanted.flatten(2, 3).float()

    brightness = (1 + observation.frequencies / 2000).astype(np.float32)  # the ear minds high bins more than SDR does
    errors = example["errors"] * brightness
    elsewhere = torch.from_numpy(0.2 * errors[:, bins:].sum(axis=1) + 1e-4 * example["energies"])
    before = 10 * torch.log10(torch.from_numpy(errors[:, :bins].sum(axis=1)) + elsewhere).mean()
    loss = 0
    for index, (_, images) in enumerate(
        unrolled(parameters, model, Evidence(observation, direct, voiced, blur), direct)
    ):
        if index in _SCORED:
            error = torch.from_numpy(brightness[:bins]) @ (images() - wanted).square().sum((2, 3))
            after = 10 * torch.log10(error + elsewhere).mean()
            loss = loss + _SCORED[index] * after
    return loss, float(before - after.detach())


def save(parameters: dict, path: Path) -> None:
    arrays = {f"{index}.{name}": stack[index] for name, stack in parameters.items() for index in range(PASSES)}
    np.savez(path, **{name: array.detach().numpy().astype(np.float16) for name, array in arrays.items()})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--minutes", type=float, default=80)
    parser.add_argument("--output", type=Path, default=TARGET)
    parser.add_argument("--start", type=Path, help="parameters to go on from")
    options = parser.parse_args()
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    rng, parameters = np.random.default_rng(0), new_parameters()
    if options.start:
        for name, stack in parameters.items():
            stack.data[:] = torch.from_numpy(np.array([np.load(options.start)[f"{i}.{name}"] for i in range(PASSES)]))
    optimiser, gains, typical = Soap(parameters.values()), [], 10.0
    began = time.monotonic()
    while (done := (time.monotonic() - began) / (60 * options.minutes)) < 1:
        paths = sorted(options.folder.glob("*.npz"))
        for choice in rng.choice(len(paths), 20):
            loss, gain = loss_of(parameters, np.load(paths[choice]), rng)
            loss.backward()
            norm = float(torch.nn.utils.clip_grad_norm_(parameters.values(), typical))
            if not np.isfinite(norm):
                for stack in parameters.values():
                    stack.grad = None
                continue
            typical *= 1.02 if norm > typical else 0.98  # tracks the median
            gains.append(gain)
            optimiser.step(_RATE * min(len(gains) / 100, 1, 1.25 * (1 - done) + 0.005))
            if len(gains) % 200 == 0:
                print(f"{done:.0%}, step {len(gains)}: {np.mean(gains[-200:]):+.2f} dB, norm {typical:.1f}", flush=True)
                save(parameters, options.output)
    save(parameters, options.output)


if __name__ == "__main__":
    main()
