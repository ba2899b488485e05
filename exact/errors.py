"""The errors a user can cause, and cautions. The command line prints each as one line."""

import inspect
import warnings
from collections.abc import Callable, Iterable
from contextvars import ContextVar

# The command line sets this, to turn an argument's name into its flag.
spelling: ContextVar[Callable[[str], str]] = ContextVar("spelling", default=str)


class ExactError(Exception):
    """Base of every error that is the input's fault rather than the program's."""


class InputError(ExactError, ValueError):
    """An argument or a file is malformed, ambiguous or impossible."""


class BudgetError(ExactError):
    """A job needs more time or memory than its budget allows."""


class MissingExtraError(ExactError):
    """An optional dependency is not installed."""

    @classmethod
    def of(cls, package: str, extra: str) -> "MissingExtraError":
        """The error for `package`, which the extra named `extra` installs."""
        return cls(
            f'{package} is not installed; run pip install ".[{extra}]" in a clone of exact-verifier'
        )


class Caution(UserWarning):
    """Something was done to an input that the user should know of, such as dropping a row."""


def caution(texts: Iterable[str]) -> None:
    """Warn of each of `texts`, at the first line outside this package that led here."""
    level, frame = 1, inspect.currentframe()
    while frame and frame.f_globals.get("__name__", "").startswith(("exact.", "contextlib")):
        level, frame = level + 1, frame.f_back
    for text in texts:
        warnings.warn(text, Caution, stacklevel=level)


def quoted(text: object, limit: int = 40) -> str:
    """User text made short and inert, for use inside a one-line message."""
    try:
        shown = str(text)
    except ValueError:  # Python refuses to print an integer of thousands of digits.
        return "a number of thousands of digits"
    return repr(shown if len(shown) <= limit else shown[: limit - 1] + "…")


def argument(name: str) -> str:
    """An argument, for a message, as the user would give it: `max_n` in Python, or its flag."""
    return spelling.get()(name)
