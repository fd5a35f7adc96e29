"""Everything that a user waits for: `python -m benchmarks.waits DATA [TABLE...] [--seconds 3 30 600]`.

The inputs are conversations with a seed that nothing was tuned on. Kernels are compiled before anything is timed.
"""

import argparse
import itertools
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import soundfile

import engine
from benchmarks.conversation import Conversation
from benchmarks.generator import FRESH
from engine.audio.decode import read_recording, read_steps
from engine.audio.scratch import scratch_folder
from engine.batch.job import Job
from engine.batch.run import batch_steps
from engine.separation.method import Guidance
from engine.separation.settings import SeparationSettings
from engine.sourcefilter.settings import DecompositionSettings
from engine.voices.file import load_voice
from engine.voices.learn import Excerpt, learn_steps

RATES = (16_000, 48_000)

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

Action = Callable[[], object]


@dataclass(frozen=True)
class Bench:
    """The inputs, and a folder to work in."""

    data: Path
    folder: Path
    lengths: list[float]

    def file(self, seconds: float, rate: int) -> Path:
        path = self.folder / f"{seconds:g}s-{rate}.wav"
        return path if path.exists() else Conversation(self.data, "20 cm, RT60 0.3 s", seconds, rate, FRESH).write(path)

    def voice(self) -> Path:
        path = self.folder / "someone.voice"
        if not path.exists():
            samples, rate = soundfile.read(min((self.data / "voices").glob("*.flac")), 160_000)
            engine.save_voice(engine.learn(samples, rate), path)
        return path

    def table(self, title: str, measure: Callable[[Path], dict[str, float]], digits: int) -> None:
        """One row for each thing that `measure` times, the slowest first, and one column for each input."""
        measure(self.file(3, RATES[1]))
        inputs = list(itertools.product(self.lengths, RATES))
        columns = [measure(self.file(*each)) for each in inputs]
        heads = [f"{seconds:g} s, {rate // 1000} kHz" for seconds, rate in inputs]
        print(f"| {title} | {' | '.join(heads)} | worst 48 : 16 |\n|{'---|' * (len(inputs) + 2)}")
        for name in sorted(columns[-1], key=columns[-1].get, reverse=True):
            row = [column[name] for column in columns]
            ratio = max(high / low for low, high in zip(row[::2], row[1::2], strict=True))
            print(f"| {name} | {' | '.join(f'{value:.{digits}f}' for value in row)} | {ratio:.1f} |")


def timed(action: Action, repeats: int = 3, within: float = 1.0) -> float:
    """The shortest of some runs, of which no more are begun after `within` seconds."""
    times: list[float] = []
    while len(times) < repeats and sum(times) < within:
        began = time.perf_counter()
        action()
        times.append(time.perf_counter() - began)
    return min(times)


def process(*words: object) -> Action:
    return lambda: subprocess.run([*map(str, words)], check=True, stdout=subprocess.DEVNULL)


def launches(bench: Bench) -> None:
    path = bench.file(8, RATES[0])
    separate = (*_CLI, "separate", path, "-o", bench.folder / "out", "--overwrite", "--quiet")
    process(*separate)()
    numpy, peer = process(sys.executable, "-c", "import numpy"), process(sys.executable, "-c", _FASTMNMF2, path)
    numpy_seconds, peer_seconds = timed(numpy, 10, 5), timed(peer, 2, 20)
    print("| whole process | seconds | against | seconds | ratio |\n|---|---|---|---|---|")
    ours = timed(process(*_CLI, "--help"), 10, 5)
    print(
        f"| `--help` | {ours:.3f} | `import numpy` | {numpy_seconds:.3f} | {ours / numpy_seconds:.2f} times as long |"
    )
    for talkers in (3, "auto"):
        ours = timed(process(*separate, "--talkers", talkers), 5, 8)
        cells = f"{ours:.2f} | FastMNMF2 | {peer_seconds:.2f} | {peer_seconds / ours:.1f} times as fast"
        print(f"| `separate --talkers {talkers}`, 8 s | {cells} |")


