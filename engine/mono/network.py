"""A small convolutional network that corrects the dictionaries' masks.

Dictionaries see one frame at a time. The network sees half a second to either side, and knows that harmonics move
together and that a voice carries on. `training/mono` trains one for two talkers and one for speech in noise.
"""

import functools
import importlib.resources
from dataclasses import dataclass
from typing import Literal

import numpy as np

from engine.arrays import Floats

PATCH = 4  # neighbouring bands that form one place
DILATIONS = (1, 2, 4, 8, 1)  # of each layer's three frames, which are 32 ms apart
REACH = sum(DILATIONS)  # how many frames to either side bear on a frame


@dataclass(frozen=True)
class Network:
    """Its state has shape (frames, places, channels)."""

    inlet: Floats  # (patch * features, channels)
    places: Floats  # (places, channels): tells each place where in the spectrum it is
    layers: Floats  # (layers, 3 frames, 3 places, channels in, channels out)
    biases: Floats  # (layers, channels)
    mixers: Floats  # (layers, places, places): lets a harmonic hear the others
    outlet: Floats  # (channels, patch)
    offsets: Floats  # (patch,)

    def log_odds(self, features: Floats) -> Floats:
        """Features (frames, bands, features) give the first side's log-odds (frames, bands)."""
        frames, (places, channels) = len(features), self.places.shape
        state = (features.reshape(frames * places, -1) @ self.inlet).reshape(frames, places, channels) + self.places
        for step, layer, bias, mixer in zip(DILATIONS, self.layers, self.biases, self.mixers, strict=True):
            neighbours = np.zeros((frames + 2 * step, places, 3, channels), np.float32)
            inner = neighbours[step:-step]
            inner[:, 1:, 0], inner[:, :, 1], inner[:, :-1, 2] = state[:, :-1], state, state[:, 1:]
            rows, found = neighbours.reshape(-1, 3 * channels), np.tile(bias, (frames * places, 1))
            for tap, weights in enumerate(layer):
                found += rows[tap * step * places :][: len(found)] @ weights.reshape(-1, channels)
            found = np.maximum(found, 0, out=found).reshape(state.shape)
            state += found
            state += mixer @ found
        corrections = (state.reshape(-1, channels) @ self.outlet + self.offsets).reshape(frames, -1)
        return corrections + 2 * (features[..., 1] - features[..., 2])


@functools.cache
def network_for(task: Literal["talkers", "noise"]) -> Network:
    """The trained network that ships in `resources`."""
    with (importlib.resources.files("resources") / f"mono_{task}.npz").open("rb") as file, np.load(file) as arrays:
        return Network(**{name: np.ascontiguousarray(values) for name, values in arrays.items()})
