"""The parameters of the composite autoregressive system, as a value."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Doubles, Floats
from engine.sourcefilter.allpole import power_responses

# Floors that keep every product clear of zero and of the slow denormal numbers.
LEAST_GAIN = 1e-14
LEAST_EXCITATION = 1e-10


@dataclass(frozen=True, eq=False)
class SourceFilterModel:
    """Every pair of an excitation and an all-pole filter, each with its own gain over time."""

    excitations: Floats  # F, shape (excitations, bins)
    ar_coefficients: Doubles  # a of eq. 6, shape (filters, order)
    gains: Floats  # U, shape (excitations, filters, frames)

    @property
    def bins(self) -> int:
        return self.excitations.shape[1]

    @property
    def frames(self) -> int:
        return self.gains.shape[2]

    @property
    def pairs(self) -> int:
        return len(self.excitations) * len(self.ar_coefficients)

    @property
    def order(self) -> int:
        return self.ar_coefficients.shape[1]

    def envelopes(self) -> Floats:
        """The filters' power responses 1 / |A|^2, shape (filters, bins)."""
        return power_responses(self.ar_coefficients, self.bins).astype(np.float32)

    def pair_spectra(self) -> Floats:
        """Each excitation through each filter, shape (pairs, bins). Pair i * filters + j joins i and j."""
        return (self.excitations[:, None] * self.envelopes()).reshape(-1, self.bins)

    def pair_gains(self) -> Floats:
        """The gains, shape (pairs, frames)."""
        return self.gains.reshape(self.pairs, self.frames)

    def pair_means(self) -> Floats:
        """The mean of each pair's spectrum, shape (excitations, filters)."""
        return self.excitations @ self.envelopes().T / self.bins

    def pair_powers(self) -> Floats:
        """Each pair's mean power over the bins, shape (excitations, filters, frames)."""
        return self.gains * self.pair_means()[..., None]

    def power(self) -> Floats:
        """The model's power spectrogram, shape (bins, frames): eq. 5 and 10."""
        return self.pair_spectra().T @ self.pair_gains()

    def during(self, frames: slice) -> "SourceFilterModel":
        """The same dictionaries with the gains of some frames."""
        return SourceFilterModel(self.excitations, self.ar_coefficients, self.gains[..., frames])

    def with_gains(self, gains: Floats) -> "SourceFilterModel":
        """The same dictionaries with other gains, shape (pairs, frames)."""
        return SourceFilterModel(
            self.excitations, self.ar_coefficients, gains.reshape(*self.gains.shape[:2], gains.shape[-1])
        )

    def normalised(self) -> "SourceFilterModel":
        """The same power from excitations of unit norm."""
        norms = np.sqrt(np.einsum("ik,ik->i", self.excitations, self.excitations))[:, None]
        return SourceFilterModel(self.excitations / norms, self.ar_coefficients, self.gains * norms[..., None])
