"""What the user can set about a source-filter decomposition."""

from dataclasses import dataclass

from engine.settings import Settings, Spec, setting

MAX_EXCITATIONS = 100
MAX_FILTERS = 16
MAX_ORDER = 40


@dataclass(frozen=True)
class DecompositionSettings(Settings):
    """The size of the model, its prior and how it is fitted."""

    excitations: int = setting(
        15,
        Spec(
            int,
            "Excitations (I)",
            "How many patterns of pitch or hiss the voice is built from. More follow the melody more closely.",
            (1, MAX_EXCITATIONS),
            flag="-I",
        ),
    )
    filters: int = setting(
        5,
        Spec(
            int,
            "Filters (J)",
            "How many shapes of the mouth the voice is built from. More tell more vowels apart.",
            (1, MAX_FILTERS),
            flag="-J",
        ),
    )
    order: int = setting(
        12,
        Spec(
            int,
            "Filter order (P)",
            "The detail of each filter: two for each resonance. With 0 the filters are flat.",
            (0, MAX_ORDER),
            flag="-P",
        ),
    )
    prior: bool = setting(
        True, Spec(bool, "Sparse prior", "Prefer to explain each moment with few pairs of excitation and filter.")
    )
    alpha: float = setting(
        1.0, Spec(float, "Sparsity (alpha)", "How strongly the prior prefers few pairs at a time.", (-1, 50))
    )
    beta: float = setting(
        1e-7,
        Spec(
            float,
            "Resting gain (beta)",
            "The prior keeps unused pairs near this power, as a share of the recording's mean power.",
            (0, 1),
            advanced=True,
        ),
    )
    method: str = setting(
        "fast",
        Spec(
            str,
            "Method",
            "fast: multiplicative updates, which stop when they have converged. em: the published algorithm.",
            choices=("fast", "em"),
            advanced=True,
        ),
    )
    criterion: str = setting(
        "listening",
        Spec(
            str,
            "Criterion",
            "listening: fit the loud parts best, as the ear does. itakura-saito: all parts alike, as em always does.",
            choices=("listening", "itakura-saito"),
            advanced=True,
            methods=("fast",),
        ),
    )
    start: str = setting(
        "recording",
        Spec(
            str,
            "Start",
            "recording: begin from patterns found in the sound. random: begin from noise, as the paper does.",
            choices=("recording", "random"),
            advanced=True,
        ),
    )
    iterations: int | None = setting(
        None,
        Spec(
            int,
            "Iterations",
            "How often the fit is refined. With auto, fast stops when it has converged and em after 300.",
            (1, 100_000),
            automatic=True,
            advanced=True,
        ),
    )
    window_ms: float = setting(
        32.0,
        Spec(
            float,
            "Window",
            "The length of each analysed slice of sound. Longer ones show pitch better and quick changes worse.",
            (8, 256),
            "ms",
            advanced=True,
        ),
    )
    seed: int = setting(
        0,
        Spec(
            int,
            "Seed",
            "Chooses the start's random numbers. The same seed gives the same result.",
            (0, 2**31 - 1),
            advanced=True,
        ),
    )


PRESETS = {
    "Default": DecompositionSettings(),
    "Kameoka and Kashino": DecompositionSettings(
        method="em", criterion="itakura-saito", start="random", iterations=300
    ),
    "Itakura-Saito NMF": DecompositionSettings(filters=1, order=0, prior=False, criterion="itakura-saito"),
}

# Table I of the paper: eq. 31's SNR in dB for each number of excitations and of filters.
PUBLISHED_SNR_DB = {
    (5, 1): 3.07, (5, 3): 3.54, (5, 5): 4.91,
    (10, 1): 3.78, (10, 3): 4.63, (10, 5): 5.81,
    (15, 1): 5.18, (15, 3): 6.32, (15, 5): 6.65,
}  # fmt: skip
