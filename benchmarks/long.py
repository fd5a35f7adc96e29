"""Long recordings: `python -m benchmarks.long DATA [quality|speed] [--minutes 1 10 60]`.

`quality` separates conversations whole, and compares that with their 10 s pieces separated one by one. `speed` runs
the command line on 48 kHz files, and reads its time and peak memory.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import engine
from benchmarks.conversation import PLACES, Conversation
from benchmarks.table import print_table
from engine.audio.decode import read_recording
from engine.audio.scratch import scratch_folder
from engine.audio.sound import Sound
from engine.scoring import score_arrays, score_sounds
from engine.separation.pipeline import separate_steps
from engine.separation.settings import SeparationSettings


def compare(conversation: Conversation, folder: Path, method: str) -> list[object]:
    """One row. Only pieces in which people overlap count, and each piece alone is told how many speak in it."""
    path = conversation.write(folder / "conversation.wav")
    tracks = engine.separate(path, talkers=3, method=method).fit.tracks[:3]
    truth = [Sound(conversation.rate, 2) for _ in range(3)]
    for _, images in conversation.pieces():
        for sound, image in zip(truth, images, strict=True):
            sound.append(image)
    order = [score.estimate for score in score_sounds(truth, tracks)]

    whole, alone, kept, start = [], [], [], 0
    for mix, images in conversation.pieces():
        estimates = np.array([tracks[track].read(start, start + mix.shape[1]) for track in order])
        start += mix.shape[1]
        present = np.flatnonzero(images.any(axis=(1, 2)))
        if len(present):
            kept.append([score.estimate for score in score_arrays(images[present], estimates)] == present.tolist())
        if len(present) > 1:
            whole += [score_arrays(images[[talker]], estimates[[talker]])[0].sdr for talker in present]
            piece = engine.separate(mix, conversation.rate, talkers=len(present), method=method)
            alone += [score.sdr for score in score_arrays(images[present], piece.talkers)]
    steps = separate_steps(read_recording(path), SeparationSettings(method=method))
    counted = next(step.talkers for step in steps if step.directions)
    gain = np.mean(whole) - np.mean(alone)
    return [f"{np.mean(whole):.1f}", f"{np.mean(alone):.1f}", f"{gain:+.1f}", f"{sum(kept)} of {len(kept)}", counted]


def run(*arguments: object) -> tuple[float, float]:
    """The seconds and the peak megabytes of one command."""
    began = time.perf_counter()
    with subprocess.Popen([sys.executable, "-m", "engine.cli", *map(str, arguments), "--quiet"]) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{arguments} failed")
    return time.perf_counter() - began, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)


def quality(options: argparse.Namespace, folder: Path) -> None:
    rows = (
        [
            place,
            f"{minutes:g}",
            *compare(Conversation(options.data, place, 60 * minutes, seed=seed), folder, options.method),
        ]
        for minutes in options.minutes or [3]
        for seed, place in enumerate(PLACES, options.seed)
    )
    header = ("place", "minutes", "whole", "in pieces", "gain", "pieces with everyone on their track", "counted")
    print_table("Image SDR in dB", header, rows)


def speed(options: argparse.Namespace, folder: Path) -> None:
    def commands(minutes: float) -> dict[str, tuple[float, float]]:
        path = Conversation(options.data, "20 cm, RT60 0.3 s", 60 * minutes, 48_000).write(folder / "conversation.wav")
        extra = {"separate": ["--talkers", 3, "--method", options.method]}
        return {
            command: run(command, path, "-o", folder / command, "--overwrite", *extra.get(command, []))
            for command in options.commands
        }

    commands(0.8)  # compiles the kernels
    rows = (
        (f"`{command}`", f"{minutes:g}", f"{seconds:.1f}", f"{60 * minutes / seconds:.0f}", f"{megabytes:.0f}")
        for minutes in options.minutes or [1, 10, 60]
        for command, (seconds, megabytes) in commands(minutes).items()
    )
    print_table("48 kHz stereo, three talkers", ("command", "minutes", "seconds", "times real time", "peak MB"), rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("table", nargs="?", choices=["quality", "speed"])
    parser.add_argument("--minutes", type=float, nargs="+")
    parser.add_argument("--commands", nargs="+", default=["separate", "decompose", "learn"])
    parser.add_argument("--method", default="room")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=scratch_folder()) as folder:
        for table in (quality, speed):
            if options.table in (None, table.__name__):
                table(options, Path(folder))


if __name__ == "__main__":
    main()