def commands(bench: Bench) -> None:
    def measure(path: Path) -> dict[str, float]:
        out = ("-o", bench.folder / "out", "--overwrite", "--quiet")
        lines = {
            "separate": ("separate", path, *out),
            "separate --format mp3": ("separate", path, *out, "--talkers", 3, "--format", "mp3"),
            "separate --method svf": ("separate", path, *out, "--talkers", 3, "--method", "svf"),
            "separate --voice, one channel": ("separate", path, *out, "--channels", 1, "--voice", bench.voice()),
            "separate --method phase": ("separate", path, *out, "--talkers", 3, "--method", "phase"),
            "score": ("score", bench.folder / "out" / path.stem, "--references", path, path, path),
            "decompose": ("decompose", path, *out),
            "learn": ("learn", path, "-o", bench.folder / "learned.voice", "--overwrite", "--quiet"),
        }
        return {f"`{name}`": timed(process(*_CLI, *line), 1) for name, line in lines.items()}

    bench.table("command, seconds", measure, 2)


def api(bench: Bench) -> None:
    def measure(path: Path) -> dict[str, float]:
        out = bench.folder / "api"
        separated, decomposed = engine.separate(path, talkers=3, method="phase"), engine.decompose(path, iterations=1)
        actions: dict[str, Action] = {
            "open": lambda: read_recording(path),
            "room, auto": lambda: engine.separate(path),
            **{
                f"{method}, 3 talkers": lambda method=method: engine.separate(path, talkers=3, method=method)
                for method in ("room", "svf", "phase", "naive")
            },
            "mono, one voice": lambda: engine.separate(path, channels=[1], voices=[bench.voice()]),
            "decompose": lambda: engine.decompose(path),
            "decompose, em": lambda: engine.decompose(path, method="em"),
            "learn": lambda: engine.learn(path),
            "save a decomposition": lambda: decomposed.save(out, overwrite=True),
            **{
                f"save 3 tracks as {format}": lambda format=format: separated.save(out, format, overwrite=True)
                for format in ("mp3", "ogg", "flac", "wav")
            },
            "score": lambda: engine.score(out, [path] * 3),
        }
        return {name: timed(action) for name, action in actions.items()}

    bench.table("API, seconds", measure, 3)


def steps(bench: Bench) -> None:
    """Work stops between two steps, so the longest step is the longest wait after Stop or Ctrl+C."""

    def longest(work: Iterable[object]) -> float:
        moments = [time.perf_counter(), *(time.perf_counter() for _ in work), time.perf_counter()]
        return 1000 * max(later - earlier for earlier, later in itertools.pairwise(moments))

    def measure(path: Path) -> dict[str, float]:
        def batch(settings: SeparationSettings | DecompositionSettings, **more: object) -> Iterator[object]:
            return batch_steps([path], Job(settings, bench.folder / "out", overwrite=True, **more))

        works = {
            "open": read_steps(path),
            "room": batch(SeparationSettings()),
            "svf": batch(SeparationSettings(talkers=3, method="svf")),
            "mono": batch(SeparationSettings(), guidance=Guidance(voices=(load_voice(bench.voice()),)), channels=(1,)),
            "decompose": batch(DecompositionSettings()),
            "learn": learn_steps([Excerpt(read_recording(path))], "Someone"),
        }
        return {name: longest(work) for name, work in works.items()}

    bench.table("longest step, ms", measure, 0)


def window(bench: Bench) -> None:
    line = [sys.executable, "-m", "benchmarks.window_waits", bench.data, "--seconds", *bench.lengths]
    subprocess.run([*map(str, line)], check=True)


def main() -> None:
    tables = {table.__name__: table for table in (launches, commands, api, steps, window)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("tables", nargs="*", metavar="TABLE", help=f"any of {', '.join(tables)}; by default all")
    parser.add_argument("--seconds", type=float, nargs="+", default=[3, 30, 600])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=scratch_folder()) as folder:
        for name in options.tables or tables:
            tables[name](Bench(options.data, Path(folder), options.seconds))
            print(flush=True)


if __name__ == "__main__":
    main()
