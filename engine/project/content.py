"""What a project holds."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from engine.archive import Kind
from engine.audio.sound import Recording, Sound
from engine.separation.method import Guidance
from engine.separation.result import Separation
from engine.separation.settings import SeparationSettings
from engine.sourcefilter.settings import DecompositionSettings

if TYPE_CHECKING:
    from engine.sourcefilter.result import Decomposition

SUFFIX = ".talkapart"
KIND = Kind("project", 1, 2**40)
MAX_RUNS = 1000
MAX_MODEL_BYTES = 2**31  # of all models and voices together, which unlike sounds are kept in memory


@dataclass(frozen=True)
class Run:
    """One fit, finished or stopped."""

    result: Separation | Decomposition
    guidance: Guidance
    seconds: float  # spent on fitting
    view: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Project:
    """Each `view` is JSON that belongs to the window. A sound that occurs in several places is stored once."""

    recording: Recording
    separation: SeparationSettings = field(default_factory=SeparationSettings)
    decomposition: DecompositionSettings = field(default_factory=DecompositionSettings)
    guidance: Guidance = field(default_factory=Guidance)
    names: tuple[str, ...] = ()
    references: tuple[Sound, ...] = ()  # the truth, where it is known
    runs: tuple[Run, ...] = ()
    subject: Sound | None = None  # what is to be decomposed in place of the recording
    view: dict[str, Any] = field(default_factory=dict)
