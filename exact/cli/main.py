"""The entry point. It imports next to nothing, so that an early Ctrl-C finds it listening."""

import os
import signal
import sys
from collections.abc import Sequence

_INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the program and return its exit status.

    Without `arguments` it reads the command line and takes the process as its own: it handles
    Ctrl-C, and ends the process if a job is stuck.
    """
    interrupts: list[int] = []

    def interrupt(number: int, _: object) -> None:
        interrupts.append(number)
        raise KeyboardInterrupt

    listening = arguments is None and signal.getsignal(signal.SIGINT) is signal.default_int_handler
    try:
        try:
            if listening:
                signal.signal(signal.SIGINT, interrupt)
            if arguments is None:
                _fill_closed_streams()
            from exact.cli.program import run

            return run(arguments)
        finally:
            if listening:
                signal.signal(signal.SIGINT, signal.SIG_IGN)
    except BaseException as error:
        # A library that is interrupted as it loads may raise an error of its own instead.
        if not (interrupts or isinstance(error, KeyboardInterrupt)):
            raise
        print("\n" if sys.stderr.isatty() else "", "exact: interrupted", sep="", file=sys.stderr)
        return _INTERRUPTED


def _fill_closed_streams() -> None:
    """Or the next file to be opened would take their place. Input and output then fail in use."""
    fillings = ("stdin", os.O_WRONLY, "r"), ("stdout", os.O_RDONLY, "w"), ("stderr", os.O_RDWR, "w")
    for name, access, mode in fillings:
        if getattr(sys, name) is None:
            descriptor = os.open(os.devnull, access)
            os.set_inheritable(descriptor, True)
            setattr(sys, name, os.fdopen(descriptor, mode))
