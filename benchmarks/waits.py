"""Everything that a user waits for: `python -m benchmarks.waits DATA [TABLE...] [--seconds 3 30 600] [--all]`.

The inputs are conversations with a seed that nothing was tuned on. Kernels are compiled before anything is timed.
"""

import argparse
import itertools
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import soundfile

import engine
from benchmarks.conversation import Conversation
from benchmarks.generator import FRESH
from benchmarks.table import print_table
from engine.audio.decode import read_recording
from engine.audio.scratch import scratch_folder
from engine.steps import finish

RATES = (16_000, 48_000)

_LONG_SECONDS = 120
_CLI = (sys.executable, "-m", "engine.cli")
_FASTMNMF2 = """
import sys, numpy, pyroomacoustics, scipy.signal, soundfile
mix, rate = soundfile.read(sys.argv[1])
layout = {"nperseg": 2048, "noverlap": 1536}
spectrum = scipy.signal.stft(mix.T, **layout)[2] * 1024
images = pyroomacoustics.bss.fastmnmf2(spectrum.T, n_src=3, n_iter=100, mic_index="all").transpose(3, 0, 2, 1)
for number, image in enumerate(scipy.signal.istft(images / 1024, **layout)[1]):
    soundfile.write(f"{sys.argv[1]}.{number}.wav", image.T[: len(mix)], rate, "FLOAT")
"""

Action = Callable[..., object]
Columns = dict[str, dict[str, float]]  # seconds, by input and action


@dataclass(frozen=True)
class Bench:
    """The inputs, and a folder to work in."""

    data: Path
    folder: Path
    lengths: list[float]
    everything: bool

    def file(self, seconds: float, rate: int) -> Path:
        path = self.folder / f"{seconds:g}s-{rate}.wav"
        return path if path.exists() else Conversation(self.data, "20 cm, RT60 0.3 s", seconds, rate, FRESH).write(path)

    def voice(self) -> Path:
        path = self.folder / "someone.voice"
        if not path.exists():
            samples, rate = soundfile.read(min((self.data / "voices").glob("*.flac")), 160_000)
            engine.save_voice(engine.learn(samples, rate), path)
        return path

    def measure(self, actions: Callable[[Path], dict[str, Action]], main: set[str], timer: Callable) -> Columns:
        """Time each action on each input, after all have run once. On a long input, only the `main` ones run."""
        for action in actions(self.file(3, RATES[1])).values():
            timer(action)
        return {
            f"{seconds:g} s, {rate // 1000} kHz": {
                name: timer(action)
                for name, action in actions(self.file(seconds, rate)).items()
                if name in main or seconds < _LONG_SECONDS or self.everything
            }
            for seconds, rate in itertools.product(self.lengths, RATES)
        }


def show(title: str, columns: Columns, text: Callable[[float], str]) -> None:
    """One row for each action, the slowest first."""
    fullest, rows = max(reversed(columns.values()), key=len), []
    for name in sorted(fullest, key=fullest.get, reverse=True):
        row = [column.get(name) for column in columns.values()]
        ratio = max(high / low for low, high in zip(row[::2], row[1::2], strict=True) if low)
        rows.append([name, *(text(value) if value else "" for value in row), f"{ratio:.1f}"])
    print_table(title, ["", *columns, "48 kHz over 16 kHz, at worst"], rows)


def timed(action: Action, repeats: int = 3, within: float = 1.0) -> float:
    """The shortest of some runs, of which no more are begun after `within` seconds."""
    times: list[float] = []
    while len(times) < repeats and sum(times) < within:
        began = time.perf_counter()
        action()
        times.append(time.perf_counter() - began)
    return min(times)


def process(*words: object) -> Action:
    def run() -> None:
        done = subprocess.run([*map(str, words)], capture_output=True, text=True)
        if done.returncode:
            raise SystemExit(done.stderr)

    return run


