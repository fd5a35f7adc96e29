"""Import the engine and compile its kernels while the user is still looking around."""

from engine.separation.method import Guidance
from engine.separation.settings import SeparationSettings
from engine.steps import Work
from guiapp.collecting import collect_only_the_new
from guiapp.control.chore import Chore
from guiapp.control.fitting import timed_fit

_SPAN = (48_000, 64_000)  # a second of the example in which everyone speaks


def warm_up(chore: Chore) -> None:
    """Take a moment of the example through the default separation, whose kernels the source-filter fit shares."""
    chore.start("Preparing the engine, which is slow only at the first launch", _warming)


def _warming() -> Work[None]:
    from engine.example import load_example

    try:
        for step in timed_fit(load_example().recording, SeparationSettings(), Guidance(), _SPAN):
            yield step.result.progress
        step.result.tracks  # noqa: B018
    finally:
        collect_only_the_new()
