"""Settings, written out as the command line that has the same effect."""

import os
import shlex
import subprocess
from collections.abc import Iterator, Sequence

from engine.separation.settings import SeparationSettings
from engine.settings import Settings

PROGRAM = "talkapart-cli"
AUTO = "auto"

File = str | os.PathLike[str]


def long_option(name: str) -> str:
    """The option that sets a field."""
    return "--" + name.replace("_", "-")


def command_line(
    settings: Settings,
    files: Sequence[File] = (),
    folder: File = "results",
    voices: Sequence[File] = (),
    noise: File | None = None,
    channels: Sequence[int] | None = None,
    format: str = "wav",
) -> str:
    """The command, quoted for this system's shell, with only what differs from the defaults."""
    words = [PROGRAM, "separate" if isinstance(settings, SeparationSettings) else "decompose"]
    words += [_word(file) for file in files] or ["FILE"]
    words += ["-o", _word(folder), *_changed(settings)]
    if isinstance(settings, SeparationSettings):
        words += [word for voice in voices for word in ("--voice", _word(voice))]
        words += ["--noise", _word(noise)] if noise else []
    words += ["--channels", ",".join(map(str, channels))] if channels else []
    words += ["--format", format] if format != "wav" else []
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def _changed(settings: Settings) -> Iterator[str]:
    defaults = type(settings)()
    for name, spec in settings.specs():
        value = getattr(settings, name)
        if value == getattr(defaults, name):
            continue
        if spec.kind is bool:
            yield long_option(name if value else f"no_{name}")
        else:
            yield from (spec.flag or long_option(name), AUTO if value is None else str(value))


def _word(file: File) -> str:
    """A path that no one takes for an option."""
    path = os.fspath(file)
    return os.curdir + os.sep + path if path.startswith("-") else path
