"""Work is done in generators of short steps, so that it can be watched and stopped. These drive and join them."""

from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from typing import TypeVar

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")
Progress = Callable[[float], object]  # is told the share that is done, and stops the work by raising
Work = Generator[float, None, Outcome]  # yields the share that is done, and returns its outcome


def finish(work: Work[Outcome], progress: Progress | None = None) -> Outcome:
    """Do all of `work`, and return its outcome."""
    with closing(work):
        while True:
            try:
                share = next(work)
            except StopIteration as end:
                return end.value
            if progress:
                progress(share)


def reported(work: Work[Outcome], report: Callable[[float], Item]) -> Generator[Item, None, Outcome]:
    """Do `work`, yielding `report(share)` in place of each share."""
    with closing(work):
        while True:
            try:
                share = next(work)
            except StopIteration as end:
                return end.value
            yield report(share)


def part(work: Work[Outcome], low: float, high: float) -> Work[Outcome]:
    """Do `work` as the part from `low` to `high` of something larger."""
    return reported(work, lambda share: low + (high - low) * share)


def fitted(snapshots: Iterable[Item]) -> Work[Item]:
    """Turn a fit, whose snapshots have a `progress`, into work whose outcome is the last of them."""
    for snapshot in snapshots:
        yield snapshot.progress  # type: ignore[attr-defined]
    return snapshot
