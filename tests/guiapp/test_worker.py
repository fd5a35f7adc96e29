import itertools
import math
import threading

import pytest

from guiapp.worker import THREAD_NAME, Worker, stop_workers


@pytest.fixture
def errors():
    return []


@pytest.fixture
def worker(errors):
    return Worker(errors.append)


def test_handlers_run_on_the_gui_thread_with_what_the_job_returns(qtbot, worker):
    def job():
        yield 0.5
        return threading.current_thread().name

    seen = []
    worker.start(job, on_done=lambda name: seen.append((name, threading.current_thread())))
    qtbot.waitUntil(lambda: not worker.busy)
    assert seen == [(THREAD_NAME, threading.main_thread())]


def test_a_replaced_job_is_closed_and_never_heard_from(qtbot, worker):
    started, release, closed, seen = threading.Event(), threading.Event(), [], []

    def old():
        try:
            started.set()
            release.wait()
            yield "stale"
        finally:
            closed.append(True)

    worker.start(old, seen.append, seen.append)
    started.wait()
    worker.call(lambda: "fresh", seen.append)
    release.set()
    qtbot.waitUntil(lambda: not worker.busy)
    assert (seen, closed) == (["fresh"], [True])


def test_an_error_reaches_its_handler_and_the_worker_lives_on(qtbot, worker, errors):
    worker.call(lambda: 1 / 0)
    qtbot.waitUntil(lambda: bool(errors))
    seen = []
    worker.call(lambda: 2, seen.append)
    qtbot.waitUntil(lambda: seen == [2])
    assert isinstance(errors[0], ZeroDivisionError)


def test_a_job_takes_only_the_steps_that_it_is_allowed(qtbot, worker):
    release, seen = threading.Event(), []
    worker.start(lambda: (release.wait() and step for step in range(1, 100)), seen.append, seen.append)
    worker.allow(1)
    release.set()
    qtbot.waitUntil(lambda: seen == [1])
    worker.allow(1)
    qtbot.waitUntil(lambda: seen == [1, 2])
    worker.allow(math.inf)
    qtbot.waitUntil(lambda: seen[-1] == 99)


def test_stopping_ends_the_threads_of_endless_and_waiting_jobs(worker, errors):
    waiting = Worker(errors.append)
    worker.start(itertools.count)
    waiting.start(itertools.count)
    waiting.allow(0)
    stop_workers()
    assert THREAD_NAME not in [thread.name for thread in threading.enumerate()]
