"""How long some work will still take."""


def seconds_left(elapsed: float, progress: float) -> float | None:
    """The time left at the pace so far, or None while it is too early to tell."""
    if progress <= 0 or (progress < 0.02 and elapsed < 3):
        return None
    return elapsed * max(1 - progress, 0) / progress
