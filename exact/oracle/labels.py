"""Labels are text and are never merged or guessed at. These checks find the doubtful ones."""

import unicodedata
from collections.abc import Callable, Hashable, Iterable

from exact.errors import InputError, quoted
from exact.values import as_fraction

_OFTEN_MISSING = {"na", "n/a", "#n/a", "<na>", "nan", "null", "none", "?", "-", ".", "\\n"}
_SPREADSHEET_ERRORS = {"#div/0!", "#name?", "#null!", "#num!", "#ref!", "#value!"}
_LONGEST_NUMBER = 30


def lookalikes(labels: Iterable[str]) -> tuple[str, str] | None:
    """Two labels that differ only by case, spacing or Unicode form, if there are any.

    >>> lookalikes(["yes", "no", "Yes "])
    ('yes', 'Yes ')
    """
    return _first_collision(labels, _folded)


def cautions(column: str, labels: Iterable[str]) -> list[str]:
    """Notes on labels that count as states of their own, though the user may not mean that."""
    labels = list(labels)
    notes = [
        f"{quoted(label)} in column {quoted(column)} counts as a state, not as a missing value."
        for label in labels
        if _folded(label) in _OFTEN_MISSING | _SPREADSHEET_ERRORS
    ]
    if pair := _first_collision(labels, _as_number):
        first, second = map(quoted, pair)
        notes.append(f"{first} and {second} in column {quoted(column)} count as two states.")
    return notes


def _folded(label: str) -> str:
    normal = unicodedata.normalize("NFKC", label).casefold()
    return "".join(c for c in normal if not c.isspace() and unicodedata.category(c) != "Cf")


def _as_number(label: str) -> Hashable:
    # An identifier such as 12e45678 would be slow to read as a number.
    if len(label) > _LONGEST_NUMBER or len(label.lower().partition("e")[2]) > 3 or "^" in label:
        return label
    try:
        return as_fraction(label.replace(",", "."))
    except InputError:
        return label


def _first_collision(
    labels: Iterable[str], key: Callable[[str], Hashable]
) -> tuple[str, str] | None:
    seen: dict[Hashable, str] = {}
    for label in labels:
        earlier = seen.setdefault(key(label), label)
        if earlier != label:
            return earlier, label
    return None
