"""The example that ships with Talkapart: three talkers, two microphones and a mild room, with the truth."""

from dataclasses import dataclass
from importlib.resources import files

import soundfile

from engine.arrays import Floats
from engine.audio.sound import Recording, Sound

RATE = 16_000
NAMES = ("Allison", "Carlo", "June")  # left to right


@dataclass(frozen=True)
class Example:
    """A recording whose parts are known. Talkers run left to right."""

    recording: Recording
    images: tuple[Sound, ...]  # each talker alone at both microphones; they sum exactly to the recording
    voices: tuple[Sound, ...]  # each talker in one channel, without the room
    names: tuple[str, ...] = NAMES


def load_example() -> Example:
    """Read the example from the package's resources."""
    numbers = range(1, len(NAMES) + 1)
    images = [_samples(f"image{number}.flac") for number in numbers]
    return Example(
        Recording(Sound.of(sum(images), RATE), "Example", (1, 2), 2),
        tuple(Sound.of(image, RATE) for image in images),
        tuple(Sound.of(_samples(f"voice{number}.flac"), RATE) for number in numbers),
    )


def _samples(name: str) -> Floats:
    with (files("resources") / "example" / name).open("rb") as file:
        return soundfile.read(file, dtype="float32", always_2d=True)[0].T
