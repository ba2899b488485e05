"""The errors a user can cause. The command line prints each as one line and exits 2."""

from collections.abc import Callable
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
