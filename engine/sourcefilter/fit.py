"""Fit a model to a power spectrogram, shape (bins, frames), whose mean is about one."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from engine.arrays import Floats
from engine.sourcefilter.descent import Descent, Fit
from engine.sourcefilter.em import em_steps
from engine.sourcefilter.fast import fast_steps, prior_cost, prior_weights
from engine.sourcefilter.model import SourceFilterModel
from engine.sourcefilter.prior import SparsityPrior
from engine.sourcefilter.settings import DecompositionSettings
from engine.sourcefilter.start import filterless_model, random_model, softened, start_model, with_even_gains
from engine.sourcefilter.tether import Tether
from engine.steps import Work, fitted

_MOST_ITERATIONS = {"fast": 1000, "em": 300}
_GAIN_ITERATIONS = {"fast": 25, "em": 100}
_EM_START_ITERATIONS = 40
_TOLERANCE = 2e-3
_MOMENTUM = 0.97
_LIFT = 1e-3
_LEAST_BETA = 1e-10  # at 0 the prior's cost has no lower bound

# A gain that the prior has put to rest never wakes. So most of a `fast` fit goes its way without it.
_FREE_SHARE = 0.8
_FREE_ITERATIONS = 8


def fit_steps(power: Floats, settings: DecompositionSettings) -> Iterator[Fit]:
    """Fit the dictionaries and the gains. Snapshots of the start have no objective, and the last is the result."""
    size = settings.excitations, settings.filters, settings.order
    tether = None
    if settings.start == "random":
        model = random_model(power, *size, settings.seed)
    elif settings.method == "em":
        rough = replace(settings, method="fast", criterion="listening", prior=False, iterations=_EM_START_ITERATIONS)
        for fit in fit_steps(power, rough):
            yield Fit(fit.model)
        model = fit.model
    elif settings.criterion == "listening":
        start = start_model(power, *size, settings.seed, emphasis=0.75)
        model, tether = softened(start, power, settings.seed), Tether(start.envelopes())
    elif settings.order:
        model = start_model(power, *size, settings.seed)
    else:
        model = filterless_model(power, settings.excitations, settings.filters, settings.seed)
    yield from _snapshots(model, power, settings, True, tether)


def gains_steps(model: SourceFilterModel, power: Floats, settings: DecompositionSettings) -> Work[SourceFilterModel]:
    """The model's dictionaries, with gains fitted to other frames."""
    settings = replace(settings, iterations=_GAIN_ITERATIONS[settings.method])
    fit = yield from fitted(_snapshots(with_even_gains(model, power), power, settings, dictionaries=False))
    return fit.model


def _snapshots(
    model: SourceFilterModel,
    power: Floats,
    settings: DecompositionSettings,
    dictionaries: bool,
    tether: Tether | None = None,
) -> Iterator[Fit]:
    prior = SparsityPrior(settings.alpha, max(settings.beta, _LEAST_BETA)) if settings.prior else None
    last = settings.iterations or _MOST_ITERATIONS[settings.method]
    fit = Fit(model)
    yield fit
    if settings.method == "em":
        yield from Descent(partial(em_steps, power=power, prior=prior, dictionaries=dictionaries), last).steps(fit)
        return
    iteration = partial(fast_steps, power=power, criterion=settings.criterion, dictionaries=dictionaries, tether=tether)
    tolerance = 0 if settings.iterations else _TOLERANCE
    listening = settings.criterion == "listening"
    free = Descent(
        partial(iteration, prior=None, least_power=_LEAST_BETA), last, 1, tolerance, _MOMENTUM, _LIFT * listening
    )
    if prior is None:
        yield from free.steps(fit)
        return
    fit = yield from replace(
        free,
        iteration=partial(iteration, prior=None, least_power=prior.beta / max(prior.alpha + 1, 1)),
        last=int(last * _FREE_SHARE) if listening else min(_FREE_ITERATIONS, last - 1),
        end=_FREE_SHARE if listening else 0.05,
        surcharge=partial(prior_cost, prior=prior, weights=prior_weights(power, settings.criterion)),
    ).steps(fit)
    yield from replace(free, iteration=partial(iteration, prior=prior), lift=0).steps(fit)
