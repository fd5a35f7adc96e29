"""Save what a widget shows as PNG or SVG."""

from pathlib import Path

from PyQt6.QtCore import QBuffer, QPoint, QRectF
from PyQt6.QtGui import QAction, QImage, QPainter
from PyQt6.QtWidgets import QGraphicsView, QWidget

from engine.audio.atomic import atomic_path
from engine.export.names import safe_name
from guiapp.asking import ask_where_to_save
from guiapp.theme import colours

_PNG_SCALE = 2
_KINDS = {"PNG picture (*.png)": ".png", "SVG drawing (*.svg)": ".svg"}


def save_picture(widget: QWidget, path: Path) -> None:
    """Write SVG if the name ends in .svg, and else PNG at twice the size. Raises `OutputError`."""
    buffer = QBuffer()
    if path.suffix.lower() == ".svg":
        from PyQt6.QtSvg import QSvgGenerator

        drawing = QSvgGenerator()
        drawing.setOutputDevice(buffer)
        drawing.setSize(widget.size())
        drawing.setViewBox(widget.rect())
        drawing.setResolution(widget.logicalDpiX())
        drawing.setTitle(widget.accessibleName())
        with QPainter(drawing) as painter:
            _paint(widget, painter)
    else:
        image = QImage(widget.size() * _PNG_SCALE, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(_PNG_SCALE)
        with QPainter(image) as painter:
            _paint(widget, painter)
        image.save(buffer, "PNG")
    with atomic_path(path) as draft:
        draft.write_bytes(buffer.data().data())


def save_action(widget: QWidget, text: str = "Save as PNG or SVG…") -> QAction:
    """An action that asks for a name and saves `widget` under it."""
    action = QAction(text, widget)
    action.triggered.connect(
        lambda: ask_where_to_save(
            widget, "Save picture", safe_name(widget.accessibleName()), _KINDS, lambda path: save_picture(widget, path)
        )
    )
    return action


def _paint(widget: QWidget, painter: QPainter) -> None:
    painter.fillRect(widget.rect(), colours().surface)
    if isinstance(widget, QGraphicsView):  # pyqtgraph's own SVG exporter fails with current Qt
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        widget.render(painter, QRectF(widget.rect()), widget.rect())
    else:
        widget.render(painter, QPoint())
