"""Talkapart's engine. `separate`, `decompose`, `learn` and `score` take files or arrays: see `docs/python.md`.

They are imported on first use, so that importing the engine costs nothing.
"""

from typing import TYPE_CHECKING, Any

from engine.errors import InputError, OneMicrophoneError, OutputError, ResultExistsError, SettingError, TalkapartError
from engine.version import __version__

if TYPE_CHECKING:
    from engine.api import decompose, learn, save_voice, score, separate

__all__ = [
    "InputError",
    "OneMicrophoneError",
    "OutputError",
    "ResultExistsError",
    "SettingError",
    "TalkapartError",
    "__version__",
    "decompose",
    "learn",
    "save_voice",
    "score",
    "separate",
]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'engine' has no attribute {name!r}")
    from engine import api

    return getattr(api, name)


def __dir__() -> list[str]:
    return __all__
