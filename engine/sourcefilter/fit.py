"""Fit a model to a power spectrogram by either method."""

from collections.abc import Iterator
from dataclasses import dataclass

from engine.arrays import Floats
from engine.sourcefilter.em import em_steps
from engine.sourcefilter.fast import fast_steps
from engine.sourcefilter.model import SourceFilterModel
from engine.sourcefilter.prior import SparsityPrior
from engine.sourcefilter.settings import DecompositionSettings
from engine.sourcefilter.start import start_model, with_even_gains
from engine.steps import Work, part, reported

_ITERATIONS = {"fast": 300, "em": 300}
_GAIN_ITERATIONS = {"fast": 40, "em": 100}


@dataclass(frozen=True, eq=False)
class Fit:
    """A snapshot of a fit."""

    model: SourceFilterModel
    objective: tuple[float, ...]  # the cost per bin after each iteration so far
    progress: float


def fit_steps(power: Floats, settings: DecompositionSettings) -> Iterator[Fit]:
    model = start_model(power, settings.excitations, settings.filters, settings.order, settings.seed)
    most = settings.iterations or _ITERATIONS[settings.method]
    fit = Fit(model, (), 0)
    yield fit
    for index in range(most):
        model, cost = yield from reported(_iteration(model, power, settings, True), lambda _, fit=fit: fit)
        fit = Fit(model, (*fit.objective, cost), (index + 1) / most)
        yield fit


def gains_steps(model: SourceFilterModel, power: Floats, settings: DecompositionSettings) -> Work[SourceFilterModel]:
    """The model's dictionaries, with gains fitted to other frames."""
    model, count = with_even_gains(model, power), _GAIN_ITERATIONS[settings.method]
    for index in range(count):
        model, _ = yield from part(_iteration(model, power, settings, False), index / count, (index + 1) / count)
        yield (index + 1) / count
    return model


def _iteration(
    model: SourceFilterModel, power: Floats, settings: DecompositionSettings, dictionaries: bool
) -> Work[tuple[SourceFilterModel, float]]:
    prior = SparsityPrior(settings.alpha, settings.beta) if settings.prior else None
    if settings.method == "em":
        return em_steps(model, power, prior, dictionaries)
    return fast_steps(model, power, settings.criterion, prior, "all" if dictionaries else "gains")
