"""Mixtures with known parts, explained by dictionaries just as `mono` explains a recording."""

import functools
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter1d

from engine.arrays import Floats
from engine.audio.resample import resampled
from engine.mono.bands import BANDS, bands_below, summed
from engine.mono.dictionary import MOST_PAIRS, STFT, Dictionary, dictionary_steps, magnitudes_of
from engine.mono.explain import explained
from engine.mono.factorization import unit_norm
from engine.mono.features import Mixture, Side, band_magnitudes, features
from engine.mono.sources import Source
from engine.separation.method import RATE
from engine.steps import finish
from training.mono.sounds import coloured, noise, reverberant, unit

_LENGTH = 40_448  # 80 of the network's frames
_IN_TURNS = 0.35  # the share of lessons in which talkers take turns, or one is alone
_SPEEDS = (0.87, 0.93, 1.0, 1.07, 1.15)


@dataclass(frozen=True)
class Lesson:
    """Arrays have shape (frames, bands, ...), and describe the first of two sides."""

    features: np.ndarray
    power: np.ndarray  # the mixture's, with a mean of one
    target: np.ndarray  # the mask that leaves the least error
    remainder: float  # the mean error that even this mask leaves


@dataclass(frozen=True)
class _Talker:
    speech: Floats
    dictionary: Dictionary
    seconds: float


