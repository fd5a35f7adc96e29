"""Give every finished run its figures."""

import functools
from dataclasses import replace
from typing import Any

from PyQt6.QtCore import QObject

from guiapp.control.fitting import assessing
from guiapp.document.document import Document
from guiapp.worker import Worker


class Assessor(QObject):
    """Works through the runs one by one, the shown one first, and again when the references change."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._document = document
        self._begun: set[int] = set()
        self._worker = Worker(document.report, self)
        document.recording_changed.connect(self._start_over)
        document.references_changed.connect(self._start_over)
        document.runs_changed.connect(self._go_on)

    def _start_over(self) -> None:
        self._worker.cancel()
        self._begun.clear()
        self._go_on()

    def _go_on(self) -> None:
        document = self._document
        waiting = [run for run in document.runs.values() if not run.live and run.number not in self._begun]
        if waiting and not self._worker.busy:
            run = document.run if document.run and document.run in waiting else waiting[-1]
            self._begun.add(run.number)
            job = functools.partial(assessing, run, document.references)
            self._worker.start(job, on_done=functools.partial(self._take, run.number))

    def _take(self, number: int, figures: dict[str, Any]) -> None:
        if run := self._document.runs.get(number):
            self._document.put_run(replace(run, **figures))
        self._go_on()
