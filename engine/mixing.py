"""Place voices before two microphones in a room without echo, as in Araki and Nakatani's experiment."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import soxr

from engine.arrays import Doubles
from engine.audio.checks import require_sound
from engine.audio.scratch import require_scratch
from engine.audio.sound import Recording, Sound
from engine.errors import InputError
from engine.separation.settings import MAX_TALKERS
from engine.settings import Spec
from engine.steps import Work, part

ANGLE = Spec(float, "Angle", "0° is to the left, 90° straight ahead and 180° to the right.", (0, 180), "°")
LEVEL = Spec(float, "Level", "At 0 dB all voices are equally loud.", (-30, 30), "dB")
SPACING = Spec(float, "Microphone spacing", "The distance between the two microphones.", (1, 200), "cm")
PAPER_SPACING_CM = 20.0

_PAPER_ANGLES = {2: (45.0, 150.0), 3: (25.0, 90.0, 150.0)}
_SPEED_OF_SOUND = 343.0  # metres per second
_REACH = 64  # samples to either side of the fractional delay's centre
_BLOCK = 2**16


@dataclass(frozen=True)
class Placement:
    """One voice and where it stands. Two channels are averaged."""

    voice: Recording
    degrees: float
    level_db: float = 0.0


@dataclass(frozen=True)
class Recipe:
    """What a mixture was made of, from left to right."""

    placements: tuple[Placement, ...]
    spacing_cm: float


@dataclass(frozen=True)
class Mixture:
    """A recording whose parts are known. Talkers run left to right."""

    recording: Recording
    images: tuple[Sound, ...]  # each talker alone at both microphones; they sum to the recording
    recipe: Recipe


def spread_angles(talkers: int) -> tuple[float, ...]:
    """The paper's angles, or for other counts those whose delays are evenly spaced."""
    cosines = ((talkers - 1 - 2 * index) / talkers for index in range(talkers))
    return _PAPER_ANGLES.get(talkers) or tuple(float(round(math.degrees(math.acos(cosine)))) for cosine in cosines)


def free_angle(taken: Sequence[float]) -> float:
    """The angle whose delay is farthest from all that are taken."""

    def room_at(degrees: float) -> float:
        return min((abs(math.cos(math.radians(degrees)) - math.cos(math.radians(other))) for other in taken), default=0)

    return max(range(15, 166, 5), key=room_at)


def mix_steps(placements: Sequence[Placement], spacing_cm: float = PAPER_SPACING_CM) -> Work[Mixture]:
    """Mix at the voices' highest rate, for as long as the longest lasts, and without clipping."""
    if not 1 <= len(placements) <= MAX_TALKERS:
        raise InputError(f"A mixture takes 1 to {MAX_TALKERS} voices.")
    spacing_cm = SPACING.checked(spacing_cm)
    placements = sorted(placements, key=lambda placement: ANGLE.checked(placement.degrees))
    rate = max(placement.voice.sound.rate for placement in placements)
    length = round(rate * max(placement.voice.sound.seconds for placement in placements))
    require_scratch(length * (3 * len(placements) + 2), "The mixture")
    voices, gains, peak = [], [], 0.0
    for index, placement in enumerate(placements):
        share = 0.3 / len(placements)
        voice, rms, top = yield from part(_one_channel(placement.voice, rate), index * share, (index + 1) * share)
        voices.append(voice)
        gains.append(10 ** (LEVEL.checked(placement.level_db) / 20) / rms)
        peak += gains[-1] * top
    travel = spacing_cm / 100 / _SPEED_OF_SOUND * rate  # samples from one microphone to the other
    lags = [travel / 2 * math.cos(math.radians(placement.degrees)) for placement in placements]
    total, images = Sound(rate, 2), tuple(Sound(rate, 2) for _ in voices)
    for first in range(0, length, _BLOCK):
        stop = min(first + _BLOCK, length)
        blocks = [
            (0.9 * gain / peak * np.array([_delayed(voice, first, stop, side * lag) for side in (-1, 1)]))
            for voice, gain, lag in zip(voices, gains, lags, strict=True)
        ]
        for sound, block in zip((*images, total), (*blocks, sum(blocks)), strict=True):
            sound.append(np.asarray(block, np.float32))
        yield 0.3 + 0.7 * stop / length
    return Mixture(Recording(total, "Mixture", (1, 2), 2), images, Recipe(tuple(placements), spacing_cm))


def _one_channel(voice: Recording, rate: int) -> Work[tuple[Sound, float, float]]:
    """The voice in one channel at `rate`, with its root mean square while it is heard, and its peak."""
    require_sound(voice)
    source, single = voice.sound, Sound(rate, 1)
    resampler = soxr.ResampleStream(source.rate, rate, 1) if source.rate != rate else None
    frame, peak, powers = rate // 20, 0.0, []
    for first in range(0, source.length, _BLOCK):
        stop = min(first + _BLOCK, source.length)
        block = source.read(first, stop).mean(axis=0)
        block = resampler.resample_chunk(block, stop == source.length) if resampler else block
        single.append(block[None])
        peak = max(peak, float(np.abs(block).max(initial=0)))
        powers.append(block[: len(block) // frame * frame].reshape(-1, frame).var(axis=1, dtype=np.float64))
        yield stop / source.length
    power = np.concatenate(powers)
    if not power.any():
        raise InputError(f"The two channels of {voice.name} cancel each other. Save one of them as a file of its own.")
    return single, math.sqrt(power[power >= power.mean() / 100].mean()), peak


def _delayed(voice: Sound, first: int, stop: int, delay: float) -> Doubles:
    """Samples of the voice after a delay of any number of samples, by a windowed sinc."""
    whole = round(delay)
    offsets = np.arange(-_REACH, _REACH + 1) - (delay - whole)
    taps = np.sinc(offsets) * np.cos(np.pi / 2 * offsets / (_REACH + 1)) ** 4
    return np.convolve(voice.read(first - whole - _REACH, stop - whole + _REACH)[0], taps, "valid")
