"""Progress and messages on stderr, and stopping between two steps."""

import contextlib
import os
import re
import signal
import sys
import time
from collections.abc import Iterator
from typing import Any

from engine.errors import OneMicrophoneError, ResultExistsError
from engine.remaining import seconds_left, spoken

INTERRUPTED = 130

_BAR_AFTER = 0.5  # seconds: quick work gets no bar
_LINE_EVERY = 5.0  # seconds, where stderr is a file or a pipe
_CONTROLS = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f]")  # a file's name must not steer the terminal
_WAYS_FORWARD = {
    OneMicrophoneError: "Add --voice EXAMPLE for each talker or --noise EXAMPLE, as a recording or a learned voice.",
    ResultExistsError: "Add --overwrite to replace it, or choose another place with -o.",
}


class Terminal:
    """What a running command shows."""

    def __init__(self, quiet: bool) -> None:
        self._quiet = quiet
        self._began = self._shown = time.monotonic()
        self._bar: Any = None
        self._stopping = self._told_of_compiling = False

    def progress(self, share: float, doing: str) -> None:
        """Show how far the work is, and raise `KeyboardInterrupt` if the user has asked to stop."""
        if self._stopping:
            raise KeyboardInterrupt
        now, live = time.monotonic(), sys.stderr.isatty()
        if self._quiet or now - self._shown < (0.1 if self._bar else _BAR_AFTER if live else _LINE_EVERY):
            return
        self._shown, left = now, seconds_left(now - self._began, share)
        status = doing if left is None else f"{spoken(left)} left. {doing}"
        if not live:
            self.say(f"{share:4.0%}  {status}")
            return
        if self._bar is None:
            from tqdm import tqdm

            self._bar = tqdm(
                total=1, leave=False, dynamic_ncols=True, bar_format="{percentage:3.0f}% |{bar:20}| {desc}"
            )
        self._bar.n = min(share, 1)
        self._bar.set_description_str(printable(status))

    def say(self, text: str) -> None:
        """Print a line that `--quiet` leaves out."""
        if not self._quiet:
            self._print(text)

    def note(self, text: str) -> None:
        self._print(f"Note: {text}")

    def error(self, text: str, error: Exception | None) -> None:
        """Print an error's message, with the option that gets past it."""
        self._print(f"Error: {text} {_WAYS_FORWARD.get(type(error), '')}".rstrip())  # type: ignore[arg-type]

    @contextlib.contextmanager
    def in_charge(self) -> Iterator[None]:
        """Let Ctrl+C wait for the end of a step. A second one ends the process at once.

        Raising at once could happen inside a library's callback, which would print a traceback and carry on.
        """
        import logging

        earlier = {number: signal.signal(number, self._ask_to_stop) for number in (signal.SIGINT, signal.SIGTERM)}
        compiler = logging.getLogger("engine.compute")
        compiler.setLevel(logging.INFO)
        compiler.addFilter(self._compiled)
        try:
            yield
        finally:
            compiler.removeFilter(self._compiled)
            for number, handler in earlier.items():
                signal.signal(number, handler)
            if self._bar is not None:
                self._bar.close()
                self._bar = None

    def _compiled(self, _: object) -> bool:
        """Stand in for the log line of each compiled kernel."""
        if not self._told_of_compiling:
            self.say("Compiling for this processor. Only the first run of each method takes this long.")
        self._told_of_compiling = True
        return False

    def _ask_to_stop(self, *_: object) -> None:
        if self._stopping:
            os._exit(INTERRUPTED)
        self._stopping = True

    def _print(self, text: str) -> None:
        with contextlib.suppress(OSError):  # the work goes on if nobody is reading any more
            if self._bar is not None:
                self._bar.clear()
            print(printable(text), file=sys.stderr, flush=True)


def printable(text: str) -> str:
    """`text` with control characters, and bytes that are no text, spelled out."""
    return _CONTROLS.sub(lambda match: repr(match[0])[1:-1], text).encode(errors="backslashreplace").decode()
