"""The window and the numbers of iterations, chosen from what the search found."""

from dataclasses import dataclass

from engine.audio.stft import Stft
from engine.room.locate import Located
from engine.separation.method import RATE
from engine.separation.settings import SeparationSettings

SETTLING = 3  # iterations on the short window once the talkers are known
DRY = 0.26  # the `blur` below which there is next to no echo
# In hertz, for each round of refining. Higher up there is too little speech to repay the time.
REACHES = (4000, 1500)
REHEARSAL = (1000,)


@dataclass(frozen=True)
class Schedule:
    """How the stages on the long window run."""

    stft: Stft
    clustering: int
    modelling: int
    mending: bool  # whether to look for swapped labels
    rehearsing: bool  # whether to refine the lowest bins half way through modelling too

    @classmethod
    def suited_to(
        cls, located: Located, settings: SeparationSettings, talkers: int, hinted: bool = False
    ) -> "Schedule":
        dry = located.blur < DRY
        milliseconds = settings.window_ms or _window_ms(dry, talkers, located.mixture.observation.times[-1])
        mending = not dry and talkers > (1 if hinted else 2) and milliseconds >= 128
        modelling = settings.iterations or 4
        return cls(Stft.lasting(milliseconds, RATE), 2 if dry else 12, modelling, mending, mending and talkers > 2)


def _window_ms(dry: bool, talkers: int, seconds: float) -> float:
    """A window should hold the echo and leave enough frames. More than two voices share fewer bins in a short one."""
    if talkers == 1:
        return 64
    longest = 64 * max(round(seconds - 0.5), 2)
    if talkers == 2:
        return min(192 if dry else 448, longest)
    return min(96 if dry else 384 if seconds > 12 else 256, longest)
