"""The last stage: a trained network corrects the powers and the noise, and the shapes follow, a few times in turn."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from engine.arrays import Doubles, Floats
from engine.compute.threads import each
from engine.room import hermitian
from engine.room.constraints import Constraints
from engine.room.evidence import Evidence, as_bins
from engine.room.fullrank import FullRank, normalised
from engine.room.network import PATCH, WIDTH, run_pass
from engine.room.stages import NOISE, Modelled

ROUND = 2  # passes: only the last of them is trained to give a result
SHAPE_STEPS = 2
LIMIT = 8.0  # of an output, which is a natural logarithm


def refine(
    start: Modelled, direct: Doubles, blur: float, constraints: Constraints, reaches: Sequence[float]
) -> Iterator[FullRank]:
    """The model after each round of passes. A round works up to its reach in hertz, which never grows."""
    whole = model = start.model
    observation = whole.observation
    widths = (np.maximum(np.searchsorted(observation.frequencies, reaches) // PATCH, 1) * PATCH).tolist()
    evidence = Evidence(observation, direct[..., : widths[0]], start.voiced[:, : widths[0]], blur)
    state = np.zeros((WIDTH, *evidence.features.shape[1:]), np.float32)
    for index, bins in enumerate(np.repeat(widths, ROUND).tolist()):
        model, state = model.lowest(bins), state[:, :, : bins // PATCH]
        heard = model.sweep()[1]
        outputs = run_pass(index, state, *evidence.shown(model, heard))
        gain, emphasis, noise, plainness = each(_unpatched, np.split(outputs, 4))
        powers = constraints.on_powers(np.sqrt(heard * model.powers) * np.exp(gain))
        model = replace(model, powers=powers, noise=NOISE * np.exp(noise.mean(axis=0)))
        emphasis = powers * np.exp(emphasis)
        for _ in range(SHAPE_STEPS):
            model = replace(model, shapes=model.sweep(emphasis)[0])
        plain = 1 / (1 + np.exp(5 - 4 * plainness.mean(axis=-1).astype(np.float64)))
        shapes = (1 - plain) * hermitian.loaded(model.shapes, 0) + plain * direct[..., :bins]
        model = replace(model, shapes=normalised(constraints.on_shapes(shapes), observation))
        if (index + 1) % ROUND == 0:
            yield (whole := whole.with_lowest(model))


def denoised(model: FullRank, reach: float) -> FullRank:
    """Above `reach` hertz, give the noise the factor that the network found just below, at the talkers' cost."""
    observation = model.observation
    bins = int(np.searchsorted(observation.frequencies, reach))
    noise, powers = model.noise.copy(), model.powers.copy()
    noise[bins:] = np.exp(np.log(noise[3 * bins // 4 : bins]).mean(axis=0))
    level = noise[bins:] * observation.quiet_power[bins:, None]
    powers[:, bins:] *= np.maximum(1 - level / powers[:, bins:].sum(axis=0), 0.1)
    return replace(model, powers=powers, noise=noise)


def _unpatched(patched: Floats) -> Floats:
    return np.clip(as_bins(patched), -LIMIT, LIMIT, order="C").reshape(patched.shape[1], -1, patched.shape[3])
