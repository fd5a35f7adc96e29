"""Fit a model to a power spectrogram, shape (bins, frames), whose mean is about one."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from engine.arrays import Floats
from engine.sourcefilter.descent import Descent, Fit
from engine.sourcefilter.em import em_steps
from engine.sourcefilter.fast import fast_steps
from engine.sourcefilter.model import SourceFilterModel
from engine.sourcefilter.prior import SparsityPrior
from engine.sourcefilter.settings import DecompositionSettings
from engine.sourcefilter.start import softened, start_model, with_even_gains
from engine.steps import Work, fitted

_MOST_ITERATIONS = {"fast": 1000, "em": 300}
_GAIN_ITERATIONS = {"fast": 25, "em": 100}
_MOMENTUM = 0.9
_LEAST_BETA = 1e-10  # at 0 the prior's cost has no lower bound

# A gain that the prior has put to rest never wakes. So for most of a `fast` fit, steps follow it only faintly.
_FAINT_SHARE = 0.7
_FAINT_PULL = 1e-4


def fit_steps(power: Floats, settings: DecompositionSettings) -> Iterator[Fit]:
    """Fit the dictionaries and the gains. The first snapshot is the start, and the last the result."""
    size = settings.excitations, settings.filters, settings.order
    if settings.method == "fast" and settings.criterion == "listening":
        model = softened(start_model(power, *size, settings.seed, emphasis=0.75), power, settings.seed)
    else:
        model = start_model(power, *size, settings.seed)
    yield from _snapshots(model, power, settings, dictionaries=True)


def gains_steps(model: SourceFilterModel, power: Floats, settings: DecompositionSettings) -> Work[SourceFilterModel]:
    """The model's dictionaries, with gains fitted to other frames."""
    settings = replace(settings, iterations=_GAIN_ITERATIONS[settings.method])
    fit = yield from fitted(_snapshots(with_even_gains(model, power), power, settings, dictionaries=False))
    return fit.model


def _snapshots(
    model: SourceFilterModel, power: Floats, settings: DecompositionSettings, dictionaries: bool
) -> Iterator[Fit]:
    prior = SparsityPrior(settings.alpha, max(settings.beta, _LEAST_BETA)) if settings.prior else None
    last = settings.iterations or _MOST_ITERATIONS[settings.method]
    fit = Fit(model)
    yield fit
    if settings.method == "em":
        yield from Descent(partial(em_steps, power=power, prior=prior, dictionaries=dictionaries), last).steps(fit)
        return
    iteration = partial(fast_steps, power=power, criterion=settings.criterion, dictionaries=dictionaries)
    if prior:
        faint = partial(iteration, prior=replace(prior, pull=_FAINT_PULL))
        phase = Descent(faint, int(last * _FAINT_SHARE), _FAINT_SHARE, _MOMENTUM, until_converged=True, tentative=True)
        fit = yield from phase.steps(fit)
    yield from Descent(partial(iteration, prior=prior), last, 1, _MOMENTUM, settings.iterations is None).steps(fit)
