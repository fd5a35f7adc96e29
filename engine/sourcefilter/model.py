"""The parameters of the composite autoregressive system, as a value."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Doubles, Floats


@dataclass(frozen=True)
class SourceFilterModel:
    """Every pair of an excitation and an all-pole filter, each with its own gain over time."""

    excitations: Floats  # F, shape (excitations, bins)
    ar_coefficients: Doubles  # a of eq. 6, shape (filters, order)
    gains: Floats  # U, shape (excitations, filters, frames)

    def envelopes(self) -> Floats:
        """The filters' power responses 1 / |A|^2, shape (filters, bins)."""
        bins, order = self.excitations.shape[1], self.ar_coefficients.shape[1]
        phasors = np.exp(-1j * np.outer(np.arange(1, order + 1), np.linspace(0, np.pi, bins)))
        return (np.abs(1 - self.ar_coefficients @ phasors) ** -2).astype(np.float32)

    def power(self) -> Floats:
        """The model's power spectrogram, shape (bins, frames): eq. 5 and 10."""
        pairs = (self.excitations[:, None] * self.envelopes()).reshape(-1, self.excitations.shape[1])
        return pairs.T @ self.gains.reshape(len(pairs), -1)
