"""Settings that describe and validate themselves. Forms, options and project files are derived from them.

This module and those that define settings import no numpy, so that `talkapart-cli --help` is instant.
"""

import dataclasses
import numbers
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from engine.errors import SettingError


@dataclass(frozen=True)
class Spec:
    """All that is known about one setting."""

    kind: type  # int, float, bool or str
    label: str
    help: str
    limits: tuple[float, float] | None = None
    unit: str = ""
    choices: tuple[str, ...] = ()
    automatic: bool = False  # None is allowed, and is shown as "auto"
    advanced: bool = False
    flag: str = ""  # a short command-line option, beside the long one made from the name
    methods: tuple[str, ...] = ()  # the methods that read it; empty for all

    def checked(self, value: Any) -> Any:
        """Return `value` as a plain `kind`, or raise `SettingError`."""
        if value is None and self.automatic:
            return None
        accepted, noun = _KINDS[self.kind]
        if not isinstance(value, accepted) or isinstance(value, bool) != (self.kind is bool):
            raise SettingError(f"{self.label} must be {noun}, not {value!r}.")
        if self.choices and value not in self.choices:
            raise SettingError(f"{self.label} must be one of {', '.join(self.choices)}, not {value!r}.")
        if self.limits and not self.limits[0] <= value <= self.limits[1]:
            span = f"{self.limits[0]:.10g} to {self.limits[1]:.10g} {self.unit}".strip()
            raise SettingError(f"{self.label} must be from {span}, not {value}.")
        return self.kind(value)


_KINDS: dict[type, tuple[Any, str]] = {
    int: (numbers.Integral, "a whole number"),
    float: (numbers.Real, "a number"),
    bool: (bool, "on or off"),
    str: (str, "text"),
}


def setting(default: Any, spec: Spec) -> Any:
    """Declare a field of a `Settings` dataclass."""
    return dataclasses.field(default=default, metadata={"spec": spec})


@dataclass(frozen=True)
class Settings:
    """Base of every group of settings. An instance is always valid."""

    def __post_init__(self) -> None:
        for name, spec in self.specs():
            object.__setattr__(self, name, spec.checked(getattr(self, name)))

    @classmethod
    def specs(cls) -> Iterator[tuple[str, Spec]]:
        """Each field's name and description, in the order in which to show them."""
        return ((field.name, field.metadata["spec"]) for field in dataclasses.fields(cls))
