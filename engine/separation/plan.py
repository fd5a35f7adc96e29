"""Settle what will run: which method, on how many talkers, and in whose order."""

import importlib
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Floats
from engine.audio.checks import MUTED_ADVICE
from engine.audio.microphones import SpeechBand
from engine.compute.threads import with_serial_blas
from engine.conditioning.balance import Balance
from engine.errors import InputError, OneMicrophoneError, SettingError
from engine.separation.hints import Hint
from engine.separation.method import RATE, Direction, Estimate, Guidance
from engine.separation.registry import METHODS
from engine.separation.result import Render, Separation
from engine.separation.settings import MAX_TALKERS, SeparationSettings

_ORDER_BY_VOICE_THEMSELVES = ("svf", "mono")
_HISS_PEAK = 10 ** (-54 / 20)  # of full scale
_TOO_FEW_EXAMPLES = "With one microphone, the talkers who have no example share one track."
_NOISE_UNUSED = "The noise example was not used: so many talkers are told apart by place, which finds the noise too."


@dataclass(frozen=True)
class Plan:
    """Settings and guidance in the form that the method gets, and the gains for its input."""

    settings: SeparationSettings
    guidance: Guidance
    balance: Balance
    notes: tuple[str, ...] = ()  # where it cannot be all that was asked for

    @classmethod
    def made_for(cls, samples: Floats, name: str, settings: SeparationSettings, guidance: Guidance) -> "Plan":
        """Decide from cleaned (channels, samples) at 16 kHz, or raise `InputError` or `SettingError`."""
        band = SpeechBand.of(samples, RATE)
        if not band.is_lively() and np.abs(samples).max() < _HISS_PEAK:
            raise InputError(f"{name} is silent, but for a faint hiss. {MUTED_ADVICE}")
        fault, has_example = band.fault(), bool(guidance.voices or guidance.noise)
        if fault and not has_example:
            raise OneMicrophoneError(
                f"{name} amounts to one microphone: {fault}. Telling talkers apart by place takes two. With one there "
                "are two ways forward: give an example of a talker's voice alone, or an example of the noise alone."
            )
        too_few_examples = (settings.talkers or 1) > len(guidance.voices) + 1
        if fault or (guidance.noise and not too_few_examples):
            settings = replace(settings, method="mono")
        check_examples(settings, len(guidance.voices), bool(guidance.noise))
        if METHODS[settings.method].microphones == 1:
            return cls(settings, guidance, Balance.of_level(samples), (_TOO_FEW_EXAMPLES,) * too_few_examples)
        if settings.talkers is None and len(guidance.voices) > 1 and not guidance.markers:
            settings = replace(settings, talkers=len(guidance.voices))
        balance = Balance.of_pair(samples, band)
        notes = (_NOISE_UNUSED,) * bool(guidance.noise)
        return cls(
            settings, replace(guidance, markers=balance.applied_to(guidance.markers), noise=None), balance, notes
        )

    @property
    def finds_places(self) -> bool:
        """Whether the method looks for the talkers' places, by nothing but the sound."""
        by_voice = self.guidance.voices and self.settings.method in _ORDER_BY_VOICE_THEMSELVES
        return METHODS[self.settings.method].microphones == 2 and not self.guidance.markers and not by_voice

    def fit(self, samples: Floats, hints: tuple[Hint, ...], places: tuple[Direction, ...] = ()) -> Iterator[Estimate]:
        """Run the method on cleaned samples, with hints on their timeline. Estimates are at the balanced level.

        `places` are where an earlier fit found the talkers.
        """
        guidance = replace(self.guidance, hints=hints, markers=places or self.guidance.markers)
        module = importlib.import_module(METHODS[self.settings.method].module)
        estimates = module.fit(self.balance.applied(samples), self.settings, guidance)
        if guidance.voices and self.finds_places:
            estimates = (_in_order_of_voices(each, self.guidance) if each.follow else each for each in estimates)
        return with_serial_blas(estimates)

    def snapshot(self, previous: Separation, estimate: Estimate, render: Render) -> Separation:
        """The snapshot that follows `previous`, one iteration on."""
        begun = () if estimate.stage == previous.stage else ((estimate.stage, len(previous.objective)),)
        return replace(
            previous,
            settings=self.settings,
            stage=estimate.stage,
            progress=estimate.progress,
            objective=(*previous.objective, float(estimate.cost)),
            stages=previous.stages + begun,
            talkers=estimate.talkers,
            directions=self.balance.undone_for(estimate.directions),
            models=estimate.models,
            render=render,
        )


def check_examples(settings: SeparationSettings, voices: int, noise: bool) -> None:
    """Raise `SettingError` if so many voices, with or without a noise, cannot serve these settings on any recording."""
    if voices > (room := settings.talkers or MAX_TALKERS):
        raise SettingError(f"There are more voices ({voices}) than talkers ({room}). Give one for each talker.")
    if METHODS[settings.method].microphones == 1 and not voices and not noise:
        raise SettingError(f"Method {settings.method} needs an example: of a voice alone, or of the noise alone.")


def _in_order_of_voices(estimate: Estimate, guidance: Guidance) -> Estimate:
    """Put the talkers whose voices are known first, unless that would move one whom a hint names."""
    from engine.voices.match import match_voices

    tracks = estimate.render()
    known = [int(track) for track in match_voices(tracks[: estimate.talkers], guidance.voices)]
    order = known + [talker for talker in range(estimate.talkers) if talker not in known]
    named = {hint.talker for hint in guidance.hints if hint.kind != "erase"}
    if any(talker in named for place, talker in enumerate(order) if place != talker):
        return estimate
    return _reordered(replace(estimate, render=lambda: tracks), order)


def _reordered(estimate: Estimate, order: list[int]) -> Estimate:
    def render() -> Floats:
        tracks = estimate.render()
        return np.concatenate([tracks[order], tracks[len(order) :]])

    def follow(samples: Floats, hints: tuple[Hint, ...]) -> Iterator[Estimate]:
        assert estimate.follow
        return (_reordered(step, order) for step in estimate.follow(samples, hints))

    return replace(
        estimate,
        render=render,
        directions=estimate.directions and tuple(estimate.directions[talker] for talker in order),
        models=estimate.models and tuple(estimate.models[talker] for talker in order),
        follow=follow if estimate.follow else None,
    )
