"""The gains of a long recording: fitted block by block when they are first needed, and kept on disk."""

import threading

import numpy as np

from engine.arrays import Floats
from engine.audio.sound import Sound
from engine.sourcefilter.fit import gains_steps
from engine.sourcefilter.model import SourceFilterModel
from engine.sourcefilter.observation import Observation
from engine.sourcefilter.settings import DecompositionSettings
from engine.steps import Work, finish, part

_BLOCKS = 8  # in as many frames as are fitted together


class Timeline:
    """A block's gains depend on nothing but the dictionaries, so any thread may ask for any frames in any order."""

    def __init__(self, observation: Observation, model: SourceFilterModel, settings: DecompositionSettings) -> None:
        self._observation, self._model, self._settings = observation, model, settings
        self._size = observation.most_frames // _BLOCKS
        self._store = Sound(1, 1)
        self._places: dict[int, int] = {}  # where each block begins in the store
        self._lock = threading.Lock()

    def fit_steps(self, first: int, stop: int) -> Work[None]:
        """Fit those of these frames that have not been."""
        blocks = self._blocks(first, stop)
        for done, block in enumerate(blocks):
            if block in self._places:
                continue
            power = self._observation.power(block * self._size, min((block + 1) * self._size, self._observation.frames))
            fitting = gains_steps(self._model, power, self._settings)
            model = yield from part(fitting, done / len(blocks), (done + 1) / len(blocks))
            with self._lock:
                if block not in self._places:
                    place = self._store.length
                    self._store.append(model.pair_gains().T.reshape(1, -1))
                    self._places[block] = place

    def gains(self, first: int, stop: int) -> Floats:
        """Shape (pairs, frames)."""
        finish(self.fit_steps(first, stop))
        pairs, pieces = self._model.pairs, []
        for block in self._blocks(first, stop):
            origin = self._places[block] - block * self._size * pairs
            low, high = max(first, block * self._size), min(stop, (block + 1) * self._size)
            pieces.append(self._store.read(origin + low * pairs, origin + high * pairs).reshape(-1, pairs).T)
        return np.concatenate(pieces, axis=1)

    def _blocks(self, first: int, stop: int) -> range:
        return range(first // self._size, -(-stop // self._size))
