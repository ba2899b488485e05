"""The labels that programs write for a missing value, and those that may be a code for one."""

import re
from collections.abc import Collection, Iterable
from decimal import Decimal

from exact.data.labels import as_number, canonical

_MARKS = frozenset(
    {"NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NAN", "NaT", "NULL", "null", "\\N"}
    | {"?", ".", "*"}
    | {"#DIV/0!", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"}
)
_STATA_MARK = re.compile(r"\.[a-z]")
_EXTENSION = re.compile(r"\.[a-z]\w+")
_STARS = re.compile(r"\*\*+")
_PLUS = re.compile(r"\++|\+/?[-−]|±")
_DASHES = frozenset({"-", "--", "–", "—"})
_PERHAPS_MARKS = frozenset({"na", "n.a.", "N.A.", "N/a", "Null", "(null)", "(blank)", "~", ".."})
_CODE = re.compile(r"[-−](?:9+|8+|7+|9+[78])(?:\.0+)?|(?:99+|88+|77+|9+[78])(?:\.0+)?")
_LARGEST_SMALL_COUNT = 20
# Below this many rows, a 9 beside 0, 1 and 2 may be chance.
_ROWS_TO_DOUBT_A_NINE = 30


def gaps_among(labels: Collection[str]) -> set[str]:
    """The `labels` of one column that stand for a missing value."""
    found = {text for text in labels if text.strip() in _MARKS or not text.strip()}
    if "*" in found and any(map(_STARS.fullmatch, labels)):
        found.remove("*")
    if not any(map(_EXTENSION.fullmatch, labels)):
        found.update(filter(_STATA_MARK.fullmatch, labels))
    return found


def doubtful_gap(labels: Collection[str], rows: int) -> str | None:
    """A label that may be a state or a code for a gap: a dash, or -9 beside a few small counts."""
    for text in labels:
        if text in _PERHAPS_MARKS or (text in _DASHES and not any(map(_PLUS.fullmatch, labels))):
            return text
    codes = list(filter(_CODE.fullmatch, labels))
    if rows >= _ROWS_TO_DOUBT_A_NINE and not codes and len(labels) > 2:
        codes = [text for text in labels if text in ("9", "9.0")]
    if not codes:
        return None
    others = [as_number(text) for text in labels if text not in codes]
    largest = 5 if codes[0] in ("9", "9.0") else _LARGEST_SMALL_COUNT
    is_small = all(n is not None and -1 <= n <= largest and n == int(n) for n in others)
    is_among_words = codes[0][0] in "-−" and not any(n is not None for n in others)
    return codes[0] if others and (is_small or is_among_words) else None


class Marks:
    """The codes for a gap that the user declared. A number also stands for its other spellings."""

    def __init__(self, given: object) -> None:
        if given is None:
            given = ()
        many = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
        self._texts = {canonical(mark).strip() for mark in many}
        self._numbers: set[Decimal | None] = set(map(as_number, self._texts)) - {None}

    def among(self, labels: Iterable[str]) -> set[str]:
        if not self._texts:
            return set()
        return {
            text
            for text in labels
            if canonical(text).strip() in self._texts or as_number(text) in self._numbers
        }
