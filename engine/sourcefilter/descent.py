"""Repeat an iteration, with momentum, until it has converged or been repeated often enough."""

import math
from collections.abc import Callable, Generator
from dataclasses import dataclass

from engine.sourcefilter.model import SourceFilterModel
from engine.sourcefilter.momentum import extrapolated
from engine.steps import Work, reported

# From a model to the next one, and to the given one's cost.
Iteration = Callable[[SourceFilterModel], Work[tuple[SourceFilterModel, float]]]

_RECENT = 10  # iterations
_LIFT_DECAY, _LIFT_CUT = 0.98, 0.7  # after a step that was kept, and after one that was not
_RAMP = 0.3


@dataclass(frozen=True, eq=False)
class Fit:
    """A snapshot of a fit."""

    model: SourceFilterModel
    objective: tuple[float, ...] = ()  # the cost per bin after each iteration so far; the last is this model's
    progress: float = 0.0


@dataclass(frozen=True)
class Descent:
    """One phase of a fit. A step with momentum that raises the cost is taken again without."""

    iteration: Iteration
    last: int  # the number of iterations, in all phases, at which it ends
    end: float = 1.0  # the fit's progress at that point
    tolerance: float = 0.0  # it has converged when the recent iterations lowered the cost by less than this share
    momentum: float = 0.0
    lift: float = 0.0  # at first: see `extrapolated`
    # A part of the objective that the iteration leaves out. Snapshots then hold the best model so far.
    surcharge: Callable[[SourceFilterModel], float] | None = None

    def steps(self, fit: Fit) -> Generator[Fit, None, Fit]:
        """Go on from `fit`. Within a long iteration, the latest snapshot is repeated."""

        def iterate(model: SourceFilterModel) -> Generator[Fit, None, tuple[SourceFilterModel, float]]:
            return reported(self.iteration(model), lambda _: fit)

        begin, count = fit.progress, self.last - len(fit.objective)
        before, momentum, lift = fit.model, 0.0, self.lift
        costs: list[float] = []
        after, cost = yield from iterate(before)
        while fit.progress < self.end and len(costs) < count:
            trial = extrapolated(before, after, momentum, lift) if momentum else after
            following, trial_cost = yield from iterate(trial)
            if trial_cost > cost and momentum:
                momentum, lift = 0, lift * _LIFT_CUT
            else:
                before, after, cost = after, following, trial_cost
                momentum = min(momentum + _RAMP * (1 - momentum), self.momentum)
                lift *= _LIFT_DECAY
                costs.append(cost)
                share = max(len(costs) / count, self._convergence(costs))
                fit = self._next(fit, trial, cost, self.end - (self.end - begin) * (1 - share))
            yield fit
        return fit

    def _next(self, fit: Fit, model: SourceFilterModel, cost: float, progress: float) -> Fit:
        if self.surcharge:
            cost += self.surcharge(model)
            if fit.objective and cost > fit.objective[-1]:
                model, cost = fit.model, fit.objective[-1]
        return Fit(model, (*fit.objective, cost), max(fit.progress, progress))

    def _convergence(self, costs: list[float]) -> float:
        """1 once converged. Before, about the share of the way there, since gains fall with the square of time."""
        if len(costs) <= _RECENT or not self.tolerance:
            return 0
        gain, enough = costs[-1 - _RECENT] - costs[-1], self.tolerance * abs(costs[-1]) + 1e-7
        return math.sqrt(enough / gain) if gain > enough else 1
