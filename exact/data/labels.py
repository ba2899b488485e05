"""Labels are text and are never merged or guessed at. These checks find the doubtful ones."""

import unicodedata
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction

from exact.errors import InputError, quoted
from exact.values import as_fraction

_OFTEN_MISSING = {"na", "n/a", "#n/a", "<na>", "nan", "null", "none", "?", "-", ".", "\\n"}
_SPREADSHEET_ERRORS = {"#div/0!", "#name?", "#null!", "#num!", "#ref!", "#value!"}
_LONGEST_NUMBER = 30
_MOST_WHOLE_STATES = 20


def lookalikes(labels: Iterable[str]) -> tuple[str, str] | None:
    """Two labels that differ only by case, spacing, width or a final stop, if there are any.

    >>> lookalikes(["yes", "no", "Yes "])
    ('yes', 'Yes ')
    """
    return _first_collision(labels, _folded)


def cautions(column: str, counts: Mapping[str, int]) -> list[str]:
    """Notes on labels that count as states of their own, though the user may not mean that."""
    where = f"in column {quoted(column)}"
    gaps = [label for label in counts if label.casefold() in _OFTEN_MISSING | _SPREADSHEET_ERRORS]
    notes = [f"{quoted(gap)} {where} counts as a state, not as a missing value." for gap in gaps]
    numbers = {label: _as_number(label) for label in counts}
    if pair := _first_collision(counts, numbers.__getitem__):
        notes.append(f"{quoted(pair[0])} and {quoted(pair[1])} {where} count as two states.")
    words = [label for label in counts if numbers[label] == label and label not in gaps]
    if len(words) == 1 and counts[words[0]] == 1 and len(counts) > len(gaps) + 2:
        notes.append(
            f"{quoted(words[0])} {where} stands once among numbers and counts as a state; "
            "is it a unit or a slip?"
        )
    if _looks_continuous([n for n in numbers.values() if isinstance(n, Fraction)], counts):
        notes.append(
            f"Column {quoted(column)} looks continuous, but each of its {len(counts):,} values "
            "counts as a state; cut it into a few ranges first."
        )
    return notes


def _looks_continuous(numbers: Sequence[Fraction], counts: Mapping[str, int]) -> bool:
    if 5 * len(numbers) < 4 * len(counts):
        return False
    if all(number.denominator == 1 for number in numbers):
        return len(numbers) > _MOST_WHOLE_STATES
    return len(numbers) >= (5 if max(counts.values()) == 1 else 10)


def canonical(label: object) -> str:
    """Unicode has two spellings of é, which are the same text."""
    return unicodedata.normalize("NFC", str(label))


def _folded(label: str) -> str:
    with suppress(UnicodeError):  # A file that mixes two encodings spells café as cafÃ© too.
        label = label.encode("windows-1252").decode()
    normal = unicodedata.normalize("NFKC", label).casefold()
    visible = "".join(c for c in normal if not c.isspace() and unicodedata.category(c) != "Cf")
    return visible.rstrip(".,;") or visible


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
