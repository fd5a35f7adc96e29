"""Learn a voice, or a noise, from recordings of it alone."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats
from engine.audio.checks import is_silent, require_length, require_numbers, silence_error
from engine.audio.resample import resampled
from engine.audio.sound import Recording
from engine.compute.threads import with_serial_blas
from engine.conditioning.silence import sounding
from engine.errors import InputError
from engine.mono.dictionary import dictionary_steps
from engine.separation.method import RATE
from engine.steps import Work, part
from engine.svf.prior import log_spectra_of, prior_steps
from engine.voices.bandwidth import bandwidth_of
from engine.voices.voice import Voice

MOST_SECONDS = 180  # more teaches the models nothing, so longer examples are sampled
COMPONENTS = 32  # I of eq. 10
_PIECE_SECONDS = 4
_FAINT = 1e-5  # of the power of an excerpt's loudest piece


@dataclass(frozen=True)
class Excerpt:
    """A recording, or the samples in its `span`, in which one voice or only the noise is heard."""

    recording: Recording
    span: tuple[int, int] | None = None


def learn_steps(excerpts: Sequence[Excerpt], name: str, seed: int = 0) -> Work[Voice]:
    """Learn from excerpts of any rate, level and length. Raises `InputError` if one is silent or too short."""
    if not excerpts:
        raise InputError(f"There is nothing to learn {name} from. Give a recording in which it is heard alone.")
    samples = yield from part(_gather(excerpts, np.random.default_rng(seed)), 0, 0.15)
    log_spectra = log_spectra_of(samples)
    prior = yield from part(with_serial_blas(prior_steps(log_spectra, COMPONENTS, seed)), 0.17, 0.3)
    dictionary = yield from part(with_serial_blas(dictionary_steps(samples, seed)), 0.3, 1)
    return Voice(name, len(samples) / RATE, bandwidth_of(np.exp(log_spectra)), prior, dictionary)


def _gather(excerpts: Sequence[Excerpt], rng: np.random.Generator) -> Work[Floats]:
    """About `MOST_SECONDS` at most, in one channel at `RATE`. Each excerpt has its share, at a mean power of one."""
    spans = [require_length(excerpt.recording, excerpt.span) for excerpt in excerpts]
    seconds = [(b - a) / excerpt.recording.sound.rate for excerpt, (a, b) in zip(excerpts, spans, strict=True)]
    used = min(MOST_SECONDS / sum(seconds), 1)
    gathered = []
    for index, (excerpt, span) in enumerate(zip(excerpts, spans, strict=True)):
        reading = _pieces(excerpt.recording, span, seconds[index] * used if used < 1 else math.inf, rng)
        pieces = yield from part(reading, index / len(spans), (index + 1) / len(spans))
        if not pieces:
            raise silence_error(excerpt.recording, excerpt.span)
        joined = np.concatenate(pieces)
        gathered.append(joined / np.float32(math.sqrt(_power(joined))))
    return np.concatenate(gathered)


def _pieces(
    recording: Recording, span: tuple[int, int], seconds: float, rng: np.random.Generator
) -> Work[list[Floats]]:
    """Read pieces in random order until they hold `seconds` of sound, and return them in the order of time."""
    count = math.ceil((span[1] - span[0]) / recording.sound.rate / min(_PIECE_SECONDS, max(seconds, 1)))
    stretches = list(itertools.pairwise(np.linspace(*span, count + 1).astype(int).tolist()))
    kept: dict[int, tuple[float, Floats]] = {}
    for done, index in enumerate(rng.permutation(count).tolist(), 1):
        piece = _piece(recording, *stretches[index])
        if piece.size:
            kept[index] = _power(piece), piece
            faint = _FAINT * max(power for power, _ in kept.values())
            kept = {place: entry for place, entry in kept.items() if entry[0] > faint}
        held = sum(len(piece) for _, piece in kept.values()) / RATE
        if held >= seconds:
            break
        yield done / count if seconds == math.inf else max(done / count, held / seconds)
    return [kept[index][1] for index in sorted(kept)]


def _piece(recording: Recording, start: int, stop: int) -> Floats:
    """The louder channel at `RATE`, without offset or digital silence."""
    block = recording.sound.read(start, stop)
    require_numbers(block, recording.name, recording.sound.rate, start)
    if is_silent(block):
        return block[0, :0]
    block -= block.mean(axis=1, keepdims=True)
    louder = resampled(block[None, np.argmax([_power(channel) for channel in block])], recording.sound.rate, RATE)
    return sounding(louder).take(louder)[0]


def _power(samples: Floats) -> float:
    return float(np.einsum("n,n->", samples, samples, dtype=np.float64)) / len(samples)
