"""The spectral model: each talker's log-variances under a log-spectral prior (eq. 7, 9, 16 and 17)."""

from collections.abc import Sequence

import numpy as np

from engine.arrays import Floats
from engine.compute.elementary import exp, f32, log
from engine.compute.jit import kernel
from engine.compute.threads import each
from engine.svf.observation import EMPTY, Observation
from engine.svf.prior import general_prior
from engine.voices.bandwidth import bandwidth_of, bins_below
from engine.voices.voice import Voice

_PEAKINESS = 4.0  # the power-weighted mean of speech's power per frame, over its plain mean
_NEWTON_STEPS = 3


class SpectralModel:
    """The talkers' log-variances rho. The first talkers have the voices' priors, and the others the general one."""

    def __init__(self, observation: Observation, masks: Floats, voices: Sequence[Voice]) -> None:
        bins, voices = observation.stft.bins, voices[: len(masks)]  # there may be fewer markers than voices
        kept = bins_below(min([bandwidth_of(observation.power), *(voice.bandwidth for voice in voices)]), bins)
        self._power = observation.power[:kept]
        priors = [voice.prior for voice in voices] + [general_prior()] * (len(masks) - len(voices))
        levels = [_level(mask * observation.power) for mask in masks]
        self.priors = [prior.on(bins, kept, level) for prior, level in zip(priors, levels, strict=True)]
        self.log_variances = np.log(masks[:, :kept] * self._power + np.float32(EMPTY))
        self._shares = [prior.posterior(own)[0] for prior, own in zip(self.priors, self.log_variances, strict=True)]

    def step(self, masks: Floats) -> tuple[Floats, float]:
        """Take the M-step. Returns the part of log p(X | m) that depends on m, and the cost of the rest."""
        evidence, kept = np.empty_like(masks), len(self._power)
        evidence[:, kept:] = 0

        def update(talker: int) -> float:
            prior, own = self.priors[talker], self.log_variances[talker]
            sums = prior.natural.T @ self._shares[talker]
            _solve(masks[talker, :kept], self._power, sums[:kept], sums[kept:], own, evidence[talker, :kept])
            self._shares[talker], likelihoods = prior.posterior(own)
            return float(own.sum(dtype=np.float64) - likelihoods.sum(dtype=np.float64))

        return evidence, sum(each(update, range(len(masks))))


def _level(power: Floats) -> float:
    """A talker's power while they speak, however long they pause."""
    frames = power.mean(axis=0, dtype=np.float64) + EMPTY
    return float(frames @ frames / frames.sum() / _PEAKINESS)


@kernel
def _solve(masks: Floats, power: Floats, pulls: Floats, precisions: Floats, rho: Floats, evidence: Floats) -> None:
    """Solve eq. 17, G |X|^2 / exp(rho) - precision rho + pull - 1 = 0, and fill `evidence` with -|X|^2 / exp(rho).

    With rho = root + d, where root is that of the linear part, it reads d exp(d) = c. Newton's method on its logarithm
    converges from log(1 + c) in three steps for any c.
    """
    for f in range(len(power)):
        for n in range(power.shape[1]):
            root = (pulls[f, n] - f32(1)) / precisions[f, n]
            log_c = max(log(masks[f, n] * power[f, n] / precisions[f, n]) - root, f32(-12))
            d = log(f32(1) + exp(log_c))
            for _ in range(_NEWTON_STEPS):
                d *= (f32(1) + log_c - log(d)) / (f32(1) + d)
            rho[f, n] = root + d
            evidence[f, n] = -power[f, n] * exp(-root - d)
