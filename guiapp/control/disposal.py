"""Giving back the memory and the temporary files of long sounds takes a while, so it is done in the background."""

import time
from collections.abc import Iterator

from guiapp.document.document import Document
from guiapp.worker import Worker

_GRACE = 0.1  # seconds in which the views let go too, so that the last reference is this one


def dispose_in_background(document: Document) -> None:
    held: list[object] = []
    worker = Worker(document.report, document)

    def letting_go() -> Iterator[None]:
        time.sleep(_GRACE)
        yield
        held.clear()

    def take(things: object) -> None:
        worker.start(letting_go)
        held.append(things)

    document.dropped.connect(take)
