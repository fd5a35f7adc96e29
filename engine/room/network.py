"""The small network that corrects the talkers' powers. `training/room_refiner.py` trains it.

Its unit is a patch: `PATCH` bins of one frame of one talker. A block mixes each patch's state with that of its
neighbours in time and frequency, of the other talkers, and of its whole frame and band. It treats all talkers alike.
Arrays have the shape (numbers, talkers, patches, frames).
"""

import functools
import itertools
from importlib.resources import files

import numpy as np

from engine.arrays import Floats
from engine.compute.threads import each, together

PATCH = 8
PASSES = 4
MESSAGE = 16  # how much of a patch's state each kind of neighbour sees
WIDTH = 3 * MESSAGE
CONTEXT = WIDTH + 7 * MESSAGE + 1
REACHES = ((1, 1), (2, 3))  # of each block of a pass: in frames, and in patches
_CHUNK = 1500  # patches at a time, to stay in the cache


@functools.cache
def parameters(name: str) -> dict[str, Floats]:
    """The trained parameters of one of `room`'s networks."""
    with (files("resources") / "room" / f"{name}.npz").open("rb") as file:
        return {key: array.astype(np.float32) for key, array in np.load(file).items()}


def run_pass(index: int, state: Floats, features: Floats, steady: Floats, importance: Floats) -> Floats:
    """Move `state` on, in place, and return the outputs.

    `steady` are features without the axis of frames. `importance`, shape (patches, frames), weights the means.
    """
    weights = {key.partition(".")[2]: value for key, value in parameters("refiner").items() if key[0] == str(index)}
    _, talkers, patches, frames = state.shape
    edges = np.linspace(0, patches, min(-(-patches * frames // _CHUNK), patches) + 1).astype(int).tolist()
    chunks = [(talker, slice(*edge)) for talker in range(talkers) for edge in itertools.pairwise(edges)]
    offsets = _product(weights["steady"], steady)[..., None]

    def enter(chunk: tuple[int, slice]) -> None:
        state[:, *chunk] += _product(weights["enter"], features[:, *chunk]) + offsets[:, *chunk]

    each(enter, chunks)
    for block, reach in enumerate(REACHES):
        _block(state, importance, reach, weights[f"mix.{block}"], weights[f"back.{block}"], chunks)
    outputs = np.empty((len(weights["leave"]), *state.shape[1:]), np.float32)
    each(lambda chunk: np.copyto(outputs[:, *chunk], _product(weights["leave"], state[:, *chunk])), chunks)
    return outputs


def _block(
    state: Floats,
    importance: Floats,
    reach: tuple[int, int],
    mix: Floats,
    back: Floats,
    chunks: list[tuple[int, slice]],
) -> None:
    _, talkers, _, frames = state.shape
    lag, step = reach
    timely, pooled = state[:MESSAGE], state[2 * MESSAGE :]
    tonal, frame, everyone, band = together(
        lambda: np.pad(state[MESSAGE : 2 * MESSAGE], ((0, 0), (0, 0), (step, step), (0, 0))),
        lambda: np.einsum("mkpt,pt->mkt", pooled, importance / importance.sum(axis=0)),
        lambda: pooled.sum(axis=1),
        lambda: np.vecdot(pooled, importance / importance.sum(axis=1, keepdims=True)),
    )

    def visit(chunk: tuple[int, slice]) -> None:
        talker, rows = chunk
        context = np.empty((CONTEXT, rows.stop - rows.start, frames), np.float32)
        context[:WIDTH], context[-1] = state[:, *chunk], 1
        before, after, below, above, others, in_frame, in_band = context[WIDTH:-1].reshape(7, MESSAGE, -1, frames)
        before[..., :lag], before[..., lag:] = 0, timely[:, *chunk, :-lag]
        after[..., -lag:], after[..., :-lag] = 0, timely[:, *chunk, lag:]
        below[:], above[:] = tonal[:, *chunk], tonal[:, talker, 2 * step :][:, rows]
        np.subtract(everyone[:, rows], pooled[:, *chunk], out=others)
        others *= 1 / max(talkers - 1, 1)
        in_frame[:], in_band[:] = frame[:, talker, None], band[:, *chunk, None]
        hidden = _product(mix, context)
        state[:, *chunk] += _product(back, np.maximum(hidden, 0, out=hidden))

    each(visit, chunks)


def _product(matrix: Floats, columns: Floats) -> Floats:
    return (matrix @ columns.reshape(len(columns), -1)).reshape(-1, *columns.shape[1:])
