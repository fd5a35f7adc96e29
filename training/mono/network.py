"""Train a refining network: `python -m training.mono.network DATA/speech talkers|noise`. Needs PyTorch."""

import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import nn

from engine.mono.bands import BANDS
from engine.mono.features import FEATURES
from engine.mono.network import DILATIONS, PATCH
from training.mono.lessons import Lesson, Teacher
from training.speech_prior import RESOURCES, read_talkers

LESSONS, STEPS, BATCH = 2000, 3000, 4
_CHANNELS = 24
_PLACES = BANDS // PATCH
_SWAPPED = [0, 2, 1, 4, 3, 6, 5]  # the features as the other side sees them


class Network(nn.Module):
    """The twin of `engine.mono.network.Network`, which says what the parts are for."""

    def __init__(self) -> None:
        super().__init__()
        self.inlet = nn.Linear(PATCH * FEATURES, _CHANNELS)
        self.places = nn.Parameter(torch.zeros(_PLACES, _CHANNELS))
        self.layers = nn.ModuleList(
            nn.Conv2d(_CHANNELS, _CHANNELS, 3, padding=(step, 1), dilation=(step, 1)) for step in DILATIONS
        )
        self.mixers = nn.Parameter(0.02 * torch.randn(len(DILATIONS), _PLACES, _PLACES))
        self.outlet = nn.Linear(_CHANNELS, PATCH)
        nn.init.zeros_(self.outlet.weight)

    def forward(self, told: torch.Tensor) -> torch.Tensor:
        """Features (lessons, frames, bands, features) give the first side's log-odds (lessons, frames, bands)."""
        state = self.inlet(told.reshape(*told.shape[:2], _PLACES, -1)) + self.places
        for layer, mixer in zip(self.layers, self.mixers, strict=True):
            found = layer(state.permute(0, 3, 1, 2)).permute(0, 2, 3, 1).relu()
            state = state + found + mixer @ found
        return self.outlet(state).flatten(2) + 2 * (told[..., 1] - told[..., 2])

    def save(self, path: Path) -> None:
        np.savez_compressed(
            path,
            inlet=self.inlet.weight.detach().numpy().T,
            places=(self.places + self.inlet.bias).detach().numpy(),
            layers=np.array([layer.weight.detach().permute(2, 3, 1, 0).numpy() for layer in self.layers]),
            biases=np.array([layer.bias.detach().numpy() for layer in self.layers]),
            mixers=self.mixers.detach().numpy(),
            outlet=self.outlet.weight.detach().numpy().T,
            offsets=self.outlet.bias.detach().numpy(),
        )


def train(lessons: Sequence[Lesson], steps: int, either_side: bool) -> Network:
    """Minimise the log of the error's energy, and a little that of a compressed error, which guards the quiet bands."""
    torch.manual_seed(0)
    rng, network, recent = np.random.default_rng(0), Network(), []
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05, betas=(0.9, 0.98))
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, steps, pct_start=0.05, cycle_momentum=False)
    for step in range(1, steps + 1):
        batch = [vars(lessons[index]).values() for index in rng.choice(len(lessons), BATCH)]
        told, power, target, remainder = (torch.tensor(np.array(part, np.float32)) for part in zip(*batch, strict=True))
        if either_side:
            told[::2], target[::2] = told[::2][..., _SWAPPED], 1 - target[::2]
        told[..., 0] += 0.25 * torch.randn(BATCH, 1, 1) * (power > 0)
        masks, compressed = network(told).sigmoid(), power**0.35
        error = ((power * (masks - target) ** 2).mean((1, 2)) + remainder + 0.01).log().mean()
        faint = (compressed * (masks - target.clamp(0, 1)) ** 2).mean((1, 2)) / (compressed.mean((1, 2)) + 1e-6)
        optimiser.zero_grad()
        (error + 0.3 * (faint + 0.02).log().mean()).backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1)
        optimiser.step()
        schedule.step()
        recent.append(error.item())
        if step % 500 == 0:
            print(f"step {step}: error {10 / np.log(10) * np.mean(recent[-500:]):.2f} dB", flush=True)
    return network


def main(folder: Path, task: str) -> None:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    teacher = Teacher(read_talkers(folder), seed=1)
    make = {"talkers": teacher.talker_lesson, "noise": teacher.noise_lesson}[task]
    train([make() for _ in range(LESSONS)], STEPS, task == "talkers").save(RESOURCES / f"mono_{task}.npz")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
