"""Export tracks together with the labels that mark their turns."""

from collections.abc import Generator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from engine.activity.labels import write_labels
from engine.activity.turns import Turn, turn_steps
from engine.audio.atomic import writing
from engine.audio.sound import Sound
from engine.export.mixdown import mixdown_steps
from engine.export.staging import require_free, staged
from engine.export.tracks import Export, file_names, write_tracks
from engine.steps import Work, part, reported

LABEL_FILES = {"turns.txt": "Audacity labels", "turns.TextGrid": "Praat TextGrid"}


def export_with_labels(
    tracks: Mapping[str, Sound],
    talkers: Mapping[str, Sound],
    labels: Sequence[str],
    folder: Path,
    format: str = "wav",
    overwrite: bool = False,
    protected: Sequence[Path] = (),
    span: tuple[int, int] | None = None,
    together: bool = False,
) -> Generator[Export, None, None]:
    """Like `export_steps`, with the turns of `talkers` in the `LABEL_FILES` that `labels` names.

    Only the samples within `span` are written. Tracks that go `together` are added up into one file.
    """
    sums = {" + ".join(tracks): [*tracks.values()]} if together and tracks else {n: [s] for n, s in tracks.items()}
    names = file_names({name: sounds[0] for name, sounds in sums.items()}, format)
    files = tuple(folder / name for name in (*names, *labels))
    with writing(folder):
        require_free(files, overwrite, protected)
    with staged(folder, overwrite, protected) as draft:
        marked = 0.3 if labels else 0.0
        summed = marked + (0.2 if span or together else 0.0)
        if labels:
            yield from reported(part(_write_turns(talkers, span, [draft / name for name in labels]), 0, marked), Export)
        sounds = yield from reported(part(_summed(sums, span), marked, summed), Export)
        written = yield from reported(part(write_tracks(sounds, draft, format), summed, 0.99), Export)
    yield replace(written, files=files)


def _write_turns(talkers: Mapping[str, Sound], span: tuple[int, int] | None, files: Sequence[Path]) -> Work[None]:
    """Turns are found in the whole tracks, as the window shows them, and then cut like the tracks."""
    sounds = list(talkers.values())
    first, stop = (sample / sounds[0].rate for sample in span or (0, sounds[0].length))
    turns = [
        Turn(turn.talker, max(turn.start, first) - first, min(turn.stop, stop) - first)
        for turn in (yield from turn_steps(sounds))
        if turn.stop > first and turn.start < stop
    ]
    for file in files:
        write_labels(file, turns, list(talkers), stop - first)


def _summed(sums: Mapping[str, Sequence[Sound]], span: tuple[int, int] | None) -> Work[dict[str, Sound]]:
    summed = {}
    for index, (name, sounds) in enumerate(sums.items()):
        steps = mixdown_steps(sounds, *span or (0, max(sound.length for sound in sounds)))
        summed[name] = yield from part(steps, index / len(sums), (index + 1) / len(sums))
    return summed
