"""Find each talker's turns.

A talker speaks where their track is near its own loud level, clear of its noise, and more than what the other tracks
could have leaked into it. A turn must pass these tests well somewhere, and lasts for as long as it passes them at all.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Doubles, Floats
from engine.audio.fourier import windowed_rfft
from engine.audio.sound import Sound
from engine.steps import Work

_FRAME_SECONDS = 0.02
_PAUSE_SECONDS = 0.3  # a shorter silence does not end a turn
_SHORTEST_SECONDS = 0.1
_SAMPLES_PER_STEP = 2**18


class _Bar(NamedTuple):
    """In decibels."""

    below_loud: float
    below_others: float
    above_noise: float


_BEGIN = _Bar(18, 9, 9)
_GO_ON = _Bar(30, 18, 5)


class Turn(NamedTuple):
    """A stretch of one talker's speech, in seconds on the recording's timeline."""

    talker: int
    start: float
    stop: float


def turn_steps(tracks: Sequence[Sound], start: int = 0) -> Work[tuple[Turn, ...]]:
    """The turns in the talkers' tracks, which begin at sample `start` of the recording, in the order of time."""
    length = min((track.length for track in tracks), default=0)
    if not length:
        return ()
    rate = tracks[0].rate
    frame = round(_FRAME_SECONDS * rate)
    step = _SAMPLES_PER_STEP // frame * frame
    pieces = []
    for first in range(0, length, step):
        stop = first + min(step, -(-(length - first) // frame) * frame)
        pieces.append([_speech_power(track.read(first, stop), frame, rate) for track in tracks])
        yield min(stop / length, 1)
    power = np.concatenate(pieces, axis=1)
    turns = [
        Turn(talker, (start + first * frame) / rate, (start + min(stop * frame, length)) / rate)
        for talker, (sure, likely) in enumerate(zip(_passes(power, _BEGIN), _passes(power, _GO_ON), strict=True))
        for first, stop in _stretches(sure, likely)
    ]
    return tuple(sorted(turns, key=lambda turn: turn.start))


def _speech_power(samples: Floats, frame: int, rate: int) -> Doubles:
    """Each frame's power from about 150 Hz to 4 kHz, which rumble and hiss hardly reach."""
    frames = samples.reshape(len(samples), -1, frame)
    spectrum = windowed_rfft(frames, np.hanning(frame).astype(np.float32))
    band = spectrum[..., round(150 * frame / rate) : round(4000 * frame / rate)].astype(np.complex128)
    return np.vecdot(band, band).real.sum(axis=0)


def _passes(power: Doubles, bar: _Bar) -> NDArray[np.bool_]:
    """Which frames of (talkers, frames) pass the bar."""
    padded = np.pad(power, ((0, 0), (1, 1)), "edge")
    power = padded[:, :-2] + padded[:, 1:-1] + padded[:, 2:]
    total = power.sum(axis=0)
    # Weighting frames by their amplitude finds the level of speech, however rarely the talker speaks.
    ranked = np.sort(power)
    energy = np.cumsum(ranked**0.5, axis=1)
    loud = np.take_along_axis(ranked, (energy >= 0.7 * energy[:, -1:]).argmax(axis=1)[:, None], axis=1)
    heard = total > 1e-9 * loud.max()
    noise = np.quantile(power[:, heard], 0.1, axis=1)[:, None] if heard.any() else loud
    below_loud, below_others, above_noise = (10 ** (decibels / 10) for decibels in bar)
    least = np.maximum(loud / below_loud, (total - power) / below_others)
    return power > np.maximum(least, np.minimum(noise * above_noise, loud / 4))


def _stretches(sure: NDArray[np.bool_], likely: NDArray[np.bool_]) -> list[tuple[int, int]]:
    """Runs of likely frames that hold a sure one, joined over short pauses."""
    joined: list[tuple[int, int]] = []
    for first, stop in np.flatnonzero(np.diff(likely, prepend=False, append=False)).reshape(-1, 2).tolist():
        if sure[first:stop].any():
            if joined and (first - joined[-1][1]) * _FRAME_SECONDS < _PAUSE_SECONDS:
                first = joined.pop()[0]
            joined.append((first, stop))
    return [(first, stop) for first, stop in joined if (stop - first) * _FRAME_SECONDS >= _SHORTEST_SECONDS]
