"""Find the rumble of traffic, wind and handling, which is loudest below the deepest voice."""

import numpy as np

from engine.arrays import Floats, Spectrum
from engine.audio.stft import Stft
from engine.separation.method import RATE

_STFT = Stft(2048)
_MATTERS = 10 ** (-33 / 10)  # of the power above the rumble
_GUSTS_MATTER = 10 ** (-20 / 10)  # rumble that comes and goes must be louder, since a spoken p puffs too
_NO_VOICE = 55  # hertz
_HIGHEST = 300


def has_rumble(spectrum: Spectrum) -> bool:
    """Whether a `survey` holds enough power, well below any voice, to disturb a fit."""
    bins = spectrum.shape[1] - 1
    low, speech = spectrum[:, : 40 * 2 * bins // RATE + 1], spectrum[:, 100 * 2 * bins // RATE : bins // 2]
    low_power, speech_power = _power(low), _power(speech).mean(axis=1)
    steady, gusts = np.median(low_power, axis=1), low_power.mean(axis=1)
    return bool(((steady > _MATTERS * speech_power) | (gusts > _GUSTS_MATTER * speech_power)).any())


def _power(spectrum: Spectrum) -> Floats:
    return (spectrum.real**2 + spectrum.imag**2).sum(axis=1)


def rumble_of(samples: Floats) -> Floats:
    """All of (channels, samples) below the voices and, by a Wiener filter, as much above as belongs with it."""
    frequencies = _STFT.frequencies(RATE)
    voiceless, bins = np.searchsorted(frequencies, [_NO_VOICE, _HIGHEST])
    length, margin = samples.shape[1], _STFT.size
    spectrum = _STFT.forward(np.pad(samples, ((0, 0), (margin, margin)), "reflect", reflect_type="odd"))
    power = np.abs(spectrum[:, voiceless - 2 : bins]) ** 2
    # Noise power is exponentially distributed, so its lower quartile gives its mean. Rumble only falls with frequency.
    level = np.quantile(power[..., _STFT.overlap : -_STFT.overlap], 0.25, axis=-1) / np.log(4 / 3)
    level = np.minimum.accumulate(level, axis=1) * np.minimum(100 / frequencies[voiceless - 2 : bins], 1) ** 3
    excess = np.pad((power / (level[..., None] + 1e-20)).min(axis=0), ((0, 0), (1, 1)), "edge")
    excess = (excess[:, :-2] + excess[:, 1:-1] + excess[:, 2:]) / 3
    spectrum[:, voiceless:bins] *= 1 / np.maximum(excess[2:], 1)
    spectrum[:, bins:] = 0
    return _STFT.inverse(spectrum, length + 2 * margin)[:, margin:-margin]
