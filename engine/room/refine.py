"""The last stage: a trained network corrects the powers and the noise, and the shapes follow, a few times in turn."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from engine.arrays import Floats
from engine.room import hermitian
from engine.room.evidence import Evidence, as_bins
from engine.room.fullrank import FullRank, normalised
from engine.room.network import PASSES, PATCH, WIDTH, run_pass
from engine.room.places import Places
from engine.room.stages import NOISE, Constraints, Modelled

HIGHEST = 4000  # hertz; above it there is too little speech to repay the time
SHAPE_STEPS = 2
LIMIT = 8.0  # of an output, which is a natural logarithm


def refine(start: Modelled, places: Places, blur: float, constraints: Constraints) -> Iterator[tuple[FullRank, float]]:
    """The model after each pass, and its cost."""
    whole = start.model
    observation = whole.observation
    bins = max(int(np.searchsorted(observation.frequencies, HIGHEST)) // PATCH, 1) * PATCH
    direct = direct_shapes(whole, places)[..., :bins]
    evidence = Evidence(observation, direct, start.voiced[:, :bins], blur)
    model = FullRank(observation, whole.shapes[..., :bins], whole.powers[:, :bins].copy(), whole.noise[:bins])
    state = np.zeros((WIDTH, *evidence.features.shape[1:]), np.float32)
    _, heard, _ = model.sweep()
    for index in range(PASSES):
        outputs = run_pass(index, state, evidence.features, evidence.update(model, heard), evidence.importance)
        gain, emphasis, noise, plainness = np.clip(outputs, -LIMIT, LIMIT, out=outputs).reshape(
            4, PATCH, *state.shape[1:]
        )
        powers = constraints.on_powers(np.sqrt(heard * model.powers) * np.exp(_unpatched(gain)))
        model = replace(model, powers=powers, noise=NOISE * np.exp(_unpatched(noise).mean(axis=0)))
        emphasis = powers * np.exp(_unpatched(emphasis))
        for _ in range(SHAPE_STEPS):
            model = replace(model, shapes=model.sweep(emphasis)[0])
        plain = 1 / (1 + np.exp(5 - 4 * _unpatched(plainness.mean(axis=-1, keepdims=True))[..., 0].astype(np.float64)))
        shapes = (1 - plain) * hermitian.loaded(model.shapes, 0) + plain * direct
        model = replace(model, shapes=normalised(constraints.on_shapes(shapes), observation))
        _, heard, cost = model.sweep()
        yield _joined(model, whole), cost


def direct_shapes(model: FullRank, places: Places) -> np.ndarray:
    """The whitened shapes, of mean power one, that the talkers would have without any echo."""
    observation = model.observation
    direct = places.sharpened(observation.coloured(model.shapes)).direct(len(observation.power))
    return hermitian.loaded(observation.whitened(direct), 0)


def _unpatched(patched: Floats) -> Floats:
    return as_bins(patched).reshape(patched.shape[1], -1, patched.shape[3])


def _joined(low: FullRank, whole: FullRank) -> FullRank:
    """`whole` with its lowest bins replaced. The others take the noise factor of the highest of these."""
    bins = len(low.noise)
    noise = np.empty_like(whole.noise)
    noise[:bins], noise[bins:] = low.noise, np.exp(np.log(low.noise[-bins // 4 :]).mean(axis=0))
    shapes = np.concatenate([low.shapes, whole.shapes[..., bins:]], axis=2)
    return FullRank(whole.observation, shapes, np.concatenate([low.powers, whole.powers[:, bins:]], axis=1), noise)
