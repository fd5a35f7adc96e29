"""A model as people read it: excitations by pitch and filters by formants."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Doubles, Floats
from engine.sourcefilter.formants import Formant, formants
from engine.sourcefilter.model import SourceFilterModel
from engine.sourcefilter.pitch import pitches

_EXCITATION_RANGE_DB = 40
_FILTER_RANGE_DB = 50


@dataclass(frozen=True, eq=False)
class Dictionaries:
    """A sorted model and its labels."""

    model: SourceFilterModel
    rate: float  # the model's bins run from 0 to half of it
    pitches: Doubles  # in hertz, rising, then NaN for the unvoiced excitations
    formants: tuple[tuple[Formant, ...], ...]  # of each filter, by rising first formant
    shares: Doubles  # each pair's share of the power, shape (excitations, filters)
    origins: tuple[list[int], list[int]]  # each excitation's and each filter's place in the model as it was given

    @classmethod
    def of(cls, model: SourceFilterModel, rate: float) -> "Dictionaries":
        model = model.normalised()
        fundamentals = pitches(model, rate)
        resonances = formants(model.ar_coefficients, rate)
        rows = np.argsort(fundamentals, kind="stable")
        columns = np.argsort([found[0].frequency if found else np.inf for found in resonances], kind="stable")
        model = SourceFilterModel(
            model.excitations[rows], model.ar_coefficients[columns], model.gains[rows][:, columns]
        )
        powers = model.pair_powers().sum(axis=2, dtype=np.float64)
        found = tuple(resonances[column] for column in columns)
        shares = powers / (powers.sum() + 1e-300)
        return cls(model, rate, fundamentals[rows], found, shares, (rows.tolist(), columns.tolist()))

    @property
    def frequencies(self) -> Doubles:
        """Each bin in hertz."""
        return np.linspace(0, self.rate / 2, self.model.bins)

    @property
    def excitation_outlines(self) -> Floats:
        """The excitations for drawing: levels from 0 to 1 at each one's peak."""
        return _outlines(self.model.excitations, _EXCITATION_RANGE_DB)

    @property
    def filter_outlines(self) -> Floats:
        """The filters' responses, likewise."""
        return _outlines(self.model.envelopes(), _FILTER_RANGE_DB)


def _outlines(powers: Floats, range_db: float) -> Floats:
    return np.maximum(1 + 10 / range_db * np.log10(powers / powers.max(axis=1, keepdims=True)), 0)
