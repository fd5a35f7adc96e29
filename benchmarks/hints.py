"""What ten painted boxes gain in the rest of the recording, on the three worst scenes of three or four talkers.

    python -m benchmarks.hints DATA

The references stand in for a user's ears. Each box goes where the last result most wrongly gives a talker sound, and
says only what is true: "is" where one talker has nearly all of the box's energy, "not" where one has nearly none.
"""

import argparse
import heapq
import itertools
from pathlib import Path

import numpy as np
from scipy.optimize import linear_sum_assignment

from benchmarks.generator import fresh_scenes
from benchmarks.scenes import Scene, load_scenes
from benchmarks.table import print_table
from engine.audio.sound import Recording, Sound
from engine.audio.stft import Stft
from engine.separation.hints import Box, Hint, ruled_out
from engine.separation.method import Guidance
from engine.separation.pipeline import separate_steps
from engine.separation.settings import SeparationSettings

HINTS = 10
_STFT = Stft(1024)
_SECONDS = (0.25, 0.5, 1.0)
_BANDS = list(itertools.combinations((0, 100, 150, 200, 250, 300, 400, 500, 600, 800, 1200, 2400, 8000), 2))
_NEARLY_ALL, _NEARLY_NONE = 0.85, 0.03


class Attempt:
    """A separation, and the references in the order of its talkers. Powers are (talkers, bins, frames)."""

    def __init__(self, scene: Scene, hints: tuple[Hint, ...] = ()) -> None:
        self.scene, self.hints, talkers = scene, hints, len(scene.images)
        recording = Recording(Sound.of(scene.mix, scene.rate))
        *_, result = separate_steps(recording, SeparationSettings(talkers=talkers), Guidance(hints))
        found = np.array([track.read() for track in result.tracks[:talkers]])
        wanted = scene.images[linear_sum_assignment(-np.einsum("kcn,jcn->kj", found, scene.images))[1]]
        self.found, self.wanted, self.errors = (
            np.sum(np.abs(_STFT.forward(each)) ** 2, axis=1) for each in (found, wanted, found - wanted)
        )
        self.axes = _STFT.frequencies(scene.rate), _STFT.times(self.found.shape[2], scene.rate)

    def painted(self) -> np.ndarray:
        return ruled_out(self.hints, len(self.found), *self.axes).any(axis=0)

    def sdr(self, where: np.ndarray | bool = True) -> float:
        wanted, errors = (np.sum(each * where, axis=(1, 2)) for each in (self.wanted, self.errors))
        return float(np.mean(10 * np.log10(wanted / errors)))

    def next_hint(self) -> Hint:
        """Of the boxes that take away the same error, the smaller is the better."""
        (frequencies, times), candidates = self.axes, []
        powers, scale = np.array([self.wanted, self.found * ~self.painted()]), self.errors.sum(axis=(1, 2))[:, None]
        for seconds in _SECONDS:
            starts = np.arange(0, times[-1] - seconds, 0.05)
            spans = powers @ ((times[:, None] >= starts) & (times[:, None] <= starts + seconds)).astype(np.float32)
            for low, high in _BANDS:
                wanted, found = spans[:, :, (frequencies >= low) & (frequencies <= high)].sum(axis=2)
                shares, excess = wanted / (wanted.sum(axis=0) + 1e-20), np.maximum(found - wanted, 0) / scale
                removed = {"is": (excess.sum(axis=0) - excess) * (shares > _NEARLY_ALL)}
                for kind, amounts in (removed | {"not": excess * (shares < _NEARLY_NONE)}).items():
                    talker, at = np.unravel_index(amounts.argmax(), amounts.shape)
                    hint = Hint(int(talker), kind, (Box(starts[at], starts[at] + seconds, low, high),))
                    candidates.append((amounts.max() / (seconds * (high - low)) ** 0.25, hint))
        return max(candidates, key=lambda each: each[0])[1]


def mended(attempt: Attempt) -> Attempt:
    for _ in range(HINTS):
        attempt = Attempt(attempt.scene, (*attempt.hints, attempt.next_hint()))
    return attempt


def report(name: str, scenes: list[Scene]) -> None:
    rows, figures = [], []
    for before in heapq.nsmallest(3, (Attempt(scene) for scene in scenes if len(scene.images) > 2), key=Attempt.sdr):
        after = mended(before)
        rest = ~after.painted()
        figures.append([before.sdr(), after.sdr(), after.sdr(rest) - before.sdr(rest)])
        rows.append([before.scene.name, f"{1 - rest.mean():.1%}", *(f"{figure:.1f}" for figure in figures[-1])])
    rows.append(["mean", "", *(f"{figure:.1f}" for figure in np.mean(figures, axis=0))])
    header = ["scene", "painted", "before", "after", "gain outside the paint"]
    print_table(f"Image SDR in dB with {HINTS} hints, on the worst {name} scenes", header, rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    report("fixed", load_scenes(data / "scenes"))
    report("fresh", fresh_scenes(data, 140))


if __name__ == "__main__":
    main()
