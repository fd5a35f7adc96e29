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
from engine.sourcefilter.start import filterless_model, listening_start, random_model, start_model, with_even_gains
from engine.sourcefilter.tether import Tether
from engine.steps import Work, fitted

_MOST_ITERATIONS = {"fast": 1000, "em": 300}
_GAIN_ITERATIONS = {"fast": 25, "em": 100}
_EM_START_ITERATIONS = 40
_TOLERANCE = 2e-3
_MOMENTUM = 0.97
_LIFT = 1e-3
_LEAST_BETA = 1e-10  # at 0 the prior's cost has no lower bound

# A gain that the prior has put to rest never wakes. So a `fast` fit first goes its way without it: for most of
# its length when listening, and else for a few iterations, as the prior is then a large part of the cost.
_FREE_SHARE = 0.8
_FREE_ITERATIONS = 8
_LEAST_FREE_POWER = 1e-7  # of a pair until then, with or without a prior, so that the two fits differ by it alone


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
        model, tether = listening_start(power, *size, settings.seed)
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
    fit = Fit(model)
    yield fit
    for phase in _phases(power, settings, dictionaries, tether):
        fit = yield from phase.steps(fit)


def _phases(power: Floats, settings: DecompositionSettings, dictionaries: bool, tether: Tether | None) -> list[Descent]:
    prior = SparsityPrior(settings.alpha, max(settings.beta, _LEAST_BETA)) if settings.prior else None
    last = settings.iterations or _MOST_ITERATIONS[settings.method]
    if settings.method == "em":
        return [Descent(partial(em_steps, power=power, prior=prior, dictionaries=dictionaries), last)]

    def phase(followed: SparsityPrior | None, least_power: float, lifted: bool) -> Descent:
        iteration = partial(
            fast_steps,
            power=power,
            criterion=settings.criterion,
            prior=followed,
            dictionaries=dictionaries,
            tether=tether,
            least_power=least_power,
        )
        tolerance = 0 if settings.iterations else _TOLERANCE
        return Descent(iteration, last, 1, tolerance, _MOMENTUM, _LIFT if lifted and dictionaries else 0)

    listening = settings.criterion == "listening"
    if not (listening or prior):
        return [phase(None, 0, lifted=False)]
    resting = prior.beta / max(prior.alpha + 1, 1) if prior else 0
    free = replace(
        phase(None, max(resting, _LEAST_FREE_POWER), listening),
        last=int(last * _FREE_SHARE) if listening else min(_FREE_ITERATIONS, last - 1),
        end=_FREE_SHARE if listening else _FREE_ITERATIONS / 100,
    )
    if prior:
        weights = prior_weights(power, settings.criterion)
        free = replace(free, surcharge=partial(prior_cost, prior=prior, weights=weights))
    return [free, phase(prior, 0, lifted=False)]
