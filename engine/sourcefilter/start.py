"""Where a fit begins."""

import numpy as np

from engine.arrays import Floats
from engine.sourcefilter.allpole import autocorrelator, levinson, phasors
from engine.sourcefilter.divergence import POWER_FLOOR
from engine.sourcefilter.filter_step import MAX_RADIUS
from engine.sourcefilter.model import LEAST_EXCITATION, SourceFilterModel

_MOST_FRAMES = 512
_LOADING = 1e-5


def start_model(
    power: Floats, excitations: int, filters: int, order: int, seed: int = 0, emphasis: float = 0.25
) -> SourceFilterModel:
    """Dictionaries taken from `power`, shape (bins, frames), with gains at each frame's level.

    Linear prediction splits each frame into an envelope and what is left. The filters are clusters of the first, and
    the excitations of the second. A frame counts by its power raised to `emphasis`.
    """
    rng = np.random.default_rng(seed)
    bins = len(power)
    frames = _some_frames(power)
    levels = frames.mean(axis=1)
    weights = (levels / levels.max()) ** emphasis

    lags = frames @ autocorrelator(order, bins)
    lags /= lags[:, :1]
    inverse = _with_leading_one(levinson(lags, _LOADING)) @ phasors(order, bins).astype(np.complex64).view(np.float32)
    whitening = inverse[:, ::2] ** 2 + inverse[:, 1::2] ** 2
    residuals = frames * whitening
    residuals /= residuals.mean(axis=1, keepdims=True)

    shapes = _clusters(np.log(whitening[:, :: max(bins // 64, 1)] + 1e-12), weights, filters, rng)
    coefficients = levinson(shapes @ lags, _LOADING) * (0.995 * MAX_RADIUS) ** np.arange(1, order + 1)
    roots = np.sqrt(residuals)
    patterns = (
        _clusters(roots * np.sqrt(np.sqrt(frames.mean(axis=0) / levels.mean())), weights, excitations, rng) @ roots
    ) ** 2
    patterns = (patterns + 0.01) * rng.uniform(0.9, 1.1, patterns.shape).astype(np.float32)
    patterns /= np.linalg.norm(patterns, axis=1, keepdims=True)
    return with_even_gains(
        SourceFilterModel(patterns, coefficients, np.empty((excitations, filters, 0), np.float32)), power, rng
    )


def filterless_model(power: Floats, excitations: int, filters: int, seed: int) -> SourceFilterModel:
    """A start for Itakura-Saito at order 0. With no filter to whiten them, frames are clustered by their logarithms."""
    rng = np.random.default_rng(seed)
    logs = np.log(_some_frames(power))
    logs -= logs.mean(axis=1, keepdims=True)
    patterns = _clusters(logs - logs.mean(axis=0), np.ones(len(logs), np.float32), excitations, rng) @ np.exp(logs)
    patterns = np.maximum(patterns / np.linalg.norm(patterns, axis=1, keepdims=True), LEAST_EXCITATION)
    gains = np.empty((excitations, filters, 0), np.float32)
    return with_even_gains(SourceFilterModel(patterns, np.zeros((filters, 0)), gains), power, rng)


def random_model(power: Floats, excitations: int, filters: int, order: int, seed: int) -> SourceFilterModel:
    """The paper's start: random values, here at the mean level of `power` and with filters that are stable."""
    rng = np.random.default_rng(seed)
    model = SourceFilterModel(
        1 - rng.random((excitations, len(power)), np.float32),
        rng.uniform(-0.8, 0.8, (filters, order)) / max(order, 1),
        1 - rng.random((excitations, filters, power.shape[1]), np.float32),
    ).normalised()
    level = (power.mean() + POWER_FLOOR) / model.pair_powers().sum(axis=(0, 1)).mean()
    return model.with_gains(model.pair_gains() * np.float32(level))


def softened(model: SourceFilterModel, power: Floats, seed: int) -> SourceFilterModel:
    """A start with half the contrast and wider resonances. It commits to less, so a long fit ends better."""
    coefficients = model.ar_coefficients * 0.92 ** np.arange(1, model.order + 1)
    soft = SourceFilterModel(np.sqrt(model.excitations), coefficients, model.gains).normalised()
    return with_even_gains(soft, power, np.random.default_rng(seed))


def with_even_gains(
    model: SourceFilterModel, power: Floats, rng: np.random.Generator | None = None
) -> SourceFilterModel:
    """The model's dictionaries, with gains that share each frame of `power` evenly among the pairs."""
    sums = model.pair_spectra().sum(axis=1, keepdims=True)
    gains = (power.sum(axis=0) + np.float32(len(power) * POWER_FLOOR)) / (sums * len(sums))
    if rng:
        gains *= 0.5 + rng.random(gains.shape, np.float32)
    return model.with_gains(gains)


def _some_frames(power: Floats) -> Floats:
    """Shape (frames, bins)."""
    return np.ascontiguousarray(power[:, :: -(-power.shape[1] // _MOST_FRAMES)].T) + np.float32(POWER_FLOOR)


def _with_leading_one(coefficients: np.ndarray) -> Floats:
    return np.concatenate([np.ones((len(coefficients), 1)), -coefficients], axis=1, dtype=np.float32)


def _clusters(points: Floats, weights: Floats, count: int, rng: np.random.Generator) -> Floats:
    """Weighted k-means from a k-means++ start. Row c of the result averages the points of cluster c."""
    products = points @ points.T
    squares = products.diagonal()
    shares = np.zeros((count, len(points)), np.float32)
    distances = np.full(len(points), 4 * squares.max())
    for row in shares:
        odds = np.cumsum(weights**2 * distances + 1e-20, dtype=np.float64)
        pick = np.searchsorted(odds, rng.random() * odds[-1])
        row[pick] = 1
        distances = np.clip(squares + squares[pick] - 2 * products[pick], 0, distances)
    for _ in range(4):
        towards = shares @ products
        nearest = ((towards * shares).sum(axis=1, keepdims=True) - 2 * towards).argmin(axis=0)
        shares = (nearest == np.arange(count)[:, None]) * weights + 1e-6 * shares
        shares /= shares.sum(axis=1, keepdims=True)
    return shares
