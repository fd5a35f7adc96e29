"""One row of the window: something to see and to hear."""

from dataclasses import dataclass

from engine.audio.sound import Sound

MIXTURE = "mixture"
SUBJECT = "subject"  # what the source-filter model is given in its place


@dataclass(frozen=True)
class Track:
    """A sound on the recording's timeline, at the recording's rate."""

    key: str  # the same from run to run, so that solo, mute and gain stay
    name: str
    sound: Sound
    start: int = 0  # the sample of the recording at which it begins
    colour: int | None = None  # for `theme.talker_colour`
    talker: int | None = None  # the talker's identity, if it is one
    family: str = "extra"  # the tracks of one family are parts of the same whole


def talker_key(identity: int) -> str:
    """The key of a talker's track."""
    return f"talker{identity + 1}"
