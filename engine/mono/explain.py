"""Explain a recording's magnitudes as the sum of its sources', by fitting their gains."""

import itertools
from collections.abc import Iterator, Sequence

import numpy as np

from engine.arrays import Floats
from engine.compute.threads import each
from engine.mono.factorization import TINY
from engine.mono.sources import Source

ITERATIONS = 25
_FRAMES_AT_ONCE = 160  # so that the gains stay in the cache


def explain(
    magnitudes: Floats, sources: Sequence[Source], allowed: Floats | None = None
) -> Iterator[tuple[Floats, float]]:
    """Yield without end each source's magnitudes (sources, bands, frames), and the cost per band and frame.

    `allowed`, in the same shape, is near zero where a source is known to be absent. What the source puts there then
    costs as much as ever and explains nothing.
    """
    frames = magnitudes.shape[1]
    edges = np.linspace(0, frames, -(-frames // _FRAMES_AT_ONCE) + 1).astype(int)
    prices = [source.spectra.sum(axis=0) + np.float32(source.sparsity) for source in sources]
    analysers = [
        np.ascontiguousarray((source.spectra / price).T) for source, price in zip(sources, prices, strict=True)
    ]

    def block(start: int, stop: int) -> Iterator[tuple[Floats, float]]:
        heard = magnitudes[:, start:stop].copy()
        level = heard.sum(axis=0) / np.float32(len(sources))
        gains = [np.tile(level / source.spectra.sum(), (source.spectra.shape[1], 1)) for source in sources]
        parts = np.stack([source.spectra @ own for source, own in zip(sources, gains, strict=True)])
        gates = None if allowed is None else allowed[..., start:stop]
        pull = heard / (parts if gates is None else parts * gates).sum(axis=0)
        while True:
            parts, cost = np.empty_like(parts), 0.0
            for index, own in enumerate(gains):
                own *= analysers[index] @ (pull if gates is None else pull * gates[index])
                np.maximum(own, TINY, out=own)
                np.matmul(sources[index].spectra, own, out=parts[index])
                cost += float((prices[index] @ own).sum())
            if gates is not None:
                parts *= gates
            pull = heard / parts.sum(axis=0)
            yield parts, cost + float(np.vdot(heard, np.log(pull) - 1))

    blocks = [block(start, stop) for start, stop in itertools.pairwise(edges)]
    while True:
        parts, costs = zip(*each(next, blocks), strict=True)
        yield np.concatenate(parts, axis=2), sum(costs) / magnitudes.size


def explained(magnitudes: Floats, sources: Sequence[Source], iterations: int = ITERATIONS) -> Floats:
    """Each source's magnitudes after some iterations of `explain`."""
    return next(itertools.islice(explain(magnitudes, sources), iterations - 1, None))[0]
