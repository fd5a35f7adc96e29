"""Random scenes with a known truth: rooms, dummy heads, coincident pairs and panned mixes, with their accidents.

The data folder holds `speech/` (one talker a file), `noise/` and `head_responses/`, all at 16 kHz. Seeds from
`FRESH` up use a fifth of the talkers, which lower seeds never use; nothing is tuned or trained on them.
"""

import functools
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pyroomacoustics as pra
import scipy.signal
import soundfile
from pyroomacoustics.directivities import Cardioid, DirectionVector

from benchmarks.furnished import furnished_responses
from benchmarks.scenes import Scene

RATE = 16_000
FRESH = 1_000_000
KINDS = ("room", "talk", "room", "head", "room", "xy", "room", "talk", "free", "panned")
TALKERS = (2, 3, 1, 3, 2, 4, 3)  # its length shares no factor with that of KINDS
_NO_RUMBLE = scipy.signal.butter(6, 70, "highpass", fs=RATE, output="sos")  # many voices were recorded with some


def generate(
    data: Path,
    seed: int,
    talkers: int | None = None,
    disguise: Callable | None = None,
    restless: bool = False,
    furnished: bool = False,
) -> Scene:
    """The scene of this seed. Consecutive seeds cycle through the kinds and the numbers of talkers.

    `disguise(rng, voice)` may change each dry voice first. `restless` talkers move by about 5 degrees at some time.
    `furnished` rooms are those of `furnished.py`, in place of a shoebox with spaced microphones.
    """
    rng = np.random.default_rng(seed)
    kind, talkers = KINDS[seed % len(KINDS)], talkers or TALKERS[seed % len(TALKERS)]
    moved = _responses(np.random.default_rng(seed), Path(data), kind, talkers, furnished, 5)[0] if restless else []
    responses, truth = _responses(rng, Path(data), kind, talkers, furnished)
    voices = [
        voice for index, voice in enumerate(_folder(Path(data) / "speech")) if (index % 5 == 0) == (seed >= FRESH)
    ]
    chosen = [voices[index] for index in rng.choice(len(voices), talkers, replace=False)]
    chosen = [scipy.signal.sosfilt(_NO_RUMBLE, voice) for voice in chosen]
    if disguise:
        chosen = [disguise(rng, voice) for voice in chosen]
    dry = _take_turns(rng, chosen) if kind == "talk" else _all_at_once(rng, chosen)
    length = dry.shape[1]
    images = np.array([_through(voice, response) for voice, response in zip(dry, responses[:talkers], strict=True)])
    for image, voice, response in zip(images, dry, moved, strict=False):
        at = np.searchsorted(np.cumsum(voice**2), rng.uniform(0.3, 0.7) * np.sum(voice**2))
        image += np.clip((np.arange(length) - at) / 4000, 0, 1) * (_through(voice, response) - image)
    images *= (10 ** (rng.uniform(-3, 3, talkers) / 20) / images.std(axis=(1, 2)))[:, None, None]

    noise = np.zeros((2, length))
    level = images.sum(axis=0).std()
    if kind == "talk" or (kind != "panned" and rng.random() < 0.5):
        truth["snr_db"] = round(rng.uniform(15, 35))
        noise += level * 10 ** (-truth["snr_db"] / 20) * _noise(rng, Path(data), responses[talkers:], truth, length)
    if kind != "panned" and rng.random() < 0.25:
        truth["rumble_db"] = round(rng.uniform(-25, -5))
        lowpass = scipy.signal.butter(4, rng.uniform(20, 50), fs=RATE, output="sos")
        rumble = scipy.signal.sosfilt(lowpass, rng.standard_normal(length) + 0.3 * rng.standard_normal((2, length)))
        noise += level * 10 ** (truth["rumble_db"] / 20) * rumble / rumble.std()
    gains = 0.03 / level * 10 ** (rng.uniform(-2, 2, (2, 1)) / 20)
    mix = gains * (images.sum(axis=0) + noise)
    truth["talkers"] = talkers
    return Scene(f"{kind}/{seed}", kind, mix.astype(np.float32), (gains * images).astype(np.float32), RATE, truth)


