"""What the user can set about a separation."""

from dataclasses import dataclass

from engine.separation.registry import METHODS
from engine.settings import Settings, Spec, setting

MAX_TALKERS = 6


@dataclass(frozen=True)
class SeparationSettings(Settings):
    """Where a field is None, the method chooses."""

    talkers: int | None = setting(
        None,
        Spec(int, "Talkers", "How many people speak. With auto they are counted.", (1, MAX_TALKERS), automatic=True),
    )
    method: str = setting(
        "room",
        Spec(
            str,
            "Method",
            " ".join(f"{name}: {method.summary}." for name, method in METHODS.items()),
            choices=tuple(METHODS),
        ),
    )
    window_ms: float | None = setting(
        None,
        Spec(
            float,
            "Window",
            "The length of each analysed slice of sound. Rooms with more echo need longer ones.",
            (8, 512),
            "ms",
            automatic=True,
            advanced=True,
            methods=("room", "svf", "phase", "naive"),
        ),
    )
    iterations: int | None = setting(
        None,
        Spec(int, "Iterations", "How often the fit is refined.", (1, 1000), automatic=True, advanced=True),
    )
    excitations: int = setting(
        12,
        Spec(
            int,
            "Excitations (I)",
            "Pitch patterns for each talker.",
            (1, 64),
            advanced=True,
            flag="-I",
            methods=("room",),
        ),
    )
    filters: int = setting(
        3,
        Spec(int, "Filters (J)", "Vowel shapes for each talker.", (1, 16), advanced=True, flag="-J", methods=("room",)),
    )
    order: int = setting(
        12,
        Spec(
            int,
            "Filter order (P)",
            "The detail of each vowel shape: two for each resonance.",
            (0, 40),
            advanced=True,
            flag="-P",
            methods=("room",),
        ),
    )
    seed: int = setting(
        0,
        Spec(
            int, "Seed", "Chooses the random start. The same seed gives the same result.", (0, 2**31 - 1), advanced=True
        ),
    )
