"""One stretch of a recording, on its way to a method and back."""

from collections.abc import Sequence

import numpy as np

from engine.arrays import Floats
from engine.audio.resample import resampled
from engine.audio.sound import Sound
from engine.conditioning.clicks import find_clicks
from engine.conditioning.interruptions import without_interruptions
from engine.conditioning.silence import sounding
from engine.conditioning.splice import Splice
from engine.conditioning.stray import find_stray
from engine.separation.highband import HighBand
from engine.separation.hints import Hint
from engine.separation.method import RATE, Guidance
from engine.steps import Work, part


class Passage:
    """`samples` is what a method should hear: 16 kHz, without clicks, interruptions, silence, offset, hum or rumble.

    Given an example of the noise, hum and rumble stay: the method knows them from that.
    """

    def __init__(self, sound: Sound, start: int, stop: int, guidance: Guidance) -> None:
        self._rate, self._original = sound.rate, sound.read(start, stop)
        self._clicks = find_clicks(self._original, sound.rate)
        whole = resampled(self._declicked(), sound.rate, RATE)
        self._start, self._length = round(start * RATE / sound.rate), whole.shape[1]
        whole, self._interruptions = without_interruptions(whole)
        self._sounding = sounding(whole)
        self.samples = self._sounding.take(whole)
        self._stray = find_stray(self.samples, offset_only=bool(guidance.noise)) if self.samples.size else None
        if self._stray:
            self.samples = self.samples - self._stray.samples

    @property
    def removed(self) -> tuple[str, ...]:
        """What was taken out for the background, in the user's words."""
        clicks = () if self._clicks is None else ("clicks",)
        return (self._stray.kinds if self._stray else ()) + clicks + self._interruptions

    def between(self, start: int, stop: int) -> Floats:
        """The cleaned sound, with its silences, between two samples of the recording counted at 16 kHz."""
        return self._sounding.put(self.samples, self._length)[:, start - self._start : stop - self._start]

    def moved(self, hints: Sequence[Hint]) -> tuple[Hint, ...]:
        """Hints on the recording's timeline, as they lie on that of `samples`."""
        return self._sounding.moved(Splice(((self._start, self._start + self._length),)).moved(hints))

    def restore(self, tracks: Floats, talkers: int) -> Work[Floats]:
        """Turn tracks that sum to `samples` into tracks that sum to the original, at its rate and length.

        `tracks` may be changed. The last track takes what is left, so a background is added if anything was removed.
        """
        if not np.isfinite(tracks.sum()):
            raise FloatingPointError("the method gave samples that are not numbers")
        if self.removed:
            tracks = with_tracks(tracks, talkers + 1)
        if self._rate != RATE and self._stray:
            tracks[-1] += self._stray.samples
        tracks = self._sounding.put(tracks, self._length)
        if self._rate != RATE:
            fitted, tracks = tracks, resampled(tracks, RATE, self._rate, self._original.shape[1])
            yield 0.3
            band = HighBand(self._declicked() - tracks.sum(axis=0), self._rate, fitted)
            tracks = with_tracks(tracks, talkers + 1) if band.whistles else tracks
            yield 0.5
            yield from part(band.add_to(tracks[:-1]), 0.5, 1)
        np.subtract(self._original, tracks[:-1].sum(axis=0), out=tracks[-1])
        return tracks

    def _declicked(self) -> Floats:
        return self._original if self._clicks is None else self._original - self._clicks


def with_tracks(tracks: Floats, count: int) -> Floats:
    """(tracks, channels, samples), with a silent background added if that is needed to make `count`."""
    return tracks if len(tracks) == count else np.concatenate([tracks, np.zeros_like(tracks[:1])])


def removal_notes(removed: tuple[str, ...]) -> tuple[str, ...]:
    """What to tell the user about a passage's `removed`."""
    return (f"Moved to the background: {', '.join(removed)}.",) if removed else ()
