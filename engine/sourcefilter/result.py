"""What a decomposition hands to plots, the player, export and the project file."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.audio.sound import Recording, Sound
from engine.sourcefilter import measures
from engine.sourcefilter.allpole import inverse_responses
from engine.sourcefilter.dictionaries import Dictionaries
from engine.sourcefilter.model import SourceFilterModel
from engine.sourcefilter.observation import TOP_HZ, Observation
from engine.sourcefilter.settings import DecompositionSettings
from engine.sourcefilter.synthesis import tracks_steps
from engine.sourcefilter.timeline import Timeline
from engine.steps import Work, finish, part

_STEP_SAMPLES = 2**17
_STEP_PRODUCTS = 5e7  # pairs times bins times frames


@dataclass(frozen=True, eq=False)
class Decomposition:
    """A snapshot of a decomposition. The last one that a fit yields is its result, and any one can be played."""

    settings: DecompositionSettings
    stage: str
    progress: float  # 0 to 1
    objective: tuple[float, ...]  # the cost per bin after each iteration so far
    observation: Observation
    unsorted: SourceFilterModel  # of a long recording, with the gains of the excerpts
    timeline: Timeline | None = field(default=None, repr=False)  # a long recording's gains, once they are being fitted

    @property
    def start(self) -> int:
        """The sample of the recording at which the frames and the tracks begin."""
        return self.observation.start

    @property
    def stages(self) -> tuple[tuple[str, int], ...]:
        """The one stage that has iterations, with its first."""
        return (("Fitting", 0),)

    @property
    def notes(self) -> tuple[str, ...]:
        """What the user should know."""
        if self.observation.bins == self.observation.stft.bins:
            return ()
        return (f"The model covers 0 to {TOP_HZ:,} Hz. Higher frequencies are kept, and follow its top octave.",)

    @cached_property
    def dictionaries(self) -> Dictionaries:
        """The model with its pitches and formants."""
        return Dictionaries.of(self.unsorted, self.observation.model_rate)

    @property
    def model(self) -> SourceFilterModel:
        """The sorted model at the standard level. Of a long recording it has no frames: ask `during` for some."""
        return self.dictionaries.model.during(slice(0 if self.observation.is_long else None))

    def during(self, first: int, stop: int) -> SourceFilterModel:
        """The sorted model with the gains of these frames."""
        if self.observation.is_long:
            return self.model.with_gains(self.gains_timeline.gains(first, stop))
        return self.model.during(slice(first, stop))

    @cached_property
    def gains_timeline(self) -> Timeline:
        return self.timeline or Timeline(self.observation, self.model, self.settings)

    def walk(self, visit: Callable[[int, int], object], frames: range | None = None) -> Work[None]:
        """Call `visit(first, stop)` on these frames, or on all, in order and in short steps."""
        observation = self.observation
        frames = frames or range(observation.frames)
        size = min(_STEP_SAMPLES / observation.stft.hop, _STEP_PRODUCTS / (self.unsorted.pairs * observation.bins))
        size = max(int(size), 1)
        for first in frames[::size]:
            stop = min(first + size, frames.stop)
            low, high = (first - frames.start) / len(frames), (stop - frames.start) / len(frames)
            if observation.is_long:
                yield from part(self.gains_timeline.fit_steps(first, min(stop + 1, observation.frames)), low, high)
            visit(first, stop)
            yield high

    def measure_steps(self) -> Work[tuple[float, float]]:
        """Find `snr_db` and `sparseness` in steps."""
        sums = np.zeros(3)

        def add(first: int, stop: int) -> None:
            model = self.during(first, stop)
            sums[:2] += measures.energies(self.observation.power(first, stop), model.power())
            sums[2] += measures.sparseness(model.pair_gains()).sum()

        yield from self.walk(add)
        return measures.snr_db(sums[0], sums[1]), float(sums[2]) / self.observation.frames

    @cached_property
    def _measures(self) -> tuple[float, float]:
        return finish(self.measure_steps())

    @property
    def snr_db(self) -> float:
        """How well the model's magnitudes match the recording's: eq. 31."""
        return self._measures[0]

    @property
    def sparseness(self) -> float:
        """The paper's score, averaged over the frames."""
        return self._measures[1]

    @cached_property
    def tracks(self) -> tuple[Sound, ...]:
        """The reconstruction and the residual. They sum to the recording and have its rate."""
        return finish(tracks_steps(self))

    def stored(self) -> tuple[dict[str, Any], dict[str, NDArray[Any]]]:
        """All that `restored` needs besides the recording and the settings, as JSON and arrays."""
        observation, model = self.observation, self.unsorted
        span = [observation.start, observation.start + observation.length]
        return {"span": span, "level": observation.level, "stage": self.stage, "progress": self.progress}, {
            "excitations": model.excitations,
            "ar_coefficients": model.ar_coefficients,
            "gains": model.gains,
            "objective": np.array(self.objective, np.float64),
        }

    @classmethod
    def restored(
        cls,
        recording: Recording,
        settings: DecompositionSettings,
        manifest: Mapping[str, Any],
        arrays: Mapping[str, NDArray[Any]],
    ) -> "Decomposition":
        """The decomposition that gave `stored`. Raises `ValueError` if the parts do not belong together."""
        start, stop = map(int, manifest["span"])
        observation = replace(Observation.of(recording, settings.window_ms, (start, stop)), level=manifest["level"])
        model = SourceFilterModel(
            arrays["excitations"].astype(np.float32),
            arrays["ar_coefficients"].astype(np.float64),
            arrays["gains"].astype(np.float32),
        )
        if (
            model.excitations.shape != (settings.excitations, observation.bins)
            or model.ar_coefficients.shape != (settings.filters, settings.order)
            or model.gains.shape[:2] != (settings.excitations, settings.filters)
            or model.gains.ndim != 3
            or not (observation.is_long or model.frames == observation.frames)
            or not (0 < observation.level < 1e30 and (model.excitations > 0).all() and (model.gains > 0).all())
            or not np.abs(inverse_responses(model.ar_coefficients, model.bins)).min() > 1e-15
        ):
            raise ValueError("the model does not belong to its recording and settings")
        objective = tuple(map(float, arrays["objective"]))
        return cls(settings, str(manifest["stage"]), float(manifest["progress"]), objective, observation, model)
