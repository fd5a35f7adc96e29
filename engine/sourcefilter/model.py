"""The parameters of the composite autoregressive system, as a value."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Doubles, Floats
from engine.sourcefilter.allpole import power_responses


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

    def envelopes(self) -> Floats:
        """The filters' power responses 1 / |A|^2, shape (filters, bins)."""
        return power_responses(self.ar_coefficients, self.bins).astype(np.float32)

    def pair_spectra(self) -> Floats:
        """Each excitation through each filter, shape (pairs, bins). Pair i * filters + j joins i and j."""
        return (self.excitations[:, None] * self.envelopes()).reshape(-1, self.bins)

    def pair_gains(self) -> Floats:
        """The gains, shape (pairs, frames)."""
        return self.gains.reshape(len(self.excitations) * len(self.ar_coefficients), self.frames)

    def power(self) -> Floats:
        """The model's power spectrogram, shape (bins, frames): eq. 5 and 10."""
        return self.pair_spectra().T @ self.pair_gains()

    def during(self, frames: slice) -> "SourceFilterModel":
        """The same dictionaries with the gains of some frames."""
        return SourceFilterModel(self.excitations, self.ar_coefficients, self.gains[..., frames])

    def normalised(self) -> "SourceFilterModel":
        """The same power from excitations of unit norm."""
        norms = np.sqrt(np.einsum("ik,ik->i", self.excitations, self.excitations))[:, None]
        return SourceFilterModel(self.excitations / norms, self.ar_coefficients, self.gains * norms[..., None])
