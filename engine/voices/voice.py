"""What Talkapart knows about one voice, or one noise."""

from dataclasses import dataclass


@dataclass(frozen=True, eq=False)
class Voice:
    """A voice or a noise, learned from examples. It serves both `svf` and `mono`."""

    name: str
    seconds: float = 0.0  # how much sound it was learned from
