"""The window and the numbers of iterations, chosen from what the search found."""

from dataclasses import dataclass

from engine.audio.stft import Stft
from engine.room.locate import Located
from engine.separation.method import RATE
from engine.separation.settings import SeparationSettings

SETTLING = 3  # iterations on the short window once the talkers are known
DRY = 0.26  # the `blur` below which there is next to no echo


@dataclass(frozen=True)
class Schedule:
    """How the stages on the long window run."""

    stft: Stft
    clustering: int
    modelling: int

    @classmethod
    def suited_to(cls, located: Located, settings: SeparationSettings) -> "Schedule":
        """Echo needs a long window. Without it, a short one keeps more than two voices from sharing bins."""
        dry, talkers = located.blur < DRY, len(located.places)
        milliseconds = 64 if talkers == 1 or (dry and talkers > 2) else 128 if dry else 256
        return cls(Stft.lasting(settings.window_ms or milliseconds, RATE), 2 if dry else 12, settings.iterations or 5)