class Teacher:
    """Makes lessons from a few seconds of each of many talkers."""

    def __init__(self, talkers: list[Floats], seed: int) -> None:
        self._talkers = [talker for talker in talkers if len(talker) > 5.5 * RATE]
        self._rng = np.random.default_rng(seed)
        self._talker = functools.cache(self._new_talker)
        self._anybody = functools.cache(Source.anybody)

    def talker_lesson(self) -> Lesson:
        """A learned voice against another, against two others, or against anybody and any noise."""
        rng, bands = self._rng, self._bands()
        first, *others = self._pick(3 if rng.random() < 0.12 else 2)
        rest = sum(self._turn(talker.speech) for talker in others)
        if rng.random() < 0.35:
            sources = [self._anybody(bands)]
            if rng.random() < 0.3:
                rest = rest * rng.integers(2) + noise(_LENGTH, self._talkers, rng) * np.float32(rng.uniform(0.1, 0.7))
        else:
            sources = [Source.talker(talker.dictionary, talker.seconds, bands) for talker in others]
        own = self._turn(first.speech)
        if rng.random() < _IN_TURNS:
            change, overlap = rng.uniform(-0.3, 1.3) * _LENGTH, rng.uniform(-0.1, 0.3) * RATE
            after = (np.arange(_LENGTH, dtype=np.float32) - change) * int(rng.choice([-1, 1]))
            own, rest = own * np.clip((overlap - after) / 800, 0, 1), rest * np.clip((overlap + after) / 800, 0, 1)
        return _lesson(own, rest, [Source.talker(first.dictionary, first.seconds, bands), *sources], bands)

    def noise_lesson(self) -> Lesson:
        """Speech, learned or not, against a noise of which another stretch was heard alone."""
        rng, bands = self._rng, self._bands()
        first, second = self._pick(2, learned=False)
        if known := rng.random() < 0.25:
            (first,) = self._pick(1)
        speech = self._turn(first.speech) + self._turn(second.speech) * (not known and rng.random() < 0.15)
        source = Source.talker(first.dictionary, first.seconds, bands) if known else self._anybody(bands)
        whole = noise(_LENGTH + int(rng.uniform(0.6, 3) * RATE), self._talkers, rng)
        example = coloured(whole[_LENGTH:], rng, 1.5) if rng.random() < 0.2 else unit(whole[_LENGTH:])
        dictionary = finish(dictionary_steps(example, 0))
        rest = whole[:_LENGTH] * np.float32(10 ** (-rng.triangular(-6, 3, 22) / 20))
        return _lesson(speech * (rng.random() > 0.03), rest, [source, Source.noise(dictionary, bands)], bands)

    def _bands(self) -> int:
        return BANDS if self._rng.random() < 0.7 else bands_below(self._rng.choice([3400, 3900, 5500, 7000, 7600]))

    def _pick(self, count: int, learned: bool = True) -> list[_Talker]:
        rng, well_known = self._rng, self._rng.random() < 0.5
        indices = rng.choice(len(self._talkers), count, replace=False)
        kinds = (well_known ^ (rng.random(count) < 0.1)) & learned
        return [self._talker(index, rng.choice(_SPEEDS), kind) for index, kind in zip(indices, kinds, strict=True)]

    def _new_talker(self, index: int, speed: float, well_known: bool) -> _Talker:
        """A talker's example and the speech to be separated are different words."""
        if well_known:
            return self._well_known(index, speed)
        rng = self._rng
        speech = coloured(resampled(self._talkers[index], round(RATE * speed), RATE), rng, 2)
        speech = reverberant(speech, rng) if rng.random() < 0.3 else speech
        cut = _LENGTH + RATE // 2
        speech, example = (speech[:cut], speech[cut:]) if rng.random() < 0.5 else (speech[-cut:], speech[:-cut])
        return _Talker(speech, finish(dictionary_steps(unit(example), 0)), len(example) / RATE)

    def _well_known(self, index: int, speed: float) -> _Talker:
        """No talker has minutes of speech. Other talkers' pairs that suit this one's words stand in for them."""
        talker, (lenders, foreign, spectra) = self._talker(index, speed, False), self._loans
        own = talker.dictionary
        frames = magnitudes_of(talker.speech)[:, ::2]
        colour = gaussian_filter1d(np.log(frames.mean(axis=1)), 6)
        wanted = np.hstack([frames, own.spectra() * own.gains * len(own.gains)])
        likeness = spectra.T @ (wanted / np.exp(colour)[:, None] ** 0.5) * (lenders != index)[:, None]
        chosen = np.unique(likeness.argmax(axis=0))[: MOST_PAIRS - len(own.gains)]
        dictionary = Dictionary(
            np.vstack([own.excitations, foreign.excitations[chosen] * np.exp(colour)]),
            np.vstack([own.ar_coefficients, foreign.ar_coefficients[chosen]]),
            np.concatenate([own.gains, np.full(len(chosen), own.gains.mean() / 2)]),
        )
        return _Talker(talker.speech, dictionary, 60)

    @functools.cached_property
    def _loans(self) -> tuple[np.ndarray, Dictionary, Floats]:
        """Every talker's pairs without that talker's colour, whose they are, and the spectra to match them by."""
        lenders, tables, spectra = [], [], []
        for index in range(len(self._talkers)):
            own = self._talker(index, 1.0, False).dictionary
            colour = np.exp(gaussian_filter1d(np.log(own.spectra() @ own.gains), 6))
            lenders += [index] * len(own.gains)
            tables.append((own.excitations / colour, own.ar_coefficients, own.gains))
            spectra.append(unit_norm(own.spectra() / colour[:, None] ** 0.5))
        return np.array(lenders), Dictionary(*map(np.concatenate, zip(*tables, strict=True))), np.hstack(spectra)

    def _turn(self, speech: Floats) -> Floats:
        """A stretch at a random level, which may begin late or end early."""
        rng = self._rng
        stretch = speech[rng.integers(len(speech) - _LENGTH) :][:_LENGTH] * np.float32(10 ** rng.normal(0, 0.13))
        if rng.random() < 0.3:
            ramp = (np.arange(_LENGTH, dtype=np.float32) - np.float32(rng.integers(8000, _LENGTH - 8000))) / 800
            stretch = stretch * np.clip(ramp if rng.random() < 0.5 else -ramp, 0, 1)
        return stretch


def _lesson(own: Floats, rest: Floats, sources: list[Source], bands: int) -> Lesson:
    scale = 1 / np.float32(np.sqrt(np.mean(np.square(own + rest))) + 1e-6)
    own, mix = own * scale, (own + rest) * scale
    spectra = STFT.forward(np.stack([own, mix]))
    magnitudes = band_magnitudes(spectra[1:], bands)
    parts = explained(magnitudes[:, ::2], sources).repeat(2, axis=2)[..., : magnitudes.shape[1]]
    sides = Side.of(sources[:1], parts[:1]), Side.of(sources[1:], parts[1:])
    told = features(Mixture.of(spectra[1:], magnitudes), *sides)[::2]
    wanted, heard = spectra[..., ::2]
    power = summed(np.abs(heard) ** 2) + np.float32(1e-6)
    target = summed((wanted * heard.conj()).real) / power
    remainder = (np.sum(np.abs(wanted) ** 2) - np.sum(power * target**2)) / power.sum()
    power[bands:] = 0
    return Lesson(told.astype(np.float16), (power / (power.mean() + 1e-9)).T, target.T, max(float(remainder), 0))
