"""A small network that corrects the dictionaries' masks.

Dictionaries see one frame at a time. The network sees over half a second to either side, and knows that harmonics move
together and that a voice carries on. `training/mono` trains it on talkers and on speech in noise.
"""

import functools
import importlib.resources
from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats

PATCH = 4  # neighbouring bands that form one place
REGIONS = 4  # of places, in an overview
DILATIONS = (1, 2, 4, 8, 2, 1)  # of each layer's three frames, which are 32 ms apart
REACH = sum(DILATIONS)  # how many frames to either side bear on a frame


@dataclass(frozen=True)
class Network:
    """Its state has shape (frames, places, channels).

    Each layer is a convolution over three frames and three places. Before every second one, an overview takes in the
    whole frame. It is coarse, since a fine one learns the training talkers by heart.
    """

    inlet: Floats  # (patch * features, channels)
    places: Floats  # (places, channels): tells each place where in the spectrum it is
    layers: Floats  # (layers, 3 frames, 3 places * channels, channels)
    biases: Floats  # (layers, channels)
    gather: Floats  # (overviews, regions * channels, units)
    scatter: Floats  # (overviews, units, regions * channels)
    outlet: Floats  # (channels, patch)

    def log_odds(self, features: Floats) -> Floats:
        """Features (frames, bands, features) give the first side's log-odds (frames, bands)."""
        frames, (places, channels) = len(features), self.places.shape
        grid = (features.reshape(frames * places, -1) @ self.inlet).reshape(frames, places, channels) + self.places
        state = grid.reshape(-1, channels)
        for depth, step in enumerate(DILATIONS):
            if depth % 2:
                regions = state.reshape(frames, REGIONS, -1, channels)
                units = np.maximum(regions.mean(axis=2).reshape(frames, -1) @ self.gather[depth // 2], 0)
                regions += (units @ self.scatter[depth // 2]).reshape(frames, REGIONS, 1, channels)
            neighbours = np.zeros((frames + 2 * step, places, 3, channels), np.float32)
            inner = neighbours[step:-step]
            inner[:, 1:, 0], inner[:, :, 1], inner[:, :-1, 2] = grid[:, :-1], grid, grid[:, 1:]
            rows, found = neighbours.reshape(-1, 3 * channels), np.tile(self.biases[depth], (len(state), 1))
            for tap, weights in enumerate(self.layers[depth]):
                found += rows[tap * step * places :][: len(found)] @ weights
            state += np.maximum(found, 0, out=found)
        return (state @ self.outlet).reshape(frames, -1) + 2 * (features[..., 1] - features[..., 2])


@functools.cache
def trained_network() -> Network:
    """The network that ships in `resources`."""
    with (importlib.resources.files("resources") / "mono_network.npz").open("rb") as file, np.load(file) as arrays:
        return Network(**{name: values.astype(np.float32) for name, values in arrays.items()})
