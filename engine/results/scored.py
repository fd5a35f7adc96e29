"""Score a folder of tracks against files of the truth."""

import re
from collections.abc import Sequence
from pathlib import Path

from engine.audio.checks import require_sound
from engine.audio.formats import FORMATS
from engine.audio.sound import Recording
from engine.errors import InputError
from engine.scoring import Score, score_sounds

_SLACK = 0.15  # seconds by which a codec may lengthen a file


def estimates_in(folder: Path) -> list[Path]:
    """The talkers' files in a result's folder. In any other folder, all the sound files but a background."""
    try:
        suffixes = {format.suffix for format in FORMATS.values()}
        sounds = sorted(file for file in folder.iterdir() if file.suffix.lower() in suffixes and file.name[0] != ".")
    except OSError as error:
        cause = str(error.strerror).lower()
        raise InputError(
            f"{folder} cannot be read as a folder: {cause}. Give the one that holds talker1.wav."
        ) from error
    talkers = [file for file in sounds if re.fullmatch(r"talker\d+", file.stem)]
    if found := talkers or [file for file in sounds if file.stem != "background"]:
        return found
    raise InputError(f"{folder} holds no tracks. Give the folder of one input, which holds talker1.wav and the others.")


def score_recordings(references: Sequence[Recording], estimates: Sequence[Recording]) -> tuple[Score, ...]:
    """`score_sounds`, with an `InputError` that names whichever recording does not match the others."""
    everything = [*estimates, *references]
    for other in everything[1:]:
        first, sound = everything[0].sound, other.sound
        if (sound.rate, sound.channels) != (first.rate, first.channels) or abs(sound.seconds - first.seconds) > _SLACK:
            raise InputError(
                f"{_described(other)} does not match {_described(everything[0])}. "
                "Give references with the rate, length and channels of the tracks."
            )
    for reference in references:
        require_sound(reference)
    return score_sounds([each.sound for each in references], [each.sound for each in estimates])


def _described(recording: Recording) -> str:
    sound = recording.sound
    return f"{recording.name} ({('mono', 'stereo')[sound.channels - 1]}, {sound.rate:,} Hz, {sound.seconds:.2f} s)"
