"""Train the network of the method `mono`: `python -m training.mono.network DATA/speech`. Needs PyTorch."""

import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from engine.mono.bands import BANDS
from engine.mono.features import FEATURES
from engine.mono.network import DILATIONS, PATCH, REGIONS
from training.mono.lessons import Lesson, Teacher
from training.soap import Soap
from training.speech_prior import RESOURCES, read_talkers

LESSONS, STEPS, BATCH = 4000, 10_000, 3
_RATE = 3e-3
# Errors count less below these. A low one rewards sure guesses, which between talkers are often wrong.
_NOISE_FLOOR, _TALKER_FLOOR = 0.01, 0.12
_CHANNELS, _UNITS = 32, 12
_PLACES = BANDS // PATCH
_SWAPPED = [0, 2, 1, 4, 3, 5, 6, 7, 8, 9, 11, 10, 12]  # the features as the other talker sees them

Weights = dict[str, torch.Tensor]  # the fields of `engine.mono.network.Network`


def first_weights() -> Weights:
    """Random weights under which the network leaves the dictionaries' masks as they are."""

    def random(*shape: int, gain: float = 1.0) -> torch.Tensor:
        return torch.randn(shape) * gain / shape[-2] ** 0.5

    depth, overviews = len(DILATIONS), len(DILATIONS) // 2
    return {
        "inlet": random(PATCH * FEATURES, _CHANNELS),
        "places": torch.zeros(_PLACES, _CHANNELS),
        "layers": random(depth, 3, 3 * _CHANNELS, _CHANNELS, gain=0.35),
        "biases": torch.zeros(depth, _CHANNELS),
        "gather": random(overviews, REGIONS * _CHANNELS, _UNITS),
        "scatter": torch.zeros(overviews, _UNITS, REGIONS * _CHANNELS),
        "outlet": torch.zeros(_CHANNELS, PATCH),
    }


def log_odds(weights: Weights, told: torch.Tensor) -> torch.Tensor:
    """The twin of `Network.log_odds`, for features (lessons, frames, bands, features) of any precision."""
    w = {name: values.to(told.dtype) for name, values in weights.items()}
    state = told.unflatten(2, (_PLACES, PATCH)).flatten(3) @ w["inlet"] + w["places"]
    for depth, step in enumerate(DILATIONS):
        if depth % 2:
            regions = state.unflatten(2, (REGIONS, -1))
            units = (regions.mean(3).flatten(2) @ w["gather"][depth // 2]).relu()
            state = (regions + (units @ w["scatter"][depth // 2]).unflatten(2, (REGIONS, 1, -1))).flatten(2, 3)
        taps = w["layers"][depth].unflatten(1, (3, _CHANNELS)).permute(3, 2, 0, 1)
        found = torch.conv2d(state.permute(0, 3, 1, 2), taps, w["biases"][depth], 1, (step, 1), (step, 1))
        state = state + found.relu_().permute(0, 2, 3, 1)
    return (state @ w["outlet"]).flatten(2).float() + 2 * (told[..., 1] - told[..., 2]).float()


def errors(weights: Weights, batch: Sequence[Lesson], rng: np.random.Generator) -> tuple[torch.Tensor, torch.Tensor]:
    """Each lesson's log of the error's energy, and that of a compressed error, which guards the quiet bands."""
    told = torch.empty(len(batch), *batch[0].features.shape, dtype=torch.bfloat16)
    power, target = (torch.tensor(np.array([getattr(one, name) for one in batch])) for name in ("power", "target"))
    for index, lesson in enumerate(batch):
        told[index] = torch.from_numpy(lesson.features)
        told[index, ..., 0] += rng.normal(0, 0.25) * (power[index] > 0)
        if not lesson.features[0, 0, -1]:
            told[index, ..., 3:5] += _miscolouring(rng) * (power[index, 0, :, None] > 0)
            if rng.random() < 0.5:
                told[index], target[index] = told[index][..., _SWAPPED], 1 - target[index]
    masks, compressed = log_odds(weights, told).sigmoid(), (power + 1e-20) ** 0.35
    loud = (power * (masks - target) ** 2).mean((1, 2)) + torch.tensor([one.remainder for one in batch])
    faint = (compressed * (masks - target.clamp(0, 1)) ** 2).mean((1, 2)) / compressed.mean((1, 2))
    floors = torch.where(told[:, 0, 0, -1] > 0, _NOISE_FLOOR, _TALKER_FLOOR)
    return (loud + floors).log(), (faint + 2 * floors).log()


def _miscolouring(rng: np.random.Generator) -> torch.Tensor:
    """Errors for both talkers' profiles, shape (bands, 2): real examples come from other days and other microphones."""
    curves = [np.interp(range(BANDS), [0, 6, 14, 30, 60, 120, 200, BANDS], rng.normal(0, 0.2, 8)) for _ in range(2)]
    return torch.tensor(np.transpose(curves), dtype=torch.bfloat16)


def train(lessons: Sequence[Lesson], steps: int, path: Path) -> Weights:
    """Train from random weights, and save them to `path` now and then."""
    torch.manual_seed(0)
    rng, recent = np.random.default_rng(0), []
    weights = {name: values.requires_grad_() for name, values in first_weights().items()}
    optimiser = Soap(weights.values(), decay=0.05)
    order = np.concatenate([rng.permutation(len(lessons)) for _ in range(steps * BATCH // len(lessons) + 1)])
    for step in range(1, steps + 1):
        loud, faint = errors(weights, [lessons[index] for index in order[(step - 1) * BATCH : step * BATCH]], rng)
        (loud + 0.3 * faint).mean().backward()
        torch.nn.utils.clip_grad_norm_(weights.values(), 1)
        optimiser.step(_RATE * min(step / 50, 1, 1.5 * (1.005 - step / steps)))
        recent.append(loud.mean().item())
        if step % 500 == 0 or step == steps:
            print(f"step {step}: error {10 / np.log(10) * np.mean(recent[-500:]):.2f} dB", flush=True)
            np.savez_compressed(path, **{name: values.detach().half().numpy() for name, values in weights.items()})
    return weights


def main(folder: Path) -> None:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    teacher = Teacher(read_talkers(folder), seed=1)
    lessons = [teacher.noise_lesson() if index % 2 else teacher.talker_lesson() for index in range(LESSONS)]
    train(lessons, STEPS, RESOURCES / "mono_network.npz")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
