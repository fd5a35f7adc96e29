"""Named groups of pairs. Their tracks, with the rest, sum to what was decomposed."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from PyQt6.QtCore import QObject, pyqtSignal
from PyQt6.QtGui import QUndoCommand

from engine.audio.sound import Sound
from engine.separation.result import Separation
from guiapp.control.chore import Chore
from guiapp.document.document import Document
from guiapp.document.track import Track
from guiapp.workbench.naming import part_name
from guiapp.workbench.subject import Pairs, Subject

MAX_GROUPS = 24
MAX_NAME = 60
REST = "rest"

_FAMILY = "groups"


@dataclass(frozen=True)
class Group:
    colour: int  # no two of a run have the same
    name: str
    pairs: Pairs

    @property
    def key(self) -> str:
        return f"group{self.colour + 1}"


class Groups(QObject):
    """Each run has its own, since the pairs of one fit mean nothing in another. Every change can be undone."""

    changed = pyqtSignal()

    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self.shown: tuple[Group, ...] = ()
        self.chore = Chore(document)
        self._document = document
        self._of_runs: dict[int, tuple[Group, ...]] = {}
        self._subject: Subject | None = None
        self._sounds: tuple[Sound, ...] = ()  # of the shown groups and the rest, once they have been made
        document.recording_changed.connect(self._of_runs.clear)
        document.runs_changed.connect(self._follow)

    @property
    def can_add(self) -> bool:
        return self._subject is not None and len(self.shown) < MAX_GROUPS

    @property
    def rest(self) -> Pairs:
        """The pairs that are in no group."""
        return self._subject.pairs.difference(*(group.pairs for group in self.shown)) if self._subject else frozenset()

    def share_of(self, pairs: Pairs) -> float:
        """How much of the model's power these pairs have."""
        return sum(self._subject.result.dictionaries.shares[pair] for pair in pairs) if self._subject else 0

    @property
    def tracks(self) -> tuple[Track, ...]:
        if not (self._subject and self._sounds):
            return ()
        start = self._subject.start
        tracks = [
            Track(group.key, group.name, sound, start, group.colour, family=_FAMILY)
            for group, sound in zip(self.shown, self._sounds, strict=False)
        ]
        return (*tracks, Track(REST, "The rest", self._sounds[-1], start, family=_FAMILY)) if self.rest else (*tracks,)

    def add(self, pairs: Pairs) -> None:
        """Make a group of these pairs, taking them out of any other."""
        if self._subject and self.can_add and pairs:
            colour = next(free for free in itertools.count() if all(group.colour != free for group in self.shown))
            group = Group(colour, part_name(pairs, self._subject.result.dictionaries), frozenset())
            self._edit("Make a track", _moved((*self.shown, group), pairs, colour))

    def extend(self, colour: int, pairs: Pairs) -> None:
        self._edit("Add to a track", _moved(self.shown, pairs, colour))

    def rename(self, colour: int, name: str) -> None:
        name = name.strip()
        renamed = (replace(group, name=name) if name and group.colour == colour else group for group in self.shown)
        self._edit("Rename a track", tuple(renamed))

    def remove(self, colour: int) -> None:
        self._edit("Remove a track", tuple(group for group in self.shown if group.colour != colour))

    def state(self) -> dict[str, Any]:
        """The groups of every run, as JSON. Pairs are counted in the model that is stored, which is not sorted."""
        return {
            str(number): [
                {"colour": group.colour, "name": group.name, "pairs": self._stored(number, group.pairs)}
                for group in groups
            ]
            for number, groups in self._of_runs.items()
            if groups and number in self._document.runs
        }

    def restore(self, state: Any) -> None:
        """Take back `state`. It comes from a file, so it may be anything."""
        try:
            self._of_runs.update({int(number): self._read(int(number), groups) for number, groups in state.items()})
        except (TypeError, ValueError, LookupError, AttributeError, OverflowError):
            self._document.say("The project's groups of pairs are damaged, and were left out. All else is as saved.")
        self._follow()

    def _origins(self, number: int) -> tuple[list[int], list[int]]:
        result = self._document.runs[number].result
        if isinstance(result, Separation):
            raise ValueError("a separation has no pairs")
        return result.dictionaries.origins

    def _stored(self, number: int, pairs: Pairs) -> list[list[int]]:
        rows, columns = self._origins(number)
        return sorted([rows[row], columns[column]] for row, column in pairs)

    def _read(self, number: int, entries: Any) -> tuple[Group, ...]:
        rows, columns = self._origins(number)
        groups: tuple[Group, ...] = ()
        for entry in entries:
            colour = int(entry["colour"])
            pairs = frozenset((rows.index(row), columns.index(column)) for row, column in entry["pairs"])
            if not 0 <= colour < MAX_GROUPS or any(group.colour == colour for group in groups):
                raise ValueError("each group needs a colour of its own")
            groups = _moved((*groups, Group(colour, str(entry["name"])[:MAX_NAME], frozenset())), pairs, colour)
        return groups

    def _edit(self, text: str, groups: tuple[Group, ...]) -> None:
        if self._subject and groups != self.shown:
            adopt = functools.partial(self._adopt, self._subject.number)
            self._document.undo_stack.push(_Regrouping(text, self.shown, groups, adopt))

    def _adopt(self, number: int, groups: tuple[Group, ...]) -> None:
        self._of_runs[number] = groups
        self._follow()

    def _follow(self) -> None:
        subject = Subject.of(self._document)
        subject = None if subject and subject.live else subject
        groups = self._of_runs.get(subject.number, ()) if subject else ()
        parts = [group.pairs for group in groups]
        if (subject, groups) == (self._subject, self.shown):
            return
        if subject != self._subject or parts != [group.pairs for group in self.shown]:
            self._sounds = ()
            self.chore.cancel()
            if subject and groups:
                from engine.sourcefilter.synthesis import groups_steps

                self.chore.start("Making the tracks", lambda: groups_steps(subject.result, parts), self._take)
        self._subject, self.shown = subject, groups
        self.changed.emit()

    def _take(self, sounds: tuple[Sound, ...]) -> None:
        self._sounds = sounds
        self.changed.emit()


class _Regrouping(QUndoCommand):
    def __init__(
        self, text: str, before: tuple[Group, ...], after: tuple[Group, ...], adopt: Callable[[tuple[Group, ...]], None]
    ) -> None:
        super().__init__(text)
        self._before, self._after, self._adopt = before, after, adopt

    def redo(self) -> None:
        self._adopt(self._after)

    def undo(self) -> None:
        self._adopt(self._before)


def _moved(groups: tuple[Group, ...], pairs: Pairs, colour: int) -> tuple[Group, ...]:
    """`groups` with these pairs in the one of this colour only. Groups that are left empty go."""
    moved = (
        replace(group, pairs=group.pairs | pairs if group.colour == colour else group.pairs - pairs) for group in groups
    )
    return tuple(group for group in moved if group.pairs)
