"""Python's garbage collector stops every thread, for as long as it takes to look at all objects."""

import gc

_USUAL = gc.get_threshold()


def collect_only_the_young() -> None:
    """For the launch, when imports and the compiler make millions of objects that will last."""
    gc.set_threshold(10_000, 1, 10**6)


def collect_only_the_new() -> None:
    """Go back to the usual pace, but never look again at what there is now."""
    gc.freeze()
    gc.set_threshold(*_USUAL)
