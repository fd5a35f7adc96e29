"""What two microphones say about where sound comes from, before any model is fitted."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats
from engine.audio.sound import Sound
from engine.display.frames import fast_size, spectra_at

_WINDOW_MS = 32
_TOP_HZ = 8000
_FRAMES = 600
_PHASES = 64
_LAGS = 4096
_LONGEST_DELAY_MS = 6


@dataclass(frozen=True, eq=False)
class Cues:
    """Signs are those of `Direction`: positive towards the second channel."""

    top_hz: float
    phases: Floats  # how common each phase difference from -π to π is, 0 to 1, shape (phases, bins up to `top_hz`)
    delays_ms: Floats  # of the moments at which one direction stands out
    levels_db: Floats  # of the same moments

    @classmethod
    def of(cls, sound: Sound, start: int, stop: int) -> "Cues":
        """Measure frames spread over samples `start` to `stop` of two channels."""
        size = fast_size(_WINDOW_MS, sound.rate)
        spacing = sound.rate / size
        bins = min(round(_TOP_HZ / spacing), size // 2) + 1
        first, second = spectra_at(sound, np.linspace(start, stop, _FRAMES).astype(np.int64), size)[..., :bins]
        cross = second * first.conj()
        strength = np.abs(cross)
        clear = strength > np.median(strength, axis=0)

        rows = np.minimum((np.angle(cross) / np.pi + 1) * (_PHASES / 2), _PHASES - 1).astype(int)
        cells = rows * bins + np.arange(bins)
        counts = np.bincount(cells[clear], minlength=_PHASES * bins).reshape(_PHASES, bins)
        phases = counts / np.maximum(counts.max(axis=0), 1)

        reach = round(_LONGEST_DELAY_MS / 1000 * spacing * _LAGS)
        agreement = np.fft.irfft(cross.conj() * clear / (strength + 1e-30), _LAGS)[:, np.arange(-reach, reach + 1)]
        peaks = agreement.max(axis=1)
        best = peaks > np.quantile(peaks, 0.6)
        delays = (agreement[best].argmax(axis=1) - reach) * 1000 / (spacing * _LAGS)
        left, right = (np.abs(channel[best] * clear[best]).sum(axis=1) + 1e-30 for channel in (first, second))
        return cls(
            (bins - 1) * spacing, phases.astype(np.float32), delays.astype(np.float32), 20 * np.log10(right / left)
        )
