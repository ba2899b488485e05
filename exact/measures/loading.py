"""A measure named on the command line: built in, or defined in the user's own Python file."""

import runpy
import traceback
from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from exact.errors import ExactError, InputError, quoted
from exact.measures import named
from exact.measures.definition import Measure, Part

Argument = TypeVar("Argument")


def load_measure(reference: str) -> Measure:
    """A built-in name, or `FILE.py:NAME` for the measure called NAME in that file."""
    path, _, name = reference.rpartition(":")
    if not path.endswith(".py"):
        return named(reference)
    for variable, found in definitions_in(path).items():
        if isinstance(found, Measure) and name in (variable, found.name):
            model_term = _blamed(found.model_term, found.name, path) if found.model_term else None
            cell_score = _blamed(found.cell_score, found.name, path)
            divisor = _blamed(found.divisor, found.name, path) if found.divisor else None
            return replace(found, cell_score=cell_score, model_term=model_term, divisor=divisor)
    raise InputError(f"{quoted(path, 200)} defines no measure called {quoted(name)}")


def definitions_in(path: str) -> dict[str, object]:
    """Run the user's Python file, and give what it defines."""
    try:
        return runpy.run_path(path)
    except (Exception, SystemExit) as error:
        raise InputError(f"cannot load {quoted(path, 200)}: {_summary(error)}") from None


def failure(error: BaseException, path: str) -> str:
    """The words for an `error` that a function in the user's file raised."""
    frames = traceback.extract_tb(error.__traceback__)
    lines = [f" at line {frame.lineno}" for frame in frames if frame.filename == path]
    return f"failed{''.join(lines[-1:])}: {_summary(error)}"


def _blamed(
    function: Callable[[Argument], Part], name: str, path: str
) -> Callable[[Argument], Part]:
    """`function`, with its failures reported as bad input rather than as our crash."""

    def guarded(argument: Argument) -> Part:
        try:
            return function(argument)
        except ExactError:
            raise
        except Exception as error:
            raise InputError(f"the measure {name} {failure(error, path)}") from None

    return guarded


def _summary(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"
