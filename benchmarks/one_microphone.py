"""Separation from one microphone, beside KL-NMF and noisereduce.

    python -m benchmarks.one_microphone DATA [--only talkers noise speed]

DATA holds `scenes/`, `noise/`, and in `voices/` other speech by each talker of the sets `paper2` and `paper3`.
"""

import argparse
import functools
import statistics
import timeit
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from unittest import mock

import noisereduce
import numpy as np
import soundfile
from sklearn.decomposition import non_negative_factorization

import engine
from benchmarks.scenes import Scene, load_scenes
from benchmarks.table import print_table
from engine.audio.stft import Stft
from engine.mono.refine import plain_masks
from engine.separation.method import RATE
from engine.voices.voice import Voice

STFT = Stft(1024)
ATOMS = 40  # of KL-NMF, for each voice
SNR_DB = 5
NOISE_EXAMPLE = 2 * RATE


def _read(path: Path) -> np.ndarray:
    return soundfile.read(path, dtype="float32")[0]


def _sdr(truth: np.ndarray, estimate: np.ndarray) -> float:
    """Mean image SDR in dB. Tracks count in the order given, so voices that are mistaken for each other score badly."""
    return float(np.mean(10 * np.log10(np.square(truth).sum(axis=-1) / np.square(truth - estimate).sum(axis=-1))))


def _without_network(run: Callable[..., np.ndarray]) -> Callable[..., np.ndarray]:
    return mock.patch("engine.mono.fit.refined_masks", lambda _, sources, parts: iter([plain_masks(parts)]))(run)


def _ideal(parts: np.ndarray) -> np.ndarray:
    """Each part by its share of the power, which only the truth can tell."""
    spectra = STFT.forward(parts)
    power = np.square(np.abs(spectra)) + 1e-20
    return STFT.inverse(power / power.sum(axis=0) * spectra.sum(axis=0), parts.shape[1])


def _factorized(magnitudes: np.ndarray, **options: object) -> tuple[np.ndarray, np.ndarray]:
    with warnings.catch_warnings(action="ignore"):  # that it stops before it has converged
        return non_negative_factorization(magnitudes.T, solver="mu", beta_loss=1, random_state=0, **options)[:2]


@functools.cache
def _atoms(path: Path) -> np.ndarray:
    return _factorized(np.abs(STFT.forward(_read(path)[: 60 * RATE])), n_components=ATOMS, init="random")[1]


@functools.cache
def _voice(path: Path, seconds: int) -> Voice:
    return engine.learn(_read(path)[: seconds * RATE], RATE)


def kl_nmf(mix: np.ndarray, examples: list[Path]) -> np.ndarray:
    """Supervised NMF of magnitudes from 60 s of each voice, with masks of the models' shares of the power."""
    spectrum, atoms = STFT.forward(mix), np.stack([_atoms(path) for path in examples])
    gains, _ = _factorized(np.abs(spectrum), H=np.vstack(atoms), n_components="auto", update_H=False)
    power = np.einsum("vab,fva->vbf", atoms, gains.reshape(len(gains), -1, ATOMS)) ** 2 + 1e-20
    return STFT.inverse(power / power.sum(axis=0) * spectrum, len(mix))


def mono(mix: np.ndarray, examples: list[Path], seconds: int, known: slice = slice(None)) -> np.ndarray:
    """With the voices that are `known`. One talker more may be left to "everything else"."""
    tracks = engine.separate(
        mix, RATE, voices=[_voice(path, seconds) for path in examples[known]], talkers=len(examples)
    )
    return tracks.talkers[:, 0]


def talkers(data: Path, scenes: list[Scene]) -> None:
    methods = {
        "KL-NMF, 60 s of each voice": kl_nmf,
        "`mono`, 60 s of each voice": functools.partial(mono, seconds=60),
        "`mono`, 60 s, dictionaries alone": _without_network(lambda *given: mono(*given, 60)),
        "`mono`, 110 s of each voice": functools.partial(mono, seconds=110),
        "`mono`, 5 s of each voice": functools.partial(mono, seconds=5),
        "`mono`, 60 s of all voices but the last": functools.partial(mono, seconds=60, known=slice(-1)),
        "`mono`, 5 s of all voices but the last": functools.partial(mono, seconds=5, known=slice(-1)),
    }
    two, three = (
        [(scene.images[:, 0], _examples(data, scene)) for scene in scenes if scene.group == name]
        for name in ("paper2", "paper3")
    )
    sets = [two, three, [(_in_turns(examples), examples) for _, examples in two]]

    def cells(tracks: Callable[[np.ndarray, list[Path]], np.ndarray]) -> list[str]:
        scores = [[_sdr(truth, tracks(truth, examples)) for truth, examples in cases] for cases in sets]
        return [f"{np.mean(each):.1f} ({min(each):.1f})" for each in scores]

    rows = [
        [name, *cells(lambda truth, examples, run=run: run(truth.sum(axis=0), examples))]
        for name, run in methods.items()
    ]
    rows.append(["ideal mask", *cells(lambda truth, _: _ideal(truth))])
    print_table("Mean (and worst) image SDR in dB", ["method", "2 at once", "3 at once", "2 in turns"], rows)


