"""`learn`: recordings in, one voice file out."""

import functools
from collections.abc import Sequence
from pathlib import Path

from engine.audio.atomic import writing
from engine.audio.checks import require_sound
from engine.audio.decode import read_steps
from engine.audio.sound import Recording
from engine.cli.terminal import Terminal
from engine.errors import InputError, SettingError
from engine.export.staging import require_free, require_writable
from engine.steps import finish, part
from engine.voices.file import save_voice
from engine.voices.learn import Excerpt, learn_steps

_READ = 0.3  # the share of the work


def run_learn(
    terminal: Terminal,
    files: Sequence[Path],
    output: Path,
    name: str | None,
    start: float,
    stop: float | None,
    channels: tuple[int, ...] | None,
    seed: int,
    overwrite: bool,
) -> None:
    """Learn from the files that can be used, and exit with status 1 if any could not."""
    if stop is not None and stop <= start:
        raise SettingError("--stop must come after --start.")
    require_writable(output.parent)
    with writing(output):
        require_free([output], overwrite, files)
    excerpts = []
    for index, file in enumerate(files):
        try:
            reading = part(read_steps(file, channels), _READ * index / len(files), _READ * (index + 1) / len(files))
            recording = finish(reading, functools.partial(terminal.progress, doing=f"Reading {file.name}"))
            span = _span(recording, start, stop)
            require_sound(recording, span)
        except InputError as error:
            terminal.error(str(error), error)
            continue
        for note in recording.notes:
            terminal.note(note)
        excerpts.append(Excerpt(recording, span))
    if excerpts:
        learning = part(learn_steps(excerpts, name or output.stem, seed), _READ, 1)
        voice = finish(learning, lambda share: terminal.progress(share, "Learning"))
        save_voice(voice, output)
        terminal.say(f"Learned {voice.name} from {voice.seconds:.1f} s of sound, in {output}")
    if len(excerpts) < len(files):
        raise SystemExit(1)


def _span(recording: Recording, start: float, stop: float | None) -> tuple[int, int] | None:
    sound = recording.sound
    if not start and stop is None:
        return None
    return round(start * sound.rate), sound.length if stop is None else round(stop * sound.rate)
