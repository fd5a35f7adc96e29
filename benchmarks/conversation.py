"""A conversation of any length with a known truth, made piece by piece so that an hour needs no memory.

Three people take turns and overlap. The second says nothing from 25% to 65% of the way, and the third nothing before
70%. Everyone is silent from 40% to 48%. Halfway, the first talker moves by 5 degrees, or the dummy head turns by 5.
In a conversation of less than a minute, all three speak throughout.
"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyroomacoustics as pra
import scipy.signal
import soundfile
import soxr

from benchmarks.generator import RATE

PIECE_SECONDS = 10
PLACES = {  # spacing in metres and RT60 in seconds
    "dummy head": None,
    "20 cm, RT60 0.3 s": (0.2, 0.3),
    "6 cm, RT60 0.2 s": (0.06, 0.2),
    "80 cm, RT60 0.25 s": (0.8, 0.25),
}

_AZIMUTHS = np.array([-45, 0, 40])
_TURN = 5
_NOISE = 10 ** (-35 / 20)
_LEVEL = 0.03


class Conversation:
    """`seed` chooses the voices, their seats and their words."""

    def __init__(self, data: Path, place: str, seconds: float, rate: int = RATE, seed: int = 0) -> None:
        self.seconds, self.rate, self._seed = seconds, rate, seed
        rng = np.random.default_rng(seed)
        files = rng.permutation(sorted((data / "voices").glob("*.flac")))[:3]
        self._voices = [voice / voice.std() for voice in (soundfile.read(file, dtype="float32")[0] for file in files)]
        seats = rng.permutation(_AZIMUTHS)
        moved = seats + _TURN * (np.array([1, 0, 0]) if PLACES[place] else 1)
        self._responses = [[_response(data, place, azimuth) for azimuth in half] for half in (seats, moved)]

    def pieces(self) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Consecutive pieces: the mixture (channels, samples) and the truth (talkers, channels, samples)."""
        count = int(np.ceil(self.seconds / PIECE_SECONDS))
        for index in range(count):
            rng, share = np.random.default_rng([self._seed, index]), (index + 0.5) / count
            present = [0, *[1] * (not 0.25 < share < 0.65), *[2] * (share > 0.7)] if not 0.4 < share < 0.48 else []
            present = present if self.seconds >= 60 else [0, 1, 2]
            images = np.zeros((3, 2, PIECE_SECONDS * self.rate), np.float32)
            for talker, dry in self._turns(rng, present, min(self.seconds, PIECE_SECONDS - 0.5)).items():
                image = scipy.signal.oaconvolve(dry[None], self._responses[share > 0.5][talker], axes=1)[:, : len(dry)]
                images[talker] = _LEVEL * soxr.resample(image.T, RATE, self.rate).T
            mix = images.sum(axis=0) + np.float32(_LEVEL * _NOISE) * rng.standard_normal(images.shape[1:], np.float32)
            kept = round((self.seconds - index * PIECE_SECONDS) * self.rate)
            yield mix[:, :kept], images[..., :kept]

    def write(self, path: Path) -> Path:
        """Save the mixture as 24-bit WAV."""
        with soundfile.SoundFile(path, "w", self.rate, 2, "PCM_24") as file:
            for mix, _ in self.pieces():
                file.write(mix.T)
        return path

    def _turns(self, rng: np.random.Generator, present: list[int], seconds: float) -> dict[int, np.ndarray]:
        """Each speaks once in a piece, and for at least a second together with the one before."""
        dry = {}
        for turn, talker in enumerate(rng.permutation(present)):
            start, stop = seconds * (turn + np.array([0, 1])) / len(present) + np.array([-1, 1]) * rng.uniform(
                0.5, 2, 2
            )
            start, stop = round(max(start, 0) * RATE), round(min(stop, seconds) * RATE)
            words = self._voices[talker][rng.integers(len(self._voices[talker]) - stop) :][: stop - start]
            dry[talker] = np.zeros(PIECE_SECONDS * RATE, np.float32)
            dry[talker][start:stop] = words * scipy.signal.windows.tukey(len(words), 0.02)
        return dry


def _response(data: Path, place: str, azimuth: int) -> np.ndarray:
    """Shape (2, taps), with unit energy."""
    if PLACES[place] is None:
        response = soundfile.read(data / f"head_responses/az{azimuth:+03d}.wav")[0].T
    else:
        (spacing, rt60), size, centre = PLACES[place], [6, 5, 2.8], np.array([2.9, 2.1, 1.2])
        absorption, order = pra.inverse_sabine(rt60, size)
        room = pra.ShoeBox(size, fs=RATE, materials=pra.Material(absorption), max_order=min(order, 30))
        room.add_microphone_array(centre[:, None] + np.outer([1, 0, 0], [-spacing / 2, spacing / 2]))
        room.add_source(centre + 1.2 * np.array([np.sin(np.radians(azimuth)), np.cos(np.radians(azimuth)), 0.1]))
        room.compute_rir()
        response = np.array([side[0][: min(len(side[0]) for side in room.rir)] for side in room.rir])
    return (response / np.sqrt(np.sum(response**2) / 2)).astype(np.float32)
