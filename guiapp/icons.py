"""Line icons, in colours that stand out from both the light and the dark theme."""

import functools

from PyQt6.QtGui import QIcon, QImage, QPixmap

_GREY = "#7d8492"
_SOLID = 'fill="currentColor"'
_SHAPES = {
    "open": '<path d="M2 12.5v-9h4l1.5 2H14v7z"/>',
    "record": '<circle cx="8" cy="8" r="4.3" fill="#e0443c" stroke="#e0443c"/>',
    "example": '<path d="M2 7v2M5 4.5v7M8 2.5v11M11 5.5v5M14 7v2"/>',
    "mixture": '<path d="M2 3.5h3L9 8h5M2 12.5h3L9 8M2 8h7"/>',
    "export": '<path d="M8 10V2.5M5 5.3l3-3 3 3M2.5 9.5v4h11v-4"/>',
    "play": f'<path d="M5 3.3v9.4L12.5 8z" {_SOLID}/>',
    "pause": f'<path d="M4.5 3.5H6v9H4.5zM10 3.5h1.5v9H10z" {_SOLID}/>',
    "step": f'<path d="M4 4v8l6-4zM12.3 4v8" {_SOLID}/>',
    "rewind": f'<path d="M12 4v8L6 8zM3.7 4v8" {_SOLID}/>',
    "loop": '<path d="M2.5 8V7q0-2.5 2.5-2.5h8M11 2.5l2 2-2 2M13.5 8v1q0 2.5-2.5 2.5H3M5 9.5l-2 2 2 2"/>',
    "select": '<path d="M4 2.5v10l3-2.6 1.7 3.9 1.8-.8-1.7-3.8H12.5z"/>',
    "brush": '<path d="M13.5 2.5 7.5 8.5M7 8.5c-3-.8-2.5 3-4.7 4.5 4 1 6.5-1 4.7-4.5z"/>',
    "box": '<path d="M2.5 4.5h11v7h-11z"/>',
    "range": '<path d="M3 2.5v11M13 2.5v11M5.5 8h5"/>',
    "eraser": '<path d="M6 13 2.5 9.5l7-7 4.3 4.3L7.6 13zM5.5 6.5l4.3 4.3M7 13h6.5"/>',
    "study": '<circle cx="7" cy="7" r="4.2"/><path d="m10.2 10.2 3.3 3.3"/>',
    "fit": '<path d="M2 4v8M14 4v8M4.5 8h7M6 6.3 4.3 8 6 9.7M10 6.3 11.7 8 10 9.7"/>',
    "plus": '<path d="M3.5 8h9M8 3.5v9"/>',
    "minus": '<path d="M3.5 8h9"/>',
    "close": '<path d="m4.5 4.5 7 7M11.5 4.5l-7 7"/>',
    "folded": '<path d="m6.5 4.5 3.5 3.5-3.5 3.5"/>',
    "unfolded": '<path d="M4.5 6.5 8 10l3.5-3.5"/>',
}


@functools.cache
def icon(name: str) -> QIcon:
    """One of the shapes, for sizes up to 32 pixels at any scale."""
    made = QIcon()
    for mode, opacity in ((QIcon.Mode.Normal, 1), (QIcon.Mode.Disabled, 0.35)):
        drawing = (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="64" height="64" viewBox="0 0 16 16" color="{_GREY}" '
            f'fill="none" stroke="{_GREY}" stroke-width="1.4" stroke-linecap="round" stroke-linejoin="round">'
            f'<g opacity="{opacity}">{_SHAPES[name]}</g></svg>'
        )
        made.addPixmap(QPixmap.fromImage(QImage.fromData(drawing.encode(), "svg")), mode)
    return made
