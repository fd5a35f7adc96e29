"""Save what a widget shows as PNG or SVG."""

from pathlib import Path

from PyQt6.QtCore import QBuffer, QPoint, QRectF
from PyQt6.QtGui import QAction, QImage, QPainter
from PyQt6.QtWidgets import QGraphicsView, QWidget

from engine.audio.atomic import atomic_path
from engine.export.names import safe_name
from guiapp.asking import ask_where_to_save
from guiapp.theme import colours
from guiapp.widgets import action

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


def ask_to_save_picture(parent: QWidget, widget: QWidget) -> None:
    """Ask for a name, and save `widget` under it."""
    name = safe_name(widget.accessibleName())
    ask_where_to_save(parent, "Save picture", name, _KINDS, lambda path: save_picture(widget, path))


def save_action(widget: QWidget) -> QAction:
    """The action for a widget's own menu."""
    return action(widget, "Save as PNG or SVG…", lambda: ask_to_save_picture(widget, widget))


def _paint(widget: QWidget, painter: QPainter) -> None:
    painter.fillRect(widget.rect(), colours().surface)
    if isinstance(widget, QGraphicsView):  # pyqtgraph's own SVG exporter fails with current Qt
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        widget.render(painter, QRectF(widget.rect()), widget.rect())
    else:
        widget.render(painter, QPoint())
