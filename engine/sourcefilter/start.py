"""Where a fit begins."""

import numpy as np

from engine.arrays import Doubles, Floats
from engine.sourcefilter.allpole import autocorrelator, levinson, phasors, power_responses
from engine.sourcefilter.divergence import POWER_FLOOR
from engine.sourcefilter.filter_step import MAX_RADIUS
from engine.sourcefilter.model import LEAST_EXCITATION, SourceFilterModel
from engine.sourcefilter.ripple import ripples
from engine.sourcefilter.tether import Tether

_RATE = 16_000  # only says how finely a start is smoothed, so it serves any rate
_MOST_FRAMES = 512
_LOADING = 1e-5


def start_model(power: Floats, excitations: int, filters: int, order: int, seed: int = 0) -> SourceFilterModel:
    """Dictionaries taken from `power`, shape (bins, frames), with gains at each frame's level.

    Linear prediction splits each frame into an envelope and what is left. The filters are clusters of the first, and
    the excitations of the second.
    """
    rng, frames = np.random.default_rng(seed), _some_frames(power)
    levels = frames.mean(axis=1)
    weights = (levels / levels.max()) ** 0.25
    coefficients, residuals = _predicted(frames, weights, filters, order, rng)
    roots = np.sqrt(residuals)
    shares = _clusters(roots * np.sqrt(np.sqrt(frames.mean(axis=0) / levels.mean())), weights, excitations, rng)
    return _assembled((shares @ roots) ** 2 + 0.01, coefficients, power, rng)


def listening_start(
    power: Floats, excitations: int, filters: int, order: int, seed: int
) -> tuple[SourceFilterModel, Tether]:
    """A start that commits to less than `start_model`, so that a long fit ends better, and a tether for its filters.

    Its excitations are clusters of the ripple alone, and its resonances are widened.
    """
    rng, frames = np.random.default_rng(seed), _some_frames(power)
    levels = frames.mean(axis=1)
    weights = np.minimum(levels / np.quantile(levels, 0.98), 1) ** 1.5  # loud frames count most, but no single bang
    coefficients, residuals = _predicted(frames, weights, filters, order, rng)
    harmonics = ripples(residuals, _RATE)
    low = np.exp(-np.linspace(0, 4, len(power), dtype=np.float32))  # where harmonics are clearest
    patterns = _clusters(harmonics * low, weights, excitations, rng) @ harmonics
    model = _assembled(
        np.square(patterns) + np.float32(0.01), coefficients * 0.92 ** np.arange(1, order + 1), power, rng
    )
    return model, Tether(power_responses(coefficients, len(power)).astype(np.float32))


def filterless_model(power: Floats, excitations: int, filters: int, seed: int) -> SourceFilterModel:
    """A start for Itakura-Saito at order 0. With no filter to whiten them, frames are clustered by their logarithms."""
    rng = np.random.default_rng(seed)
    logs = np.log(_some_frames(power))
    logs -= logs.mean(axis=1, keepdims=True)
    patterns = _clusters(logs - logs.mean(axis=0), np.ones(len(logs), np.float32), excitations, rng) @ np.exp(logs)
    patterns = np.maximum(patterns / patterns.max(axis=1, keepdims=True), LEAST_EXCITATION)
    return _assembled(patterns, np.zeros((filters, 0)), power, rng)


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


def _predicted(
    frames: Floats, weights: Floats, filters: int, order: int, rng: np.random.Generator
) -> tuple[Doubles, Floats]:
    """Filters for clusters of the frames' envelopes, and what is left of each frame without its own envelope."""
    bins = frames.shape[1]
    lags = frames @ autocorrelator(order, bins)
    lags /= lags[:, :1]
    inverse = _with_leading_one(levinson(lags, _LOADING)) @ phasors(order, bins).astype(np.complex64).view(np.float32)
    whitening = inverse[:, ::2] ** 2 + inverse[:, 1::2] ** 2
    residuals = frames * whitening
    residuals /= residuals.mean(axis=1, keepdims=True)
    shapes = _clusters(np.log(whitening[:, :: max(bins // 64, 1)] + 1e-12), weights, filters, rng)
    return levinson(shapes @ lags, _LOADING) * (0.995 * MAX_RADIUS) ** np.arange(1, order + 1), residuals


def _assembled(patterns: Floats, coefficients: Doubles, power: Floats, rng: np.random.Generator) -> SourceFilterModel:
    """A little noise tells apart excitations that came out the same."""
    patterns = patterns * rng.uniform(0.9, 1.1, patterns.shape).astype(np.float32)
    patterns /= np.linalg.norm(patterns, axis=1, keepdims=True)
    gains = np.empty((len(patterns), len(coefficients), 0), np.float32)
    return with_even_gains(SourceFilterModel(patterns, coefficients, gains), power, rng)


def _with_leading_one(coefficients: Doubles) -> Floats:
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