def launches(bench: Bench) -> None:
    path = bench.file(8, RATES[0])
    separate = (*_CLI, "separate", path, "-o", bench.folder / "out", "--overwrite", "--quiet")
    process(*separate)()
    numpy, peer = process(sys.executable, "-c", "import numpy"), process(sys.executable, "-c", _FASTMNMF2, path)
    numpy_seconds, peer_seconds = timed(numpy, 10, 5), timed(peer, 2, 20)
    ours = timed(process(*_CLI, "--help"), 10, 5)
    rows = [
        [
            "`--help`",
            f"{ours:.3f}",
            "`import numpy`",
            f"{numpy_seconds:.3f}",
            f"{ours / numpy_seconds:.2f} times as long",
        ]
    ]
    for talkers in (3, "auto"):
        ours = timed(process(*separate, "--talkers", talkers), 5, 8)
        against = ["FastMNMF2", f"{peer_seconds:.2f}", f"{peer_seconds / ours:.1f} times as fast"]
        rows.append([f"`separate --talkers {talkers}`, 8 s", f"{ours:.2f}", *against])
    print_table("Whole processes", ("command", "seconds", "against", "seconds", "ratio"), rows)


def commands(bench: Bench) -> None:
    def actions(path: Path) -> dict[str, Action]:
        out = ("-o", bench.folder / "out", "--overwrite", "--quiet")
        lines = {
            "separate": ("separate", path, *out),
            "separate --format mp3": ("separate", path, *out, "--format", "mp3"),
            "separate --method svf": ("separate", path, *out, "--method", "svf"),
            "separate --method phase": ("separate", path, *out, "--method", "phase"),
            "separate --voice, one channel": ("separate", path, *out, "--channels", 1, "--voice", bench.voice()),
            "score": ("score", bench.folder / "out" / path.stem, "--references", path, "--channels", 1),
            "decompose": ("decompose", path, *out),
            "learn": ("learn", path, "-o", bench.folder / "learned.voice", "--overwrite", "--quiet"),
        }
        return {f"`{name}`": process(*_CLI, *line) for name, line in lines.items()}

    columns = bench.measure(actions, {"`separate`", "`learn`"}, lambda action: timed(action, 1))
    show("Command line, in seconds", columns, "{:.2f}".format)


def api(bench: Bench) -> None:
    def actions(path: Path) -> dict[str, Action]:
        results = {}

        def kept(function: Callable, **settings: object) -> Action:
            return lambda progress: results.update({function: function(path, progress=progress, **settings)})

        def saved(function: Callable, format: str) -> Action:
            return lambda progress: finish(results[function].save_steps(bench.folder / "api", format, True), progress)

        return {
            "open": lambda progress: read_recording(path, progress=progress),
            "learn": kept(engine.learn),
            "decompose, em": kept(engine.decompose, method="em"),
            "decompose": kept(engine.decompose),
            "save a decomposition": saved(engine.decompose, "wav"),
            "mono, one voice": kept(engine.separate, channels=[1], voices=[bench.voice()]),
            **{name: kept(engine.separate, method=name) for name in ("svf", "phase", "naive")},
            "room, count given": kept(engine.separate, talkers=3),
            "room": kept(engine.separate),
            **{f"save tracks as {name}": saved(engine.separate, name) for name in ("mp3", "ogg", "flac", "wav")},
        }

    def timer(action: Action) -> tuple[float, float]:
        """The whole time, and the longest step of the last run: work stops only between two steps."""
        moments: list[float] = []

        def run() -> None:
            moments[:] = [time.perf_counter()]
            action(lambda _: moments.append(time.perf_counter()))
            moments.append(time.perf_counter())

        return timed(run, within=0.4), max(later - earlier for earlier, later in itertools.pairwise(moments))

    main = {"open", "learn", "decompose", "mono, one voice", "svf", "room", "save tracks as wav"}
    columns = bench.measure(actions, main, timer)
    wholes, steps = (
        {head: {name: pair[index] for name, pair in column.items()} for head, column in columns.items()}
        for index in (0, 1)
    )
    show("Python, in seconds", wholes, "{:.3f}".format)
    show("The longest step, in milliseconds", steps, lambda seconds: f"{1000 * seconds:.0f}")


def window(bench: Bench) -> None:
    line = [sys.executable, "-m", "benchmarks.window_waits", bench.data, "--seconds", *bench.lengths]
    subprocess.run([*map(str, line)], check=True)


def main() -> None:
    tables = {table.__name__: table for table in (launches, commands, api, window)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("tables", nargs="*", metavar="TABLE", help=f"any of {', '.join(tables)}; by default all")
    parser.add_argument("--seconds", type=float, nargs="+", default=[3, 30, 600])
    parser.add_argument("--all", action="store_true", help="on long inputs too, time every variant")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=scratch_folder()) as folder:
        for name in options.tables or tables:
            tables[name](Bench(options.data, Path(folder), options.seconds, options.all))


if __name__ == "__main__":
    main()
