"""The formats in which sound is written. This module imports no numpy."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.errors import SettingError
from engine.limits import MAX_RATE


@dataclass(frozen=True)
class Format:
    """One way to store sound, with libsndfile's names for it."""

    label: str
    suffix: str
    container: str
    subtype: str
    ceiling: float | None  # the highest peak that it holds without clipping; None for any
    rates: Sequence[int] = range(MAX_RATE + 1)  # the sample rates that it allows, rising

    def rate_for(self, rate: int) -> int:
        """The rate at which to store sound of this rate: its own, or else the next higher one, or the highest."""
        return rate if rate in self.rates else next((other for other in self.rates if other > rate), self.rates[-1])


_MP3_RATES = (8_000, 11_025, 12_000, 16_000, 22_050, 24_000, 32_000, 44_100, 48_000)
_LOSSY_CEILING = 0.89  # -1 dB, since decoding overshoots

FORMATS = {
    "wav": Format("WAV, 32-bit float", ".wav", "WAV", "FLOAT", None),
    "wav24": Format("WAV, 24-bit", ".wav", "WAV", "PCM_24", 1 - 2**-23),
    "wav16": Format("WAV, 16-bit", ".wav", "WAV", "PCM_16", 1 - 2**-15),
    "flac": Format("FLAC, 24-bit", ".flac", "FLAC", "PCM_24", 1 - 2**-23, range(384_001)),
    "ogg": Format("Ogg Vorbis", ".ogg", "OGG", "VORBIS", _LOSSY_CEILING, range(192_001)),
    "mp3": Format("MP3", ".mp3", "MP3", "MPEG_LAYER_III", _LOSSY_CEILING, _MP3_RATES),
}


def format_named(name: str) -> Format:
    """One of `FORMATS`, or `SettingError`."""
    if name not in FORMATS:
        raise SettingError(f"Format must be one of {', '.join(FORMATS)}, not {name!r}.")
    return FORMATS[name]