def _in_turns(files: list[Path]) -> np.ndarray:
    """The last 10 s of two talkers' files, which `mono` does not learn. Turns last 2.5 s, and overlap by a tenth."""
    swing = np.sin(2 * np.pi * np.arange(10 * RATE, dtype=np.float32) / (5 * RATE))
    speech = [_read(path)[-len(swing) :] for path in files]
    return np.stack(speech) / np.std(speech, axis=1, keepdims=True) * np.clip(20 * np.stack([swing, -swing]) + 3, 0, 1)


def _examples(data: Path, scene: Scene) -> list[Path]:
    return [data / "voices" / f"{name}.flac" for name in scene.truth["voices"]]


def _noisy(path: Path, scenes: list[Scene]) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Speech and noise as (2, samples), with the noise that came just before. Stretches are spread over the file."""
    noise, speech = _read(path), [image[0] for scene in scenes if scene.group == "paper2" for image in scene.images]
    starts = np.linspace(NOISE_EXAMPLE, len(noise) - len(speech[0]), len(speech)).astype(int)
    for own, start in zip(speech, starts, strict=True):
        heard = noise[start : start + len(own)]
        gain = own.std() / heard.std() / 10 ** (SNR_DB / 20)
        yield np.stack([own, heard * gain]), noise[start - NOISE_EXAMPLE : start] * gain


def denoised(parts: np.ndarray, example: np.ndarray) -> np.ndarray:
    return engine.separate(parts.sum(axis=0), RATE, noise=engine.learn(example, RATE)).talkers[0, 0]


def gated(parts: np.ndarray, example: np.ndarray, **options: object) -> np.ndarray:
    return noisereduce.reduce_noise(parts.sum(axis=0), RATE, y_noise=example, **options)


def noise(data: Path, scenes: list[Scene]) -> None:
    methods = {
        "noisereduce, defaults": gated,
        "noisereduce, stationary": functools.partial(gated, stationary=True),
        "noisereduce, stationary, no smoothing of the mask": functools.partial(
            gated, stationary=True, freq_mask_smooth_hz=None, time_mask_smooth_ms=None
        ),
        "`mono`": denoised,
        "`mono`, dictionaries alone": _without_network(denoised),
        "ideal mask": lambda parts, _: _ideal(parts)[0],
    }
    paths, rows = sorted((data / "noise").glob("*.flac")), []
    for name, run in methods.items():
        gains = [
            np.mean([_sdr(parts[0], run(parts, example)) - SNR_DB for parts, example in _noisy(path, scenes)])
            for path in paths
        ]
        rows.append([name, *(f"{gain:+.1f}" for gain in (*gains, np.mean(gains)))])
    print_table(f"Gain in dB for speech at {SNR_DB} dB SNR", ["method", *(path.stem for path in paths), "mean"], rows)


def speed(data: Path, scenes: list[Scene]) -> None:
    scene = next(scene for scene in scenes if scene.group == "paper2")
    examples, case = _examples(data, scene), next(_noisy(min((data / "noise").glob("*.flac")), scenes))
    minute = _read(examples[0])[: 60 * RATE]
    jobs = {
        "learn 60 s of a voice": (lambda: engine.learn(minute, RATE), lambda: _atoms.__wrapped__(examples[0])),
        "separate 5 s of two voices": (
            lambda: mono(scene.mix[0], examples, 60),
            lambda: kl_nmf(scene.mix[0], examples),
        ),
        "learn a noise, and clean 5 s": (lambda: denoised(*case), lambda: gated(*case, stationary=True)),
    }
    rows = [
        [name, *(f"{statistics.median(timeit.repeat(run, number=1, repeat=4)[1:]):.3f}" for run in runs)]
        for name, runs in jobs.items()
    ]
    print_table("Seconds", ["task", "Talkapart", "KL-NMF or noisereduce"], rows)


def main() -> None:
    parts = {"talkers": talkers, "noise": noise, "speed": speed}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    options = parser.parse_args()
    scenes = load_scenes(options.data / "scenes")
    for part in options.only:
        parts[part](options.data, scenes)


if __name__ == "__main__":
    main()
