"""Files that are dragged onto a window."""

from pathlib import Path

from PyQt6.QtGui import QDropEvent


def dropped(event: QDropEvent) -> list[Path]:
    data = event.mimeData()
    return [Path(url.toLocalFile()) for url in (data.urls() if data else []) if url.isLocalFile()]
