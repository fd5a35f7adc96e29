"""How far a model's power is from the observed power, and which way is downhill."""

import threading

import numpy as np

from engine.arrays import Floats
from engine.compute.elementary import f32, log
from engine.compute.jit import kernel

# Each criterion is the beta-divergence of this order.
CRITERIA = {"listening": 0.75, "itakura-saito": 0.0}

# Added to the observed power, whose mean is about one, so that digital silence has a finite cost.
POWER_FLOOR = 1e-9

_scratch = threading.local()


def pulls(
    spectra: Floats, gains: Floats, power: Floats, criterion: str, first: int = 0, costed: bool = True
) -> tuple[Floats, float]:
    """Compare the model `spectra.T @ gains` with the frames of `power` that begin at `first`.

    Returns the pulls, shape (2, bins, frames), and if `costed` the summed divergence. Pull 0 raises the model's power
    and pull 1 lowers it: the divergence's gradient is their difference. DC and Nyquist count half, as in the full
    DFT. The thread's next call overwrites the pulls: fresh pages would cost more than the arithmetic.
    """
    size = 2 * spectra.shape[1] * gains.shape[1]
    if len(getattr(_scratch, "buffer", ())) < size:
        _scratch.buffer = np.empty(size, np.float32)
    both = _scratch.buffer[:size].reshape(2, spectra.shape[1], -1)
    np.matmul(spectra.T, gains, out=both[1])
    return both, _compare(power, first, both[0], both[1], CRITERIA[criterion] > 0, costed)


@kernel
def _compare(power: Floats, first: int, up: Floats, down: Floats, listening: bool, costed: bool) -> float:
    """`down` holds the model's power on entry."""
    bins, frames = down.shape
    total = 0.0
    for k in range(bins):
        weight = f32(0.5) if k == 0 or k == bins - 1 else f32(1)
        row, cost = power[k, first:], f32(0)
        if listening:
            for n in range(frames):
                observed, modelled = row[n] + f32(POWER_FLOOR), down[k, n]
                y, x = np.sqrt(np.sqrt(observed)), np.sqrt(np.sqrt(modelled))
                inverse = f32(1) / x
                # The divergence, factored so that nothing cancels where the fit is good.
                if costed:
                    cost += f32(4 / 3) * (x - y) * (x - y) * (x * x + f32(2) * x * y + f32(3) * y * y) * inverse
                down[k, n] = weight * inverse
                up[k, n] = weight * inverse * (observed * (inverse * inverse) * (inverse * inverse))
        else:
            for n in range(frames):
                inverse = f32(1) / down[k, n]
                ratio = (row[n] + f32(POWER_FLOOR)) * inverse
                if costed:
                    cost += ratio - f32(1) - log(ratio)
                down[k, n] = weight * inverse
                up[k, n] = weight * inverse * ratio
        total += float(weight * cost)
    return total
