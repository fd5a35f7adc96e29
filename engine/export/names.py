"""File names made from the user's text."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import count

_FORBIDDEN = re.compile(r'[<>:"/\\|?*\x00-\x1f]')  # on some system or other
_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)", re.IGNORECASE)  # Windows
_LONGEST = 240  # bytes, leaving room for a number and a suffix


def safe_name(text: str) -> str:
    """The nearest thing to `text` that every system takes as the name of one visible file."""
    name = shortened(_FORBIDDEN.sub("_", text)).strip(". ") or "untitled"
    return f"{name}_" if _DEVICES.fullmatch(name) else name


def shortened(name: str) -> str:
    """`name`, cut to a length to which a number and a suffix can be added."""
    name = name[:_LONGEST]
    while len(name.encode(errors="replace")) > _LONGEST:
        name = name[:-1]
    return name


def numbered(name: str) -> Iterator[str]:
    """`name`, `name-2`, `name-3` and so on."""
    return (f"{name}-{number}" if number > 1 else name for number in count(1))


def folded(name: str) -> str:
    """What names have in common that macOS or Windows takes for the same."""
    return unicodedata.normalize("NFC", name).casefold()


def distinct_names(texts: Iterable[str]) -> list[str]:
    """A safe name for each text, no two the same."""
    names: dict[str, str] = {}
    for text in texts:
        name = next(name for name in numbered(safe_name(text)) if folded(name) not in names)
        names[folded(name)] = name
    return list(names.values())
