"""What the model is fitted to: a recording's power spectrogram, computed on demand at a standard level."""

from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Doubles, Floats, Spectrum
from engine.audio.checks import is_silent, require_length, require_numbers, silence_error
from engine.audio.sound import Recording, Sound
from engine.audio.stft import Stft
from engine.limits import MIN_MODEL_SECONDS
from engine.steps import Work

# The model covers the band of speech, so that a filter order means the same at any sample rate.
TOP_HZ = 8000

# A recording of up to this many bins times frames, about a minute, is fitted whole. However few its bins, a frame
# counts as at least _LEAST_BINS, since it also has its gains.
_MOST_CELLS = 2**20
_LEAST_BINS = 257

_EXCERPTS = 128
_READ_SAMPLES = 2**19


@dataclass(frozen=True, eq=False)
class Observation:
    """A span of a sound, cut into frames that overlap by half, as in the paper."""

    sound: Sound
    start: int
    length: int
    stft: Stft
    level: float = 1.0  # samples are divided by this, which brings the mean power of a bin to about one

    @classmethod
    def of(cls, recording: Recording, window_ms: float, span: tuple[int, int] | None = None) -> "Observation":
        start, stop = require_length(recording, span, MIN_MODEL_SECONDS)
        return cls(recording.sound, start, stop - start, Stft.lasting(window_ms, recording.sound.rate, overlap=2))

    @property
    def bins(self) -> int:
        """How many of the transform's bins are modelled."""
        return min(self.stft.bins, round(TOP_HZ * self.stft.size / self.sound.rate) + 1)

    @property
    def frames(self) -> int:
        return self.stft.frames(self.length)

    @property
    def most_frames(self) -> int:
        """How many frames are fitted together."""
        return _MOST_CELLS // max(self.bins, _LEAST_BINS)

    @property
    def is_long(self) -> bool:
        return self.frames > self.most_frames

    @property
    def frequencies(self) -> Doubles:
        """Each modelled bin in hertz."""
        return self.stft.frequencies(self.sound.rate)[: self.bins]

    @property
    def model_rate(self) -> float:
        """The sample rate to which the filters' coefficients refer."""
        return 2 * float(self.frequencies[-1])

    def times(self, first: int, stop: int) -> Doubles:
        """The centres of these frames in seconds from the recording's beginning."""
        return (self.start + np.arange(first, stop) * self.stft.hop) / self.sound.rate

    def frame_at(self, seconds: float) -> int:
        """The frame nearest to a moment of the recording."""
        return min(max(round((seconds * self.sound.rate - self.start) / self.stft.hop), 0), self.frames - 1)

    def samples(self, first: int, stop: int) -> Floats:
        """Samples counted from the span's beginning, shape (channels, samples). Outside the span they are zero."""
        samples = self.sound.read(self.start + first, self.start + stop)
        samples[:, : max(-first, 0)] = 0
        samples[:, max(self.length - first, 0) :] = 0
        return samples

    def spectrum(self, first: int, stop: int) -> Spectrum:
        """These frames at the standard level and full bandwidth, shape (channels, all bins, frames)."""
        hop = self.stft.hop
        return self.stft.forward(self.samples((first - 1) * hop, stop * hop) / np.float32(self.level))[..., 1:-1]

    def power(self, first: int, stop: int) -> Floats:
        """|Y|^2 of these frames, shape (bins, frames)."""
        return self.power_of(self.spectrum(first, stop))

    def power_of(self, spectrum: Spectrum) -> Floats:
        """The modelled bins' power, averaged over channels: their sum could cancel."""
        modelled = spectrum[:, : self.bins]
        return (modelled.real**2 + modelled.imag**2).mean(axis=0)


def survey_steps(
    recording: Recording, window_ms: float, span: tuple[int, int] | None = None
) -> Work[tuple[Observation, Floats]]:
    """Measure the level, and take the power that dictionaries are learned from: all of it, or excerpts if it is long.

    Raises `InputError` for sound that is too short, silent or not finite.
    """
    observation = Observation.of(recording, window_ms, span)
    stft, excerpt_frames = observation.stft, observation.most_frames // _EXCERPTS
    size = excerpt_frames * stft.hop
    variances: list[float] = []
    for first in range(0, observation.length, size):
        if first % _READ_SAMPLES < size and first:
            yield 0.8 * first / observation.length
        block = observation.samples(first, min(first + size, observation.length))
        require_numbers(block, recording.name, recording.sound.rate, observation.start + first)
        variances.append(0 if is_silent(block) else float(block.var(axis=1, dtype=np.float64).mean()))
    if not any(variances):
        raise silence_error(recording, span)
    variance = sum(variances) / np.count_nonzero(variances)
    level = float(np.sqrt(variance * (stft.window**2).sum() * stft.bins / observation.bins))
    observation = replace(observation, level=level)

    if observation.is_long:
        # Excerpts are spread evenly over the sound and not over time, so that pauses take few of them.
        loudness = np.cumsum(np.array(variances) ** 0.25)
        firsts = np.unique(np.searchsorted(loudness, (np.arange(_EXCERPTS) + 0.5) / _EXCERPTS * loudness[-1]))
        pieces = [(first * excerpt_frames, (first + 1) * excerpt_frames) for first in firsts.tolist()]
    else:
        step = max(_READ_SAMPLES // stft.hop, 1)
        pieces = [(first, min(first + step, observation.frames)) for first in range(0, observation.frames, step)]
    powers: list[Floats] = []
    for piece in pieces:
        if powers:
            yield 0.8 + 0.2 * len(powers) / len(pieces)
        powers.append(observation.power(*piece))
    return observation, np.concatenate(powers, axis=1)
