"""Scenes to train `room` on, and a search for the talkers that may look at the truth."""

from pathlib import Path

import numpy as np
import scipy.signal
import soxr
from scipy.optimize import linear_sum_assignment

from benchmarks.generator import RATE, generate
from engine.audio.microphones import SpeechBand
from engine.conditioning.balance import Balance
from engine.conditioning.stray import find_stray
from engine.room import locate
from engine.room.locate import Located
from engine.room.profiles import Profiler

FIRST_SEED = 10_000  # lower ones are for tuning
_ECHOES_LAST = 0.3  # the share of searches that drop twins first, so that the census meets an echo as the only spare


def training_scene(data: Path, number: int, talkers: int | None = None, seconds: float = 30):
    """A mixture as the pipeline would hand it to `room`, and the images in it."""
    rng = np.random.default_rng(number)
    restless = rng.random() < (0.4 if seconds > 20 else 0.1)
    scene = generate(data, FIRST_SEED + number, talkers, _disguise, restless, furnished=number % 17 < 7)
    tracks = np.concatenate([scene.images, [scene.mix - scene.images.sum(axis=0)]])
    if scene.group == "talk" and tracks.shape[2] > seconds * RATE:
        tracks = _folded(tracks, round(seconds * RATE))
    if scene.group in ("room", "talk", "xy", "head") and rng.random() < 0.5:
        tracks[:, 1] = scipy.signal.lfilter(np.append(1, 0.05 * rng.standard_normal(6)), 1, tracks[:, 1])
    if scene.group == "talk" and len(tracks) > 2 and seconds > 20 and rng.random() < 0.5:
        rare = tracks[rng.integers(len(tracks) - 1)]
        rare *= np.clip(3 - np.cumsum(rare[0] ** 2) / np.sum(rare[0] ** 2) * rng.uniform(6, 12), 0, 1)
    if rng.random() < 0.12:
        rate = rng.choice([8000, 11025, 15000])
        flat = tracks.reshape(-1, tracks.shape[2]).T
        tracks = soxr.resample(soxr.resample(flat, RATE, rate), rate, RATE).T.reshape(len(tracks), 2, -1)
    if rng.random() < 0.3:
        tracks[:-1] *= 10 ** (rng.uniform(-4, 4, (len(tracks) - 1, 1, 1)) / 20)
    tracks = tracks[:, :: rng.choice([1, -1])]
    mix = tracks.sum(axis=0)
    if stray := find_stray(mix):
        mix = mix - stray.samples
    balance = Balance.of_pair(mix, SpeechBand.of(mix, RATE))
    return balance.applied(mix), np.array([balance.applied(image) for image in tracks[:-1]])


def _folded(tracks: np.ndarray, length: int) -> np.ndarray:
    """The first `length` samples, in which whoever would hardly be heard says something from later on."""
    kept = tracks[..., :length].copy()
    for whole, part in zip(tracks[:-1], kept, strict=False):
        if np.sum(part**2) < 0.1 * np.sum(whole**2):
            start = int(np.argmax(np.abs(whole[0]) > 0.05 * np.abs(whole).max()))
            piece = whole[:, max(start - 2000, 0) :][:, : 3 * RATE]
            part[:, -piece.shape[1] :] = piece
    return kept


def _disguise(rng: np.random.Generator, voice: np.ndarray) -> np.ndarray:
    """Another speed, pitch and timbre, and sometimes long pauses."""
    voice = soxr.resample(voice, RATE * rng.uniform(0.85, 1.2), RATE)[: 7 * RATE]
    voice = scipy.signal.lfilter([1, rng.uniform(-0.7, 0.5), rng.uniform(-0.2, 0.2)], 1, voice)
    if rng.random() < 0.2:
        pause = round(rng.uniform(0.1, 0.4) * len(voice))
        start = rng.integers(len(voice) - pause)
        voice[start : start + pause] *= 1 - scipy.signal.windows.tukey(pause, 0.05)
    return voice


class Truth:
    """Which clusters of a search stand for the real talkers."""

    def __init__(self, located: Located, images: np.ndarray) -> None:
        power = (np.abs(located.mixture.observation.stft.forward(images)) ** 2).sum(axis=1)
        total = power.sum(axis=0) + 1e-12
        weights = (total / (total + 0.3 * total.mean(axis=1, keepdims=True))).ravel()
        self._weights = weights / weights.sum()
        self._shares = self._standardised(power / total) * self._weights
        self._loud = (total / total.sum()).ravel()

    def regrets(self, located: Located) -> np.ndarray:
        """How much worse the clusters would cover the talkers without each of them, and a little for its own fit."""
        fits = self._fits(located)
        covers = [np.delete(fits, cluster, axis=0) for cluster in range(len(fits))]
        covered = np.array([cover[linear_sum_assignment(-cover)].sum() for cover in covers])
        return covered.max() - covered + 0.02 * fits.max(axis=1)

    def twin(self, located: Located) -> int:
        """The spare cluster that is most like a talker."""
        fits = self._fits(located)
        fits[linear_sum_assignment(-fits)[0]] = -np.inf
        return int(fits.max(axis=1).argmax())

    def _fits(self, located: Located) -> np.ndarray:
        posterior = located.assignment.posterior
        if len(self._shares) == 1:
            return posterior.reshape(len(posterior), -1) @ self._loud[:, None]
        return self._standardised(posterior) @ self._shares.T

    def _standardised(self, shares: np.ndarray) -> np.ndarray:
        flat = shares.reshape(len(shares), -1)
        flat = flat - (flat @ self._weights)[:, None]
        return flat / np.sqrt(flat**2 @ self._weights + 1e-12)[:, None]


def knowing_search(mix: np.ndarray, images: np.ndarray, rng: np.random.Generator) -> tuple[Located, dict]:
    """The search's outcome had it dropped only spare clusters, and the measures and regrets of each of its states."""
    located = locate.start(mix)
    truth, profiler = Truth(located, images), Profiler(located.mixture.observation, located.votes)
    for _ in range(locate.EXPLORING):
        located = located.iterated()
    states = {"talkers": np.array(len(images))}
    echoes_last = rng.random() < _ECHOES_LAST
    while (count := len(located.places)) > 1:
        states[f"singles.{count}"], states[f"pairs.{count}"] = profiler.measured(located.places, located.assignment)
        states[f"regrets.{count}"] = regrets = truth.regrets(located)
        spare = int(np.argmin(regrets + rng.uniform(0, 0.012, count)))
        spare = truth.twin(located) if echoes_last and count > len(images) else spare
        located = located.iterated([other for other in range(count) if other != spare])
        if count - 1 == len(images):
            found = located
    return found, states
