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
_DOUBT = 2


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
    power, inside = np.abs(spectrum[:, voiceless:bins]) ** 2 + 1e-20, slice(_STFT.overlap, -_STFT.overlap)
    # Noise power is exponentially distributed, so its lower quartile gives its mean. Rumble only falls with frequency,
    # and the higher the frequency, the more of that quartile is speech.
    level = np.exp(_smoothed(np.log(np.quantile(power[..., inside], 0.25, axis=-1) / np.log(4 / 3))))
    level = np.minimum.accumulate(level, axis=1) * np.minimum(100 / frequencies[voiceless:bins], 1) ** 2
    excess = _smoothed(power / level[..., None])
    excess = 0.7 * excess + 0.3 * np.minimum(excess[::-1], 2 * excess)  # speech reaches both channels
    # At a frequency with little speech, most peaks are the rumble's own.
    doubt = _DOUBT / np.maximum(excess[..., inside].mean(axis=-1, keepdims=True) - 1, 0.1)
    spectrum[:, voiceless:bins] *= 1 / np.maximum(excess - doubt, 1)
    spectrum[:, bins:] = 0
    return _STFT.inverse(spectrum, length + 2 * margin)[:, margin:-margin]


def _smoothed(values: Floats) -> Floats:
    """The mean of three neighbours along the last axis, whose ends stay."""
    smoothed = values.copy()
    smoothed[..., 1:-1] = (values[..., :-2] + values[..., 1:-1] + values[..., 2:]) / 3
    return smoothed
