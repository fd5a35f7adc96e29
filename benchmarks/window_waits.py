"""What a user waits for in the window: `python -m benchmarks.window_waits DATA [PART...] [--seconds 3 30 600]`.

The real window is driven on a virtual screen where there is Xvfb, and else on the screen at hand. Its settings and
recovery files go to a temporary folder.
"""

import argparse
import contextlib
import itertools
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from benchmarks.table import print_table
from benchmarks.window_driver import Driver, Wait
from engine.audio.scratch import scratch_folder
from engine.separation.pipeline import separate_steps
from engine.sourcefilter.decompose import decompose_steps

RATES = (16_000, 48_000)
ROUNDS = 5

# Each of these programs prints a line at every moment that is timed, and then ends.
_PRELUDE = """
import os, sys
from PyQt6.QtCore import QTimer
from PyQt6.QtWidgets import QApplication
application = QApplication(["talkapart"])
def when(condition, then):
    QTimer.singleShot(1, lambda: (print(flush=True), then()) if condition() else when(condition, then))
def leave():
    os._exit(0)
"""
_BARE = """
import pyqtgraph
window = pyqtgraph.PlotWidget()
window.show()
when(window.windowHandle().isExposed, leave)
application.exec()
"""
_OURS = """
from guiapp.launch import open_window
window = open_window()
when(window.windowHandle().isExposed, lambda: when(lambda: window.warmup.busy, leave))
application.exec()
"""
_EXAMPLE = """
from guiapp.launch import open_window
window = open_window()
def click():
    window.welcome.cards[0].click()
    when(lambda: window.document.run and not window.document.run.live, leave)
when(window.windowHandle().isExposed, click)
application.exec()
"""


def moments(program: str, **variables: str) -> list[float]:
    """The seconds from starting a process to each line that it prints."""
    command, began = [sys.executable, "-c", _PRELUDE + program], time.perf_counter()
    with subprocess.Popen(command, env=os.environ | variables, stdout=subprocess.PIPE) as process:
        return [time.perf_counter() - began for _ in process.stdout]


def launch(folder: Path, options: argparse.Namespace) -> None:
    rounds = [moments(_BARE) + moments(_OURS) for _ in range(ROUNDS)]
    bare, shown, ready = map(statistics.median, zip(*rounds, strict=True))
    moments(_EXAMPLE)
    waits = {
        "a bare pyqtgraph window": bare,
        "Talkapart's window is up": shown,
        "and its plots are loaded too": ready,
    }
    rows = [[name, f"{seconds:.2f}", f"{seconds / bare:.2f}"] for name, seconds in waits.items()]
    rows.append(["the example is separated", f"{min(moments(_EXAMPLE)[-1] for _ in range(3)):.2f}", ""])
    first = moments(_EXAMPLE, NUMBA_CACHE_DIR=str(folder / "nothing compiled"))[-1]
    rows.append(["the same at the very first launch", f"{first:.2f}", ""])
    print_table("Launch", ["from the start of the process until", "seconds", "against the bare window"], rows)


def example(folder: Path, options: argparse.Namespace) -> None:
    driver, rows = Driver.shared(), []
    document, fitter = driver.document, driver.window.fitter
    driver.wait(driver.window.files.open_example)
    fits = [
        ("separate", "room"),
        ("separate", "svf"),
        ("separate", "phase"),
        ("decompose", "fast"),
        ("decompose", "em"),
    ]
    for task, method in fits:
        field = "separation" if task == "separate" else "decomposition"
        settings = replace(getattr(document.choices, field), method=method, seed=0)
        driver.wait(lambda: document.edit("", task=task, **{field: settings}))  # noqa: B023
        rounds = []
        for seed in range(1, ROUNDS + 1):
            seeded = replace(settings, seed=seed)
            began = time.perf_counter()
            *_, result = (separate_steps if task == "separate" else decompose_steps)(document.recording, seeded)
            assert result.tracks
            alone, sounds = time.perf_counter() - began, {track.sound for track in document.tracks}
            wait = driver.wait(
                lambda: document.edit("", **{field: seeded}),  # noqa: B023
                done=lambda: not fitter.busy and document.run.choices is document.choices,
                curve=lambda: driver.curve_drawn(),
                spectrogram=lambda: bool(driver.sounds_drawn() - sounds),  # noqa: B023
            )
            marks = wait.marks
            rounds.append([alone, marks["done"], marks["curve"], marks["spectrogram"], wait.stall])
        alone, live, curve, spectrogram, _ = map(statistics.median, zip(*rounds, strict=True))
        times = (alone, live), (curve, spectrogram, max(each[-1] for each in rounds))
        rows.append([f"`{method}`", *map(_ms, times[0]), f"{live / alone:.2f}", *map(_ms, times[1])])
    header = ["method", "fit alone", "with live plots", "ratio", "first curve", "first spectrogram", "longest stall"]
    print_table("A changed setting on the example, in ms", header, rows)


def features(folder: Path, options: argparse.Namespace) -> None:
    from benchmarks.conversation import Conversation
    from benchmarks.generator import FRESH

    def measured(seconds: float, rate: int) -> dict[str, Wait]:
        path = Conversation(options.data, "20 cm, RT60 0.3 s", seconds, rate, FRESH).write(folder / "talk.wav")
        waits = {}
        for name, wait in Driver.shared().tour(path):
            waits[name] = wait
            print(
                f"{seconds:g} s, {rate} Hz: {name}: {wait.seconds:.2f} s, stall {_ms(wait.stall)} ms", file=sys.stderr
            )
        return waits

    measured(3, RATES[1])  # compiles and imports
    inputs = list(itertools.product(options.seconds, RATES))
    columns = [measured(*each) for each in inputs]
    heads = [f"{seconds:g} s, {rate // 1000} kHz" for seconds, rate in inputs]
    waits = {name: [column[name] for column in columns] for name in columns[0]}
    rows = []
    for name, row in sorted(waits.items(), key=lambda item: -item[1][-1].seconds):
        ratio = max(high.seconds / low.seconds for low, high in zip(row[::2], row[1::2], strict=True))
        rows.append([name, *(f"{wait.seconds:.2f}" for wait in row), f"{ratio:.1f}"])
    print_table("Each feature, in seconds", ["feature", *heads, "worst 48 : 16"], rows)
    stalls = [[name, *(_ms(wait.stall) for wait in row)] for name, row in waits.items()]
    print_table("The longest stall of the event loop, in ms", ["during", *heads], stalls)


def _ms(seconds: float) -> str:
    return f"{1000 * seconds:.0f}"


@contextlib.contextmanager
def _screen() -> Iterator[None]:
    if not shutil.which("Xvfb"):
        yield
        return
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-noreset", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        os.environ.update(DISPLAY=f":{server.stdout.readline().strip()}", QT_QPA_PLATFORM="xcb")
        try:
            yield
        finally:
            Driver.dismiss()
            server.terminate()


def main() -> None:
    parts = {part.__name__: part for part in (launch, example, features)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(parts)}; by default all")
    parser.add_argument("--seconds", type=float, nargs="+", default=[3, 30, 600])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=scratch_folder()) as folder, _screen():
        os.environ.update({f"XDG_{kind}_HOME": folder for kind in ("CONFIG", "DATA", "STATE")})
        for name in options.parts or parts:
            parts[name](Path(folder), options)


if __name__ == "__main__":
    main()
