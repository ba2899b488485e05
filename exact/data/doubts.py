"""The refusal of a table that can be read in two ways, with the flag for each reading."""

import re

from exact.errors import InputError, argument, quoted

_PLAIN = re.compile(r"[\w.,…-]{1,200}")


class DoubtError(InputError):
    """`cause` is the message without its flags, for a command that has none of them."""

    cause = ""


def doubt(cause: str, *readings: str) -> DoubtError:
    """Each of `readings` is a flag and what it does, as `flag` words it."""
    error = DoubtError(f"{cause}; give {', or '.join(readings)}")
    error.cause = cause
    return error


def flag(name: str, effect: str, value: object = None) -> str:
    """The argument `name`, with any `value`, as the user would give it, and then its `effect`."""
    spelled = argument(name)
    if value is None:
        return f"{spelled} {effect}"
    if spelled == name:
        return f"{name}={value if isinstance(value, int) else quoted(value, 200)} {effect}"
    return f"{spelled} {value if _PLAIN.fullmatch(str(value)) else quoted(value)} {effect}"


def doubt_on_line(where: str, cause: str, line: int | str) -> DoubtError:
    """The doubt whether `line` is a row."""
    return doubt(
        f"{where}: {cause}", flag("skip", "to leave it out", line), flag("literal", "to keep it")
    )
