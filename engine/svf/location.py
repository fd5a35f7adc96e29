"""The locational model: one wrapped Gaussian per talker over the phase differences (eq. 11, 15 and 18)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.arrays import Doubles, Floats
from engine.compute.elementary import exp, f32, log
from engine.compute.jit import kernel
from engine.compute.threads import spread
from engine.svf.observation import Observation

_VARIANCES = (1e-4, 3.0)  # up to here, the two nearest wraps hold all but a thousandth of a Gaussian
_TURN = f32(2 * np.pi)


@dataclass(frozen=True)
class Location:
    """Each array has one entry per talker."""

    delays: Doubles  # mu, in samples
    variances: Doubles  # sigma^2
    weights: Doubles  # p(m)

    def ordered(self, order: Sequence[int]) -> "Location":
        """The same talkers in another order."""
        return Location(*(values[list(order)] for values in (self.delays, self.variances, self.weights)))


@dataclass(frozen=True)
class Expectation:
    """What an E-step finds."""

    masks: Floats  # G, shape (talkers, bins, frames)
    moments: Doubles  # per talker, the sums of g, g w^2, g w u and g u^2, for frequency w and unwrapped phase u
    cost: float  # the negative log-likelihood


def expect(observation: Observation, location: Location, evidence: Floats) -> Expectation:
    """Eq. 14 and 15. `evidence` is log p(X | m) up to a constant, shape (talkers, bins, frames)."""
    masks = np.empty_like(evidence)
    talkers, bins, _ = masks.shape
    sums, likelihood = np.empty((bins, talkers, 3)), np.empty(bins)
    frequencies = observation.frequencies.astype(np.float64)
    centres = np.outer(frequencies, location.delays)
    heights = np.log(location.weights) - np.log(2 * np.pi * location.variances) / 2
    gaussians = (centres % (2 * np.pi), -0.5 / location.variances, heights)
    arrays = (observation.phases, observation.heard, evidence, *(part.astype(np.float32) for part in gaussians))
    spread(_expect, bins, *arrays, masks, sums, likelihood)
    mass, first, second = sums.transpose(2, 0, 1)
    moments = [
        mass.sum(axis=0),
        frequencies**2 @ mass,
        frequencies @ (first + centres * mass),
        (second + centres * (2 * first + centres * mass)).sum(axis=0),
    ]
    return Expectation(masks, np.array(moments), float(-likelihood.sum()))


def maximise(moments: Doubles, previous: Location) -> Location:
    """The locational M-step and eq. 18. A talker who was given no bins stays in place."""
    mass, squares, products, energies = moments
    present = mass > 1
    delays = np.where(present, products / np.maximum(squares, 1e-12), previous.delays)
    variances = np.where(present, (energies - delays * products) / np.maximum(mass, 1), previous.variances)
    return Location(delays, variances.clip(*_VARIANCES), np.maximum(mass, 1) / np.maximum(mass, 1).sum())


@kernel
def _expect(
    start: int,
    stop: int,
    phases: Floats,
    heard: Floats,
    evidence: Floats,
    centres: Floats,
    slopes: Floats,
    heights: Floats,
    masks: Floats,
    sums: Doubles,
    likelihood: Doubles,
) -> None:
    """Fill `masks`, and per bin and talker the sums of g, g r and g r^2 over the two nearest wraps' residuals r."""
    talkers, _, frames = masks.shape
    nearest = np.empty((talkers, frames), np.float32)
    beyond = np.empty((talkers, frames), np.float32)  # the second wrap's likelihood over the first's
    top = np.empty(frames, np.float32)
    total = np.empty(frames, np.float32)
    for f in range(start, stop):
        phase, counts = phases[f], heard[f]
        for n in range(frames):
            top[n], total[n] = f32(-1e30), f32(0)
        for m in range(talkers):
            mask, given, residual, ratio = masks[m, f], evidence[m, f], nearest[m], beyond[m]
            centre, slope, height = centres[f, m], slopes[m], heights[m]
            for n in range(frames):
                r = phase[n] - centre
                r -= _TURN * np.floor(r / _TURN + f32(0.5))
                residual[n] = r
                ratio[n] = counts[n] * exp(max(slope * _TURN * (_TURN - f32(2) * abs(r)), f32(-30)))
                mask[n] = given[n] + (height + slope * r * r) * counts[n]
            for n in range(frames):
                top[n] = max(top[n], mask[n])
        for m in range(talkers):
            mask, ratio = masks[m, f], beyond[m]
            for n in range(frames):
                mask[n] = exp(max(mask[n] - top[n], f32(-30))) * (f32(1) + ratio[n])
                total[n] += mask[n]
        gained = f32(0)
        for n in range(frames):
            gained += top[n] + log(total[n])
        likelihood[f] = gained
        for m in range(talkers):
            mask, residual, ratio = masks[m, f], nearest[m], beyond[m]
            mass, first, second = f32(0), f32(0), f32(0)
            for n in range(frames):
                mask[n] /= total[n]
                r = residual[n]
                other = r - _TURN if r > 0 else r + _TURN
                share = counts[n] * mask[n] / (f32(1) + ratio[n])
                mass += counts[n] * mask[n]
                first += share * (r + ratio[n] * other)
                second += share * (r * r + ratio[n] * other * other)
            sums[f, m, 0], sums[f, m, 1], sums[f, m, 2] = mass, first, second
