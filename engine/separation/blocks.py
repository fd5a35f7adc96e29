"""Follow a fitted scene through a long recording, in overlapping blocks."""

import itertools
import math

import numpy as np

from engine.arrays import Floats
from engine.audio.sound import Sound
from engine.compute.threads import with_serial_blas
from engine.separation.method import Estimate
from engine.separation.passage import Passage, with_tracks
from engine.separation.plan import Plan
from engine.steps import Work, part

_BLOCK_SECONDS = 16
_BLOCK_SAMPLES = 2**20  # at most, so that a step stays short at high rates
_OVERLAP_SECONDS = 0.75
_PADDING_STEP = 2**21  # samples


class Blocks:
    """`tracks` grow as `separate` runs. A background joins them with the first block that has one."""

    def __init__(self, sound: Sound, plan: Plan, scene: Estimate) -> None:
        self._sound, self._plan, self._scene = sound, plan, scene
        self.tracks = tuple(Sound(sound.rate, sound.channels) for _ in range(scene.talkers))
        self.removed: tuple[str, ...] = ()

    def separate(self, start: int, stop: int) -> Work[None]:
        """Separate samples `start` to `stop`. Blocks cross-fade, so the tracks sum to the recording throughout."""
        rate = self._sound.rate
        overlap = round(min(_OVERLAP_SECONDS * rate, _BLOCK_SAMPLES / 4))
        count = math.ceil((stop - start) / min(_BLOCK_SECONDS * rate, _BLOCK_SAMPLES))
        edges = np.linspace(start, stop - overlap, count + 1).astype(int).tolist()
        fading = (np.cos(np.linspace(0, np.pi / 2, overlap)) ** 2).astype(np.float32)
        tail = None
        for index, (first, last) in enumerate(itertools.pairwise(edges)):
            block = yield from part(self._block(first, last + overlap), index / count, (index + 0.99) / count)
            if len(block) > len(self.tracks):
                yield from part(self._add_background(), (index + 0.99) / count, (index + 0.99) / count)
            block = with_tracks(block, len(self.tracks))
            if tail is not None:
                block[..., :overlap] += fading * (with_tracks(tail, len(block)) - block[..., :overlap])
            tail = block[..., -overlap:].copy()
            for track, samples in zip(self.tracks, block, strict=True):
                track.append(samples if index == count - 1 else samples[:, :-overlap])
            yield (index + 1) / count

    def _block(self, start: int, stop: int) -> Work[Floats]:
        passage, balance = Passage(self._sound, start, stop, self._plan.guidance), self._plan.balance
        self.removed = tuple(dict.fromkeys(self.removed + passage.removed))
        yield 0.05
        if passage.samples.size:
            assert self._scene.follow, "a method's last estimate must be able to follow its scene"
            steps = self._scene.follow(balance.applied(passage.samples), passage.moved(self._plan.guidance.hints))
            for estimate in with_serial_blas(steps):
                yield 0.05 + 0.6 * estimate.progress
            tracks = balance.undone(estimate.render())
            yield 0.7
        else:
            tracks = np.empty((len(self.tracks), *passage.samples.shape), np.float32)
        return (yield from part(passage.restore(tracks, self._scene.talkers), 0.7, 1))

    def _add_background(self) -> Work[None]:
        background, length = Sound(self._sound.rate, self._sound.channels), self.tracks[0].length
        while background.length < length:
            background.append(
                np.zeros((background.channels, min(length - background.length, _PADDING_STEP)), np.float32)
            )
            yield background.length / length
        self.tracks += (background,)
