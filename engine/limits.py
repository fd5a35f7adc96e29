"""How much Talkapart takes on. Input beyond these is refused before anything is allocated for it."""

from engine.errors import InputError

MIN_SECONDS = 0.25
MIN_MODEL_SECONDS = 0.1  # one short vowel can be decomposed
MAX_HOURS = 24
MAX_CHANNELS = 64
MIN_RATE = 4_000
MAX_RATE = 768_000


def check_size(name: str, rate: int, channels: int, seconds: float) -> None:
    """Raise `InputError` for sound of a size that is never taken on, whatever it holds."""
    if not MIN_RATE <= rate <= MAX_RATE:
        raise InputError(
            f"{name} has a sample rate of {rate:,} Hz, outside {MIN_RATE:,} to {MAX_RATE:,} Hz. "
            "Resample it, for example to 48,000 Hz."
        )
    if not 1 <= channels <= MAX_CHANNELS:
        raise InputError(
            f"{name} has {channels:,} channels, and Talkapart reads 1 to {MAX_CHANNELS}. "
            "Save the two that you need as a file of their own."
        )
    if seconds > MAX_HOURS * 3600:
        raise InputError(f"{name} lasts more than the limit of {MAX_HOURS} hours. Cut it into parts.")
