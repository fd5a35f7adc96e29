"""`score`: a table on stdout."""

import json
import statistics
from collections.abc import Sequence
from pathlib import Path

import click

from engine.audio.decode import read_recording
from engine.audio.sound import Recording
from engine.cli.terminal import Terminal, printable
from engine.results.scored import estimates_in, score_recordings


def run_score(
    terminal: Terminal, references: Sequence[Path], folder: Path, channels: tuple[int, ...] | None, as_json: bool
) -> None:
    """Print each reference's scores, and their means."""

    def read(path: Path, channels: tuple[int, ...] | None) -> Recording:
        recording = read_recording(path, channels, lambda _: terminal.progress(0, f"Reading {path.name}"))
        for note in recording.notes:
            terminal.note(note)
        return recording

    estimates = [read(path, None) for path in estimates_in(folder)]
    scores = score_recordings([read(path, channels) for path in references], estimates)
    if len(estimates) != len(references):
        terminal.note(f"The numbers of tracks ({len(estimates)}) and of references ({len(references)}) differ.")
    rows = [
        (str(path), None if score.estimate is None else estimates[score.estimate].name, score.sdr, score.sir)
        for path, score in zip(references, scores, strict=True)
    ]
    sdr, sir = statistics.fmean(score.sdr for score in scores), statistics.fmean(score.sir for score in scores)
    if as_json:
        talkers = [dict(zip(("reference", "estimate", "sdr_db", "sir_db"), row, strict=True)) for row in rows]
        click.echo(json.dumps({"talkers": talkers, "sdr_db": sdr, "sir_db": sir}, indent=2))
        return
    lines = [("reference", "estimate", "SDR dB", "SIR dB")]
    for reference, estimate, *figures in [*rows, ("mean", "", sdr, sir)]:
        names = printable(reference), "none" if estimate is None else printable(estimate)
        lines.append((*names, f"{figures[0]:.2f}", f"{figures[1]:.2f}"))
    first, second = (max(len(line[column]) for line in lines) for column in (0, 1))
    for line in lines:
        click.echo(f"{line[0]:{first}}  {line[1]:{second}}  {line[2]:>7}  {line[3]:>7}")
