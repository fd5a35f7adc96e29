"""The Python API: one call for each command. Each imports only what it runs."""

from __future__ import annotations

import os
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike

from engine.audio.decode import read_steps, recording_of
from engine.audio.sound import Recording
from engine.errors import InputError, SettingError
from engine.separation.method import Guidance
from engine.separation.settings import SeparationSettings
from engine.sourcefilter.settings import DecompositionSettings
from engine.steps import Progress, Work, finish, part

if TYPE_CHECKING:
    from engine.results.decomposed import Decomposed
    from engine.results.separated import Separated
    from engine.scoring import Score
    from engine.voices.voice import Voice

File = str | os.PathLike
Source = File | ArrayLike  # an array is (channels, samples), (samples, channels) or (samples,), and needs its `rate`

_READ = 0.06  # the share of the work


def separate(
    source: Source,
    rate: int | None = None,
    *,
    channels: Sequence[int] | None = None,
    voices: Sequence[Voice | File] = (),
    noise: Voice | File | None = None,
    progress: Progress | None = None,
    **settings: Any,
) -> Separated:
    """Pull the talkers of a file or an array apart.

    `settings` are the fields of `SeparationSettings`, such as `talkers=3`. A voice or the noise is a voice file, a
    recording of it alone, or what `learn` returns. `progress` is called with the share that is done, and stops the work
    by raising.
    """
    from engine.results.separated import separated_steps

    chosen = _settings(SeparationSettings, settings)
    known = tuple(map(_voice, _listed(voices)))
    guidance = Guidance(voices=known, noise=None if noise is None else _voice(noise))
    recording = finish(part(_read(source, rate, channels), 0, _READ), progress)
    return finish(part(separated_steps(recording, chosen, guidance), _READ, 1), progress)


def decompose(
    source: Source,
    rate: int | None = None,
    *,
    channels: Sequence[int] | None = None,
    progress: Progress | None = None,
    **settings: Any,
) -> Decomposed:
    """Model a file or an array as excitations through filters. `settings` are the fields of `DecompositionSettings`."""
    from engine.results.decomposed import decomposed_steps

    chosen = _settings(DecompositionSettings, settings)
    recording = finish(part(_read(source, rate, channels), 0, _READ), progress)
    return finish(part(decomposed_steps(recording, chosen), _READ, 1), progress)


def learn(
    sources: Source | Sequence[Source],
    rate: int | None = None,
    *,
    name: str = "Voice",
    channels: Sequence[int] | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> Voice:
    """Learn a voice, or a noise, from a file or an array of it alone, or from a list of them."""
    from engine.voices.learn import Excerpt, learn_steps

    excerpts = [Excerpt(_example(source, rate, channels)) for source in _listed(sources)]
    return finish(learn_steps(excerpts, name, seed), progress)


def save_voice(voice: Voice, path: File, overwrite: bool = False) -> None:
    """Write a voice file, for `separate`, the command line and the window."""
    from engine.export.staging import require_free
    from engine.voices import file

    require_free([Path(path)], overwrite, ())
    file.save_voice(voice, Path(path))


def score(estimates: File | Sequence[Source], references: Sequence[Source], rate: int = 16_000) -> tuple[Score, ...]:
    """Each reference's image SDR and SIR in dB, for the estimate that suits it best.

    Both are lists of files or arrays, or arrays whose first axis is the talker. `estimates` may be a result's folder.
    `rate` is that of the arrays, and matters only where they meet files.
    """
    from engine.results.scored import estimates_in, score_recordings

    def read(sources: Sequence[Source], noun: str) -> list[Recording]:
        return [_example(source, rate, None, f"{noun} {number}") for number, source in enumerate(sources, 1)]

    tracks = estimates_in(Path(estimates)) if isinstance(estimates, File) else estimates
    truth = [references] if isinstance(references, File) else references
    return score_recordings(read(truth, "Reference"), read(tracks, "Estimate"))


def _read(source: Source, rate: int | None, channels: Sequence[int] | None, name: str = "The array") -> Work[Recording]:
    if isinstance(source, File):
        return (yield from read_steps(Path(source), channels))
    if rate is None:
        raise InputError("An array needs its sample rate. Give it as the second argument.")
    return recording_of(source, rate, channels, name)


def _example(source: Source, rate: int | None, channels: Sequence[int] | None, name: str = "The array") -> Recording:
    """Read something whose notes no result will carry, and give them as warnings."""
    recording = finish(_read(source, rate, channels, name))
    for note in recording.notes:
        warnings.warn(note, stacklevel=2)
    return recording


def _settings(kind: type[Any], given: dict[str, Any]) -> Any:
    specs = dict(kind.specs())
    if unknown := sorted(given.keys() - specs.keys()):
        raise SettingError(f"There is no setting {unknown[0]!r}. The settings are {', '.join(specs)}.")
    return kind(**{name: None if specs[name].automatic and value == "auto" else value for name, value in given.items()})


def _voice(voice: Voice | File) -> Voice:
    from engine.voices.file import voice_steps
    from engine.voices.voice import Voice

    if isinstance(voice, File):
        return finish(voice_steps(Path(voice), warnings.warn))
    if not isinstance(voice, Voice):
        raise InputError("A voice or a noise must be a file, or what `learn` returns. Pass an array to `learn` first.")
    return voice


def _listed(items: Any) -> Sequence[Any]:
    return items if isinstance(items, list | tuple) else [items]
