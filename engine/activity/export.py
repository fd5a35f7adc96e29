"""Export tracks together with the labels that mark their turns."""

from collections.abc import Generator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from engine.activity.labels import write_labels
from engine.activity.turns import turn_steps
from engine.audio.atomic import writing
from engine.audio.sound import Sound
from engine.export.staging import require_free, staged
from engine.export.tracks import Export, file_names, write_tracks
from engine.steps import reported

LABEL_FILES = {"turns.txt": "Audacity labels", "turns.TextGrid": "Praat TextGrid"}


def export_with_labels(
    tracks: Mapping[str, Sound],
    talkers: Mapping[str, Sound],
    labels: Sequence[str],
    folder: Path,
    format: str = "wav",
    overwrite: bool = False,
    protected: Sequence[Path] = (),
) -> Generator[Export, None, None]:
    """Like `export_steps`, with the turns of `talkers` in the `LABEL_FILES` that `labels` names."""
    files = tuple(folder / name for name in (*file_names(tracks, format), *labels))
    with writing(folder):
        require_free(files, overwrite, protected)
    with staged(folder, overwrite, protected) as draft:
        first = 0.3 if labels else 0.0
        sounds = list(talkers.values()) if labels else []
        turns = yield from reported(turn_steps(sounds), lambda share: Export(first * share))
        for name in labels:
            write_labels(draft / name, turns, list(talkers), sounds[0].seconds)
        writes = write_tracks(tracks, draft, format)
        written = yield from reported(writes, lambda share: Export(first + (0.99 - first) * share))
    yield replace(written, files=files)
