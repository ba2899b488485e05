"""Labels are text and are never merged or guessed at. These checks find the doubtful ones."""

import re
import unicodedata
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from contextlib import suppress
from decimal import Decimal

from exact.data.reading.decoding import composed

LONG_TABLE = 21
"""From this many rows on, a label that occurs once is remarkable."""

_NUMBER = re.compile(
    r"[+\-−]?(?:[0-9]{1,30}(?:[.,][0-9]{0,30})?|[.,][0-9]{1,30})(?:[eE][+-]?[0-9]{1,3})?"
)
_MOST_NUMBERS_AS_STATES = 20
_FEWEST_MEASUREMENTS = 5
_ROWS_TO_DOUBT_A_WORD = 10


def canonical(label: object) -> str:
    """Unicode has two spellings of é, which are the same text."""
    return composed(str(label), "a label")


def as_number(label: str) -> Decimal | None:
    """The decimal number that `label` spells, with a point or a comma, if it spells one."""
    if not _NUMBER.fullmatch(label):
        return None
    return Decimal(label.replace(",", ".").replace("−", "-"))


def lookalikes(labels: Iterable[str]) -> tuple[str, str] | None:
    """Two labels that differ only by case, spacing, encoding or a final stop, if there are any.

    >>> lookalikes(["yes", "no", "Yes "])
    ('yes', 'Yes ')
    """
    return _first_collision(labels, _folded)


def equal_numbers(labels: Iterable[str]) -> tuple[str, str] | None:
    """Two labels that spell one number, if there are any.

    >>> equal_numbers(["0", "1", "0.0"])
    ('0', '0.0')
    """
    return _first_collision(filter(_NUMBER.fullmatch, labels), as_number)


def looks_continuous(labels: Collection[str], rows: int) -> bool:
    """Whether the distinct `labels` of so many `rows` are measurements, and not codes of states."""
    if len(labels) < _FEWEST_MEASUREMENTS:
        return False
    numbers = [number for number in map(as_number, labels) if number is not None]
    if 5 * len(numbers) < 4 * len(labels):
        return False
    if any(number != int(number) for number in numbers):
        return len(numbers) > _MOST_NUMBERS_AS_STATES or 2 * len(numbers) > rows
    if len(numbers) <= _MOST_NUMBERS_AS_STATES:
        return False
    # Codes count up from 0 or 1, though a few may not occur. Serial numbers start anywhere.
    is_dense = 4 * (max(numbers) - min(numbers)) < 5 * len(numbers)
    return not (is_dense and (min(numbers) in (0, 1) or len(numbers) == rows))


def lone_word(labels: Sequence[str], counts: Sequence[int]) -> str | None:
    """A word that stands once in a column of numbers, as a unit or a slip would."""
    if sum(counts) < _ROWS_TO_DOUBT_A_WORD or len(labels) < 3:
        return None
    words = [at for at, label in enumerate(labels) if not _NUMBER.fullmatch(label)]
    if len(words) == 1 and counts[words[0]] == 1 and is_word(labels[words[0]]):
        return labels[words[0]]
    return None


def is_word(label: str) -> bool:
    """Whether `label` is neither a number nor a range of them, such as 3+ or <5."""
    return any(map(str.isalpha, label)) and not label[0].isdigit()


def _folded(label: str) -> str:
    if not label.isascii():
        with suppress(UnicodeError):  # A file that mixes two encodings spells café as cafÃ© too.
            label = label.encode("windows-1252").decode()
        normal = unicodedata.normalize("NFKC", label)
        label = "".join(letter for letter in normal if unicodedata.category(letter) != "Cf")
    visible = "".join(label.casefold().split())
    return visible.rstrip(".,;") or visible


def _first_collision(
    labels: Iterable[str], key: Callable[[str], Hashable]
) -> tuple[str, str] | None:
    seen: dict[Hashable, str] = {}
    for label in labels:
        earlier = seen.setdefault(key(label), label)
        if earlier != label:
            return earlier, label
    return None