def fresh_scenes(data: Path, count: int) -> list[Scene]:
    """Scenes that nothing was tuned on. Every other cycle of kinds and talkers is furnished."""
    cycle = len(KINDS) * len(TALKERS)
    return [generate(data, FRESH + number, furnished=number // cycle % 2 == 1) for number in range(count)]


@functools.cache
def _folder(folder: Path) -> list[np.ndarray]:
    return [soundfile.read(path, dtype="float32")[0] for path in sorted(folder.glob("*.flac"))]


def _through(signal: np.ndarray, response: np.ndarray) -> np.ndarray:
    return scipy.signal.fftconvolve(signal[None], response, axes=1)[:, : len(signal)]


def _apart(rng: np.random.Generator, count: int, low: float, high: float, gap: float) -> np.ndarray:
    """Sorted values between `low` and `high`, at least `gap` from each other."""
    gap = min(gap, 0.9 * (high - low) / max(count - 1, 1))
    return np.sort(rng.uniform(low, high - gap * (count - 1), count)) + gap * np.arange(count)


def _all_at_once(rng: np.random.Generator, voices: list[np.ndarray]) -> np.ndarray:
    length = round(rng.uniform(5, 7) * RATE)
    return np.array([np.resize(np.roll(voice, rng.integers(len(voice))), length) for voice in voices])


def _take_turns(rng: np.random.Generator, voices: list[np.ndarray]) -> np.ndarray:
    """Each speaks twice. A turn starts from a second before the last one ends to half a second after."""
    dry = np.zeros((len(voices), 9 * len(voices) * RATE))
    pieces = [np.split(voice, [round(rng.uniform(0.3, 0.7) * len(voice))]) for voice in voices]
    order, at, end = rng.permutation(len(voices)), RATE // 4, 0
    for turn in range(2):
        for talker in order:
            piece = pieces[talker][turn]
            dry[talker, at : at + len(piece)] += piece * scipy.signal.windows.tukey(len(piece), 0.02)
            end = at + len(piece)
            at = end + round(rng.uniform(-1, 0.5) * RATE)
    return dry[:, : end + RATE // 2]


def _responses(
    rng: np.random.Generator, data: Path, kind: str, talkers: int, furnished: bool, turn: int = 0
) -> tuple[list[np.ndarray], dict]:
    """Responses of shape (2, taps), left to right for each talker, and then for any sources of noise."""
    if kind == "panned":
        pans = np.radians(_apart(rng, talkers, 5, 85, 15))
        return [np.array([[np.cos(pan)], [np.sin(pan)]]) for pan in pans], {"spacing_m": 0.0}
    if kind == "head":
        azimuths = 5 * np.round(_apart(rng, talkers, -70, 70, 25) / 5).astype(int)
        azimuths -= turn * np.sign(azimuths)
        paths = [
            data / f"head_responses/az{azimuth:+03d}.wav" for azimuth in (*azimuths, *5 * rng.integers(-14, 15, 2))
        ]
        return [soundfile.read(path)[0].T for path in paths], {"spacing_m": 0.2, "azimuth_deg": azimuths.tolist()}

    spacing = 0.0 if kind == "xy" else float(np.exp(rng.uniform(np.log(0.02), np.log(1.3))))
    rt60 = 0.0 if kind == "free" else rng.uniform(0.15, 0.5)
    if furnished and rt60 and spacing:
        azimuths = _apart(rng, talkers, 20, 160, 24) + turn
        truth = {
            "spacing_m": round(spacing, 3),
            "rt60_s": round(1.3 * rt60, 2),
            "azimuth_deg": azimuths.round().tolist(),
        }
        return furnished_responses(rng, np.append(azimuths, rng.uniform(0, 180)), spacing, 1.3 * rt60, RATE), truth
    size = rng.uniform((4.5, 4.5, 2.5), (8, 7, 3.3))
    room = pra.ShoeBox(size, fs=RATE, max_order=0)
    if rt60:
        absorption, order = pra.inverse_sabine(rt60, size)
        room = pra.ShoeBox(size, fs=RATE, materials=pra.Material(absorption), max_order=min(order, 32))
    centre = np.append(size[:2] / 2 + rng.uniform(-0.4, 0.4, 2), rng.uniform(0.9, 1.5))
    facing = rng.uniform(0, 360)

    def towards(azimuth: float, distance: float, height: float = 0.0) -> np.ndarray:
        angle = np.radians(facing + azimuth)
        return centre + np.array([distance * np.cos(angle), distance * np.sin(angle), height])

    patterns = None
    if kind == "xy":
        patterns = [Cardioid(DirectionVector((facing + azimuth) % 360, 90)) for azimuth in (45, 135)]
    positions = np.array([towards(0, spacing / 2), towards(180, spacing / 2)]).T
    room.add_microphone_array(pra.MicrophoneArray(positions, RATE, directivity=patterns))
    azimuths = _apart(rng, talkers, 20, 160, 24) + turn
    for azimuth in azimuths:
        room.add_source(towards(azimuth, rng.uniform(0.8, 1.7), rng.uniform(-0.1, 0.4)))
    room.add_source(size * np.where(rng.random(3) < 0.5, 0.08, 0.92))
    room.compute_rir()
    responses = []
    for left, right in zip(*room.rir, strict=True):
        taps = max(len(left), len(right))
        responses.append(np.array([np.pad(side, (0, taps - len(side))) for side in (left, right)]))
    return responses, {
        "spacing_m": round(spacing, 3),
        "rt60_s": round(rt60, 2),
        "azimuth_deg": azimuths.round().tolist(),
    }


def _noise(rng: np.random.Generator, data: Path, responses: list[np.ndarray], truth: dict, length: int) -> np.ndarray:
    """Recorded or coloured noise of unit power: diffuse, or from a far corner of the room."""

    def draw() -> np.ndarray:
        if colour < 0.5:
            recorded = _folder(data / "noise")
            piece = recorded[int(2 * colour * len(recorded))]
            return np.resize(np.roll(piece, rng.integers(len(piece))), length)
        return scipy.signal.lfilter([1], [1, -1.96 * (colour - 0.5)], rng.standard_normal(length))

    colour = rng.random()
    if rng.random() < 0.3:
        noise = sum(_through(draw(), response) for response in responses)
    else:
        first, second = np.fft.rfft([draw(), draw()])
        spacing = truth["spacing_m"]
        coherence = np.sinc(2 * spacing * np.fft.rfftfreq(length, 1 / RATE) / 343) * (1 if spacing else 0.75)
        coherence *= rng.choice([0, 0.99, 0.99])
        noise = np.fft.irfft([first, coherence * first + np.sqrt(1 - coherence**2) * second], length)
    return noise / noise.std()
