"""A talker's power: what the microphones say of it, blended with the first paper's source-filter model of that."""

import numpy as np

from engine.arrays import Floats
from engine.compute.elementary import exp, f32, log
from engine.compute.jit import kernel
from engine.compute.threads import each
from engine.separation.settings import SeparationSettings
from engine.sourcefilter.fast import iterate
from engine.sourcefilter.model import SourceFilterModel
from engine.sourcefilter.start import start_model

MODEL_WEIGHT = 0.3
_NEIGHBOUR = 0.25
_CRITERION = "listening"


def start_models(heard: Floats, settings: SeparationSettings) -> tuple[SourceFilterModel, ...]:
    """One model for each talker's power, shape (talkers, bins, frames)."""
    size = (settings.excitations, settings.filters, settings.order)
    return tuple(each(lambda power: start_model(power, *size, settings.seed), heard))


def refit(models: tuple[SourceFilterModel, ...], heard: Floats) -> tuple[tuple[SourceFilterModel, ...], Floats]:
    """Each model one iteration closer to its talker's power, and the models' powers."""
    modelled = np.empty_like(heard)

    def step(talker: int) -> SourceFilterModel:
        model, _ = iterate(models[talker], heard[talker], _CRITERION)
        modelled[talker] = model.power()
        return model

    return tuple(each(step, range(len(models)))), modelled


def blended(heard: Floats, modelled: Floats) -> Floats:
    """The geometric blend of `heard`, smoothed over 3 x 3 bins, and `modelled`."""
    powers = np.empty_like(heard)
    each(lambda k: _blend(heard[k], modelled[k], f32(_NEIGHBOUR), f32(MODEL_WEIGHT), powers[k]), range(len(heard)))
    return powers


@kernel
def _blend(heard: Floats, modelled: Floats, side: np.float32, weight: np.float32, powers: Floats) -> None:
    bins, frames = heard.shape
    row = np.empty(frames + 2, np.float32)
    scale = f32(1) / ((f32(1) + side + side) * (f32(1) + side + side))
    for f in range(bins):
        below, above = heard[max(f - 1, 0)], heard[min(f + 1, bins - 1)]
        for t in range(frames):
            row[t + 1] = scale * (heard[f, t] + side * (below[t] + above[t]))
        row[0], row[frames + 1] = row[1], row[frames]
        for t in range(frames):
            smooth = row[t + 1] + side * (row[t] + row[t + 2])
            powers[f, t] = smooth * exp(weight * log(modelled[f, t] / smooth))
