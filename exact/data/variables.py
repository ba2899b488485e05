"""Discrete variables, as columns of a table and as nodes of a network."""

from collections.abc import Sequence
from dataclasses import dataclass

from exact.errors import InputError, quoted

_NAMES_LISTED = 20


@dataclass(frozen=True)
class Variable:
    """A `name` and its `states`, which are always text."""

    name: str
    states: tuple[str, ...]

    def index(self, state: str) -> int:
        """The position of `state`. Any other text is an InputError."""
        if state not in self.states:
            raise InputError(
                f"{quoted(self.name)} has no state {quoted(state)}; "
                f"its states are {listed(self.states)}"
            )
        return self.states.index(state)


def position(name: str, names: Sequence[str], owner: str) -> int:
    """Where the variable `name` stands among the `names` of `owner`, or an InputError."""
    if name in names:
        return names.index(name)
    alike = [other for other in names if other.lower() == str(name).lower()]
    advice = f"did you mean {quoted(alike[0])}?" if alike else f"it has {listed(names)}"
    raise InputError(f"{owner} has no variable {quoted(name)}; {advice}")


def listed(names: Sequence[str], most: int = _NAMES_LISTED) -> str:
    """The first few `names`, for a message."""
    rest = len(names) - most
    return ", ".join(map(quoted, names[:most])) + (f" and {rest} more" if rest > 0 else "")
