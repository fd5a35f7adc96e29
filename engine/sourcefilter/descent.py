"""Repeat an iteration, with momentum, until it has converged or been repeated often enough."""

import math
from collections.abc import Callable, Generator
from dataclasses import dataclass

from engine.sourcefilter.model import SourceFilterModel
from engine.sourcefilter.momentum import extrapolated
from engine.steps import Work, reported

# From a model to the next one, and to the given one's cost.
Iteration = Callable[[SourceFilterModel], Work[tuple[SourceFilterModel, float]]]

# A fit has converged when its last _RECENT iterations lowered the cost by less than the share _TOLERANCE.
_RECENT = 10
_TOLERANCE = 2e-3


@dataclass(frozen=True, eq=False)
class Fit:
    """A snapshot of a fit."""

    model: SourceFilterModel
    objective: tuple[float, ...] = ()  # the cost per bin after each iteration so far; the last is this model's
    progress: float = 0.0


@dataclass(frozen=True)
class Descent:
    """One phase of a fit."""

    iteration: Iteration
    last: int  # the number of iterations, in all phases, at which it ends
    end: float = 1.0  # the fit's progress at that point
    momentum: float = 0.0
    until_converged: bool = False
    tentative: bool = False  # the iteration may raise the cost, which ends the phase

    def steps(self, fit: Fit) -> Generator[Fit, None, Fit]:
        """Go on from `fit`. Within a long iteration, the latest snapshot is repeated."""

        def iterate(model: SourceFilterModel) -> Generator[Fit, None, tuple[SourceFilterModel, float]]:
            return reported(self.iteration(model), lambda _: fit)

        begin, first = fit.progress, len(fit.objective)
        before, momentum = fit.model, 0.0
        after, cost = yield from iterate(before)
        while fit.progress < self.end and len(fit.objective) < self.last:
            trial = extrapolated(before, after, momentum) if momentum else after
            following, trial_cost = yield from iterate(trial)
            if trial_cost > cost and momentum:  # it went too far
                momentum = 0
            elif trial_cost > cost and self.tentative:
                break
            else:
                before, after, cost = after, following, trial_cost
                momentum = min(momentum + 0.3 * (1 - momentum), self.momentum)
                objective = (*fit.objective, cost)
                share = (len(objective) - first) / (self.last - first)
                if self.until_converged:
                    share = max(share, _convergence(objective[first:]))
                fit = Fit(trial, objective, max(fit.progress, self.end - (self.end - begin) * (1 - share)))
            yield fit
        return fit


def _convergence(objective: tuple[float, ...]) -> float:
    """1 once converged. Before, about the share of the way there, since gains fall with the square of time."""
    if len(objective) <= _RECENT:
        return 0
    gain, enough = objective[-1 - _RECENT] - objective[-1], _TOLERANCE * abs(objective[-1]) + 1e-7
    return math.sqrt(enough / gain) if gain > enough else 1
