"""The log-spectral prior of eq. 10: a mixture of Gaussians over one frame's log-variances."""

import functools
import importlib.resources
from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats
from engine.audio.stft import Stft
from engine.separation.method import RATE
from engine.steps import Work
from engine.svf.observation import EMPTY, WINDOW_MS, power_density

STFT = Stft.lasting(WINDOW_MS, RATE, overlap=2)
_ITERATIONS = 20
_FRAMES_PER_COMPONENT = 12
_PSEUDO_FRAMES = 4  # each variance is drawn towards that of a Gaussian's log-power, as if by so many frames
_LOG_POWER_VARIANCE = np.pi**2 / 6


@dataclass(frozen=True)
class SpectralPrior:
    """For sound of mean power one. Its bins run evenly from 0 Hz to 8 kHz, so it serves any window."""

    weights: Floats  # p(i), shape (components,)
    means: Floats  # nu, shape (components, bins)
    variances: Floats  # v, shape (components, bins)

    def on(self, bins: int, kept: int, level: float = 1.0) -> "SpectralPrior":
        """The same prior over the lowest `kept` of another number of bins, for sound of mean power `level`."""
        places = np.linspace(0, self.means.shape[1] - 1, bins)[:kept]
        below = np.minimum(places.astype(int), self.means.shape[1] - 2)
        share = (places - below).astype(np.float32)
        means, variances = (
            table[:, below] * (1 - share) + table[:, below + 1] * share for table in (self.means, self.variances)
        )
        return SpectralPrior(self.weights, means + np.float32(np.log(level)), variances)

    @functools.cached_property
    def natural(self) -> Floats:
        """nu / v beside 1 / v, shape (components, 2 * bins): all that the Gaussians' sums and likelihoods need."""
        return np.hstack([self.means / self.variances, 1 / self.variances])

    @functools.cached_property
    def _constants(self) -> Floats:
        normalisers = (np.square(self.means) / self.variances + np.log(2 * np.pi * self.variances)).sum(axis=1)
        return (np.log(self.weights) - normalisers / 2)[:, None]

    def posterior(self, log_spectra: Floats) -> tuple[Floats, Floats]:
        """Eq. 16 for (bins, frames): z, shape (components, frames), and each frame's log-likelihood."""
        linear, precisions = np.hsplit(self.natural, 2)
        scores = linear @ log_spectra - precisions @ np.square(log_spectra) / 2 + self._constants
        best = scores.max(axis=0)
        shares = np.exp(np.maximum(scores - best, -30))
        total = shares.sum(axis=0)
        return shares / total, best + np.log(total)


def log_spectra_of(samples: Floats) -> Floats:
    """What a prior describes, shape (bins, frames), for one channel at `RATE` and a mean power of one."""
    return np.log(power_density(STFT.forward(samples), STFT) + np.float32(EMPTY))


def prior_steps(log_spectra: Floats, components: int, seed: int) -> Work[SpectralPrior]:
    """Fit a prior to (bins, frames) by EM from randomly chosen frames. Few frames get fewer components."""
    frames, squares = log_spectra.shape[1], np.square(log_spectra)
    components = min(components, max(frames // _FRAMES_PER_COMPONENT, 1))
    means = log_spectra.T[np.random.default_rng(seed).choice(frames, components, replace=False)]
    prior = SpectralPrior(np.full(components, 1 / components, np.float32), means, np.ones_like(means))
    for iteration in range(_ITERATIONS):
        yield iteration / _ITERATIONS
        shares, _ = prior.posterior(log_spectra)
        mass = shares.sum(axis=1, keepdims=True)
        means = shares @ log_spectra.T / mass
        scatter = np.maximum(shares @ squares.T - mass * np.square(means), 0)
        variances = (scatter + _PSEUDO_FRAMES * _LOG_POWER_VARIANCE) / (mass + _PSEUDO_FRAMES)
        prior = SpectralPrior(mass[:, 0] / mass.sum(), means, variances)
    return prior


@functools.cache
def general_prior() -> SpectralPrior:
    """The prior for anybody's speech, which `training/speech_prior.py` makes."""
    with (importlib.resources.files("resources") / "speech_prior.npz").open("rb") as file, np.load(file) as arrays:
        return SpectralPrior(*(arrays[name].astype(np.float32) for name in ("weights", "means", "variances")))
