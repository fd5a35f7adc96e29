"""Find steady tones, such as mains hum and its harmonics, and follow them through the speech above them.

A tone gives itself away by a phase that advances evenly for seconds, which no voice does. Its amplitude and phase are
then tracked by a smoother that trusts each frame as far as the speech leaves it clear. What gets subtracted is a
fraction of a hertz wide, so a voice at the same pitch stays whole.
"""

import numpy as np

from engine.arrays import Doubles, Floats, Spectrum
from engine.audio.fourier import fast_length
from engine.audio.stft import Stft
from engine.conditioning.survey import whole_frames
from engine.separation.method import RATE

STFT = Stft(1024, overlap=2)

_FRAME_RATE = RATE / STFT.hop
_BINS = slice(2, 256)  # 30 Hz to 4 kHz
_SEGMENT = 128  # frames over which the mains hold their frequency
_SHORTEST = 60  # frames; in less, a held vowel would pass for a tone
_STEADY = 0.1  # squared coherence of the phase
_MATTERS = 10 ** (-30 / 10)  # of a channel's power, all tones together
_WANDER = 3e-6  # per hertz: how much a tone's complex amplitude may bend from frame to frame


def tone_frequencies(spectrum: Spectrum) -> Doubles:
    """The tones in a `survey` with `STFT`, in hertz. There are none if together they are too weak to matter."""
    channels, _, frames = spectrum.shape
    if frames < _SHORTEST:
        return np.empty(0)
    segments = max(round(frames / _SEGMENT), 1)
    band = spectrum[:, _BINS, : frames // segments * segments]
    size = np.abs(band)
    floor = np.sort(size, axis=-1)[..., size.shape[-1] // 2]
    total = np.einsum("cbt,cbt->c", size, size)[:, None] / size.shape[-1] + 1e-30
    bins = np.flatnonzero((floor**2 > 0.03 * _MATTERS * total).any(axis=0))
    phases = (band[:, bins] * (1 / (size[:, bins] + 1e-20))).reshape(channels, len(bins), segments, frames // segments)
    turns = 2 * fast_length(phases.shape[-1])
    coherence = (np.abs(np.fft.fft(phases, turns, norm="forward")) ** 2).mean(axis=2) * (turns / phases.shape[-1]) ** 2
    turn = coherence.sum(axis=0).argmax(axis=-1)
    steadiness = coherence[:, np.arange(len(bins)), turn]
    power = np.zeros((channels, band.shape[1] + 2))
    power[:, bins + 1] = (
        np.where(steadiness > _STEADY * (1 + _SHORTEST / frames), steadiness, 0) * floor[:, bins] ** 2 / total
    )
    if power.sum(axis=1).max() < _MATTERS:
        return np.empty(0)
    both = power.sum(axis=0)
    peaks = (both[bins + 1] > both[bins]) & (both[bins + 1] >= both[bins + 2])
    centres, aliases = STFT.frequencies(RATE)[_BINS][bins[peaks]], turn[peaks] * _FRAME_RATE / turns
    return aliases + _FRAME_RATE * np.round((centres - aliases) / _FRAME_RATE)


def tones_at(frequencies: Doubles, samples: Floats) -> Floats:
    """The tones at about these frequencies in (channels, samples), as a sound of the same shape."""
    channels, length = samples.shape
    steps = 2 * np.pi * frequencies / RATE
    waves = np.exp(1j * np.outer(np.arange(STFT.size) - STFT.hop, steps))
    carriers = np.exp(1j * np.outer(np.arange(STFT.frames(length)) * STFT.hop, steps))
    probes = (waves.conj() * STFT.window[:, None] * (2 / STFT.window.sum())).astype(np.complex64)
    seen = (np.ascontiguousarray(whole_frames(samples, STFT)) @ probes.view(np.float32)).view(np.complex64)
    seen = seen * carriers[1 : seen.shape[1] + 1].conj()
    amplitudes = np.empty((channels, *carriers.shape), np.complex128)
    for channel, tone in np.ndindex(channels, len(steps)):
        wander = _WANDER * max(float(frequencies[tone]), 100)
        amplitudes[channel, :, tone] = _tracked(seen[channel, :, tone], len(carriers), wander)
    fade = 1 - np.abs(np.arange(STFT.size) - STFT.hop) / STFT.hop
    shapes = (waves.conj() * fade[:, None]).astype(np.complex64).view(np.float32)
    pieces = (amplitudes * carriers).astype(np.complex64).view(np.float32) @ shapes.T
    return (pieces[:, :-1, STFT.hop :] + pieces[:, 1:, : STFT.hop]).reshape(channels, -1)[:, :length]


def _tracked(seen: Spectrum, frames: int, wander: float) -> Spectrum:
    """A Whittaker smoother, reweighted by its own misfit. `seen` begins at the second of the frames."""
    from scipy.linalg import solveh_banded  # slow to import, and most recordings have no hum

    scale = np.median(np.abs(seen)) + 1e-20
    inside = slice(1, len(seen) + 1)
    target, weights = np.zeros(frames, np.complex128), np.zeros(frames)
    target[inside] = seen / scale
    bend = np.zeros((3, frames))
    bend[0, 2:] = 1
    bend[1, 1:] = np.convolve(np.ones(frames - 2), [-2, -2])
    bend[2] = np.convolve(np.ones(frames - 2), [1, 4, 1])
    track = np.zeros_like(target)
    for _ in range(4):
        misfit = np.convolve(np.abs(target - track)[inside] ** 2, [0.3, 0.4, 0.3], "same")
        weights[inside] = 1 / (misfit + 1e-5)
        system = bend / wander**2
        system[2] += weights
        track = solveh_banded(system, weights * target, check_finite=False)
    return track * scale
