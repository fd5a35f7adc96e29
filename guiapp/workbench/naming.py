"""What the parts of a model are called."""

from __future__ import annotations

from typing import TYPE_CHECKING

from engine.sourcefilter.pitch import pitch_label
from guiapp.wording import counted
from guiapp.workbench.subject import Pairs

if TYPE_CHECKING:
    from engine.sourcefilter.dictionaries import Dictionaries

_MOST_LISTED = 4


def excitation_name(row: int, dictionaries: Dictionaries) -> str:
    return f"Excitation {row + 1} ({pitch_label(dictionaries.pitches[row])})"


def filter_text(column: int, dictionaries: Dictionaries) -> str:
    """A filter with its formants."""
    formants = ", ".join(f"{formant.frequency:.0f}" for formant in dictionaries.formants[column])
    return f"Filter {column + 1} (formants at {formants} Hz)" if formants else f"Filter {column + 1} (no formants)"


def part_name(pairs: Pairs, dictionaries: Dictionaries) -> str:
    """The shortest name that says which pairs these are."""
    rows, columns = (sorted(set(side)) for side in zip(*pairs, strict=True))
    excitations, filters = dictionaries.shares.shape
    if len(rows) == 1 and len(pairs) == filters:
        return _listed("Excitation", rows)
    if len(pairs) == 1:
        return f"Pair {rows[0] + 1} × {columns[0] + 1}"
    if len(pairs) == excitations * len(columns) and (len(columns) == 1 or len(columns) < filters):
        return _listed("Filter", columns)
    if len(pairs) == filters * len(rows):
        return _listed("Excitation", rows)
    return counted(len(pairs), "pair")


def percent(share: float) -> str:
    return "<1%" if share < 0.005 else f"{share:.0%}"


def _listed(noun: str, indices: list[int]) -> str:
    if len(indices) == 1:
        return f"{noun} {indices[0] + 1}"
    if len(indices) > 2 and indices[-1] - indices[0] == len(indices) - 1:
        return f"{noun}s {indices[0] + 1} to {indices[-1] + 1}"
    if len(indices) > _MOST_LISTED:
        return counted(len(indices), noun.lower())
    return f"{noun}s {', '.join(str(index + 1) for index in indices)}"
