"""How long some work will still take."""


def seconds_left(elapsed: float, progress: float) -> float | None:
    """The time left at the pace so far, or None while it is too early to tell."""
    if progress <= 0 or (progress < 0.02 and elapsed < 3):
        return None
    return elapsed * max(1 - progress, 0) / progress


def spoken(seconds: float) -> str:
    """A duration as people say it: "40 s", "3 min 20 s" or "1 h 05 min"."""
    minutes, rest = divmod(max(round(seconds), 1), 60)
    if minutes >= 60:
        return f"{minutes // 60} h {minutes % 60:02d} min"
    return f"{minutes} min {rest:02d} s" if minutes else f"{rest} s"
