"""Judge a set of clusters: which is least needed, and whether there are more of them than talkers.

A small network decides, from the measures of `profiles`. `training/room_census.py` trains it.
"""

from typing import Any

import numpy as np

from engine.arrays import Floats
from engine.room.network import parameters
from engine.separation.settings import MAX_TALKERS

ROUNDS = 2


def thinned(singles: Floats, pairs: Floats, remaining: int) -> tuple[list[int], float]:
    """The `remaining` most needed clusters, and the log odds that all of them together are more than the talkers."""
    kept, odds = list(range(len(singles))), []
    while len(kept) > remaining:
        spare, surplus = verdict(parameters("census"), singles[kept], pairs[np.ix_(kept, kept)])
        del kept[spare.argmax()]
        odds.append(float(surplus))
    return kept, odds[0]


def likeliest_count(surplus: dict[int, float]) -> int:
    """The number of talkers that agrees best with the log odds that each number of clusters is too many."""
    return max(range(1, MAX_TALKERS + 1), key=lambda talkers: sum(odds for n, odds in surplus.items() if n > talkers))


def verdict(weights: dict[str, Any], singles: Any, pairs: Any) -> tuple[Any, Any]:
    """The network, for arrays of numpy or of PyTorch, with any leading axes. Clusters exchange messages in rounds."""

    def layer(name: str, values: Any) -> Any:
        return values @ weights[name][:-1] + weights[name][-1]

    others = weights["others"][: singles.shape[-2], : singles.shape[-2], None]
    state, links = layer("single", singles), layer("pair", pairs)
    for index in range(ROUNDS):
        ends = layer(f"own.{index}", state)[..., None, :] + layer(f"other.{index}", state)[..., None, :, :]
        messages = (layer(f"link.{index}", links.clip(0)) + links.swapaxes(-2, -3) + ends).clip(0) * others
        heard = layer(f"heard.{index}", ((messages**2).sum(-2) + 1e-4) ** 0.5)
        state = state + layer(f"back.{index}", (heard + layer(f"self.{index}", state)).clip(0))
    outputs = layer("leave", state)
    return outputs[..., 0], (outputs[..., 1].clip(0) ** 2 + 1e-4).sum(-1) ** 0.5 + outputs[..., 2].mean(-1)
