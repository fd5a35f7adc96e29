"""The separation methods. To add one, write a module with a `fit` (see `method.py`) and list it here."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Method:
    """A method's entry. Its module is imported only when it runs."""

    module: str
    summary: str
    microphones: int = 2  # how many it needs


METHODS = {
    "room": Method("engine.room.fit", "both papers joined, for real rooms"),
    "svf": Method("engine.svf.fit", "sparse vector factorization as published, for recordings without echo"),
    "phase": Method("engine.svf.phase", "the paper's baseline that uses phase differences alone"),
    "naive": Method("engine.svf.naive", "the paper's baseline with one loudness envelope per talker"),
    "mono": Method("engine.mono.fit", "one microphone, with an example of a voice or of the noise", microphones=1),
}
