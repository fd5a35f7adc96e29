"""Run serial, GIL-free kernels side by side on every core."""

import functools
import os
import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
THREAD_NAME = "talkapart-compute"


@functools.cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(max(CORES - 1, 1), thread_name_prefix=THREAD_NAME)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_pool.cache_clear)  # a child inherits the pool but not its threads


def each(function: Callable[[Item], Outcome], items: Iterable[Item]) -> list[Outcome]:
    """`[function(item) for item in items]` on all cores. The caller works too, so calls may nest."""
    waiting = list(enumerate(items))[::-1]
    outcomes: list[Any] = [None] * len(waiting)
    lock = threading.Lock()

    def work() -> None:
        while True:
            with lock:
                if not waiting:
                    return
                index, item = waiting.pop()
            outcomes[index] = function(item)

    helpers = [_pool().submit(work) for _ in range(min(CORES, len(waiting)) - 1)]
    try:
        work()
    finally:
        with lock:
            waiting.clear()
        for helper in helpers:
            if not helper.cancel():
                helper.result()
    return outcomes


def together(*jobs: Callable[[], Any]) -> list[Any]:
    """What each job returns. Give the longest first."""
    return each(lambda job: job(), jobs)


def spread(function: Callable[..., Outcome], count: int, *arguments: Any) -> list[Outcome]:
    """Call `function(start, stop, *arguments)` on one slice of `range(count)` per core."""
    parts = max(min(CORES, count), 1)
    return each(lambda part: function(count * part // parts, count * (part + 1) // parts, *arguments), range(parts))


@functools.cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController()


def with_serial_blas(steps: Iterator[Item]) -> Generator[Item, None, Any]:
    """Take each step of a fit with BLAS on one thread, since its own pool would compete with ours."""
    while True:
        with _blas().limit(limits=1, user_api="blas"):
            try:
                step = next(steps)
            except StopIteration as end:
                return end.value
        yield step
