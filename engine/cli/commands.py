"""The commands and their options. The code that does their work is imported when they run."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from engine.cli import options
from engine.cli.line import PROGRAM
from engine.cli.terminal import INTERRUPTED, Terminal
from engine.errors import SettingError, explained
from engine.limits import MAX_HOURS
from engine.separation.settings import SeparationSettings
from engine.settings import Spec
from engine.sourcefilter.settings import DecompositionSettings
from engine.version import __version__

_ANY_TIME = (0, MAX_HOURS * 3600)


@click.group(PROGRAM, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120})
@click.version_option(__version__, prog_name="Talkapart")
def program() -> None:
    """Pull overlapping voices apart, and see how speech is built.

    Exit status: 0 done, 1 an input was refused or failed, 2 wrong usage, 130 interrupted.
    """


@program.command()
@options.files
@options.folder
@click.option(
    "--voice",
    "voices",
    metavar="VOICE",
    multiple=True,
    type=options.PATH,
    help="A learned voice, or a recording of one talker alone. Repeat it for each talker: tracks follow this order.",
)
@click.option("--noise", metavar="FILE", type=options.PATH, help="A recording of the noise alone, or a learned one.")
@options.settings_options(SeparationSettings)
@options.batch
def separate(files: tuple[Path, ...], voices: tuple[Path, ...], noise: Path | None, quiet: bool, **given: Any) -> None:
    """Write each talker to a file of their own.

    With two microphones no option is needed. With one, give --voice or --noise.
    """
    settings = _settings(SeparationSettings, given)
    with _running(quiet) as terminal:
        from engine.cli.batch import run_batch

        run_batch(terminal, files, settings, voices, noise, **given)


@program.command()
@options.files
@options.folder
@options.settings_options(DecompositionSettings)
@options.batch
def decompose(files: tuple[Path, ...], quiet: bool, **given: Any) -> None:
    """Model speech as excitations through filters.

    Writes the model, and the sound that it makes.
    """
    settings = _settings(DecompositionSettings, given)
    with _running(quiet) as terminal:
        from engine.cli.batch import run_batch

        run_batch(terminal, files, settings, (), None, **given)


@program.command()
@options.files
@click.option("-o", "--output", metavar="VOICE", required=True, type=options.PATH, help="The voice file to write.")
@click.option("--name", help="Whose voice it is.  [default: the name of VOICE]")
@options.option("start", Spec(float, "Start", "Listen from here in each FILE.", _ANY_TIME, "seconds"), 0)
@options.option("stop", Spec(float, "Stop", "Listen up to here.", _ANY_TIME, "seconds", automatic=True), None)
@options.option("seed", dict(SeparationSettings.specs())["seed"], 0)
@options.channels
@click.option("--overwrite", is_flag=True, help="Replace an earlier voice file.")
@options.quiet
def learn(quiet: bool, **given: Any) -> None:
    """Learn a voice, or a noise, from recordings of it alone."""
    with _running(quiet) as terminal:
        from engine.cli.learn import run_learn

        run_learn(terminal, **given)


@program.command()
@click.argument("folder", metavar="ESTIMATES_DIR", type=options.PATH)
@click.argument("more", metavar="--references FILE...", nargs=-1, type=options.PATH)
@click.option(
    "--references", metavar="FILE...", multiple=True, required=True, type=options.PATH, help="Each talker alone."
)
@click.option("--channels", type=options.CHANNELS, help="The channels of the references that were separated.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON in place of a table.")
def score(references: tuple[Path, ...], more: tuple[Path, ...], **given: Any) -> None:
    """Measure separated tracks against the truth.

    Prints each reference's image SDR and SIR in dB, for the track that suits it best.
    """
    with _running(quiet=False) as terminal:
        from engine.cli.score import run_score

        run_score(terminal, references + more, **given)


def _settings(kind: type[Any], given: dict[str, Any]) -> Any:
    """Take the settings' own options out of `given`."""
    try:
        return kind(**{name: given.pop(name) for name, _ in kind.specs()})
    except SettingError as error:
        raise click.UsageError(str(error)) from error


@contextlib.contextmanager
def _running(quiet: bool) -> Iterator[Terminal]:
    """Turn every way in which a command can end into a message and an exit status."""
    terminal = Terminal(quiet)
    try:
        with terminal.in_charge():
            yield terminal
    except KeyboardInterrupt:
        terminal.say("Stopped. What was finished is kept, and the same command carries on from there.")
        raise SystemExit(INTERRUPTED) from None
    except SettingError as error:
        raise click.UsageError(str(error)) from error
    except Exception as error:
        terminal.error(explained(error, "this command"), error)
        raise SystemExit(1) from None
