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
_THINNINGS = (8, 14, 19)  # iterations at which a block drops the half of each source's pairs that it uses least
_FEW_PAIRS = 128


def explain(
    magnitudes: Floats, sources: Sequence[Source], allowed: Floats | None = None
) -> Iterator[tuple[Floats, float]]:
    """Yield without end each source's magnitudes (sources, bands, frames), and the cost per band and frame.

    `allowed`, in the same shape, is near zero where a source is known to be absent. What the source puts there then
    costs as much as ever and explains nothing.
    """
    frames = magnitudes.shape[1]
    edges = np.linspace(0, frames, -(-frames // _FRAMES_AT_ONCE) + 1).astype(int)
    whole = [_tables(source) for source in sources]

    def block(start: int, stop: int) -> Iterator[tuple[Floats, float]]:
        heard = magnitudes[:, start:stop].copy()
        level = heard.sum(axis=0) / np.float32(len(sources))
        gains = [np.tile(level / source.spectra.sum(), (source.spectra.shape[1], 1)) for source in sources]
        parts = np.stack([source.spectra @ own for source, own in zip(sources, gains, strict=True)])
        gates = None if allowed is None else allowed[..., start:stop]
        pull = heard / (parts if gates is None else parts * gates).sum(axis=0)
        in_use = list(whole)
        for iteration in itertools.count():
            parts, cost = np.empty_like(parts), 0.0
            for index, own in enumerate(gains):
                if iteration in _THINNINGS and len(own) > _FEW_PAIRS:
                    kept = np.sort(np.argsort(-own.max(axis=1))[: max(len(own) // 2, _FEW_PAIRS)])
                    gains[index], in_use[index] = own[kept], tuple(table[kept] for table in in_use[index])
                own, (spectra, analyser, price) = gains[index], in_use[index]
                own *= analyser @ (pull if gates is None else pull * gates[index])
                np.maximum(own, TINY, out=own)
                np.matmul(spectra.T, own, out=parts[index])
                cost += float((price @ own).sum())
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


def _tables(source: Source) -> tuple[Floats, ...]:
    """One row for each pair: its spectrum, that over its price, and the price of a unit of its gain."""
    spectra = np.ascontiguousarray(source.spectra.T)
    prices = spectra.sum(axis=1) + np.float32(source.sparsity)
    return spectra, spectra / prices[:, None], prices
