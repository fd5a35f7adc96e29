"""The process around the commands."""

import gc

from engine.cli.commands import program
from engine.cli.line import PROGRAM


def main() -> None:
    """Run `talkapart-cli`."""
    gc.set_threshold(200_000)  # importing numba makes many objects and no garbage
    try:
        program(prog_name=PROGRAM)
    finally:
        gc.freeze()  # nor is it worth searching them on the way out


if __name__ == "__main__":
    main()
