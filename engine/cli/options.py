"""Options: those derived from the settings, and those that several commands share."""

import contextlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from engine.audio.formats import FORMATS
from engine.cli.line import AUTO, long_option
from engine.errors import SettingError
from engine.settings import Settings, Spec

Command = Callable[..., Any]
PATH = click.Path(readable=False, path_type=Path)  # unchecked here: a bad file is a failed input, not wrong usage


class _Setting(click.ParamType):
    """Text, checked by a setting's own rules."""

    name = "setting"

    def __init__(self, spec: Spec) -> None:
        self._spec = spec

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        with contextlib.suppress(ValueError):  # what stays text is refused below, in the setting's words
            value = None if value == AUTO and self._spec.automatic else self._spec.kind(value)
        try:
            return self._spec.checked(value)
        except SettingError as error:
            self.fail(str(error), param, ctx)


class _Channels(click.ParamType):
    """One channel or two, counted from 1."""

    name = "A[,B]"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> tuple[int, ...]:
        words = value.split(",")
        channels = tuple(int(word) for word in words if word.strip().isdecimal() and int(word))
        if len(words) > 2 or len(set(channels)) < len(words):
            self.fail(
                f"Give one channel or two different ones, counted from 1, such as 1,3, not {value!r}.", param, ctx
            )
        return channels


def settings_options(kind: type[Settings]) -> Callable[[Command], Command]:
    """One option for each field of these settings."""
    return _together(*(option(name, spec, getattr(kind, name)) for name, spec in kind.specs()))


def option(name: str, spec: Spec, default: Any) -> Callable[[Command], Command]:
    """The option for one setting."""
    if spec.kind is bool:
        switch = f"{long_option(name)}/{long_option(f'no_{name}')}"
        return click.option(switch, default=default, show_default=True, help=spec.help)
    values = spec.choices or ("N" if spec.kind is int else spec.unit.upper() or "X", *[AUTO] * spec.automatic)
    facts = [f"default: {AUTO if default is None else default}"]
    facts += ["{:.10g} to {:.10g}".format(*spec.limits)] if spec.limits else []
    facts += [f"for {', '.join(spec.methods)}"] if spec.methods else []
    return click.option(
        *filter(None, (spec.flag, long_option(name))),
        name,
        type=_Setting(spec),
        default=default,
        metavar="|".join(values),
        help=f"{spec.help}  [{'; '.join(facts)}]",
    )


def _together(*decorators: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


CHANNELS = _Channels()

files = click.argument("files", metavar="FILE...", nargs=-1, required=True, type=PATH)
channels = click.option(
    "--channels", type=CHANNELS, help="The channels to use.  [default: the first two that carry different signals]"
)
quiet = click.option("-q", "--quiet", is_flag=True, help="Print only notes and errors.")
folder = click.option(
    "-o", "--output", "folder", metavar="DIR", required=True, type=PATH, help="Each FILE gets a folder in here."
)
batch = _together(
    channels,
    click.option(
        "--format",
        type=click.Choice(tuple(FORMATS)),
        default="wav",
        help="wav is 32-bit float. Where another would clip, all tracks are turned down alike.  [default: wav]",
    ),
    click.option("--overwrite", is_flag=True, help="Replace earlier results. An input is never replaced."),
    quiet,
)
