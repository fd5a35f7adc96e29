"""Write turns for Audacity and for Praat."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from engine.activity.turns import Turn
from engine.audio.atomic import atomic_path


def write_labels(path: str | os.PathLike[str], turns: Sequence[Turn], names: Sequence[str], seconds: float) -> None:
    """Write a TextGrid if the suffix says so, or else Audacity labels. The recording lasts `seconds`."""
    is_grid = Path(path).suffix.lower() == ".textgrid"
    text = text_grid(turns, names, seconds) if is_grid else audacity_labels(turns, names)
    with atomic_path(path) as draft:
        draft.write_bytes(text.encode(errors="replace"))


def audacity_labels(turns: Sequence[Turn], names: Sequence[str]) -> str:
    """One line for each turn: its start, its end and the talker's name, with tabs between."""
    return "".join(f"{turn.start:.6f}\t{turn.stop:.6f}\t{_one_line(names[turn.talker])}\n" for turn in turns)


def text_grid(turns: Sequence[Turn], names: Sequence[str], seconds: float) -> str:
    """Praat's long text form, with one interval tier for each talker."""
    seconds = float(max([seconds, *(turn.stop for turn in turns)]))
    span = ["xmin = 0", f"xmax = {seconds!r}"]
    lines = ['File type = "ooTextFile"', 'Object class = "TextGrid"', "", *span]
    lines += ["tiers? <exists>", f"size = {len(names)}", "item []:"]
    for talker, name in enumerate(names):
        quoted = '"' + _one_line(name).replace('"', '""') + '"'
        intervals = list(_intervals([turn for turn in turns if turn.talker == talker], seconds))
        tier = ['class = "IntervalTier"', f"name = {quoted}", *span, f"intervals: size = {len(intervals)}"]
        for number, (start, stop, speaks) in enumerate(intervals, 1):
            fields = [f"xmin = {start!r}", f"xmax = {stop!r}", "text = " + (quoted if speaks else '""')]
            tier += [f"intervals [{number}]:", *_indented(fields)]
        lines += _indented([f"item [{talker + 1}]:", *_indented(tier)])
    return "\n".join(lines) + "\n"


def _intervals(turns: Sequence[Turn], seconds: float) -> Iterator[tuple[float, float, bool]]:
    """One talker's turns and the silences around them, which together must cover the tier."""
    end = 0.0
    for _, start, stop in sorted(turns):
        if start > end:
            yield end, float(start), False
        yield float(start), (end := float(stop)), True
    if end < seconds:
        yield end, seconds, False


def _indented(lines: list[str]) -> list[str]:
    return [f"    {line}" for line in lines]


def _one_line(name: str) -> str:
    return " ".join(name.replace("\0", " ").split())
