"""What all results share: they say how they were obtained, and show themselves as a table."""

import math
from collections.abc import Iterable, Sequence
from decimal import Decimal
from enum import StrEnum
from fractions import Fraction
from functools import lru_cache
from typing import Any, Literal, TypeVar

from exact.errors import InputError, caution, quoted
from exact.runtime import presenter
from exact.values import (
    Enclosure,
    Estimate,
    LogSum,
    Tiny,
    approximate_text,
    exact_text,
    rounded_text,
)
from exact.values.algebra.polynomials import expression_text, is_expression

_Row = TypeVar("_Row")

READABLE_DIGITS = 11
_LONGEST_FRACTION = 11
_PREVIEW_ROWS = 40

_logarithmic_text = lru_cache(maxsize=1 << 15)(approximate_text)  # A level recurs in a joint.


class Method(StrEnum):
    """How a number was obtained, strongest first, or why a row has none. It equals its text."""

    EXACT = "exact"
    SYMBOLIC = "symbolic"
    CERTIFIED = "certified"
    SAMPLED = "sampled"
    NUMERICAL = "numerical"
    SAMPLED_NUMERICAL = "sampled, numerical"
    OUT_OF_REACH = "out of reach"
    UNFINISHED = "unfinished"

    def __repr__(self) -> str:
        return repr(self.value)


def weakest(methods: Iterable[Method]) -> Method:
    """The method of a result whose rows have these."""
    return max(methods, key=list(Method).index)


def only(rows: Sequence[_Row]) -> _Row:
    """The row of a result that has just one, and so answers for it."""
    if len(rows) > 1:
        raise InputError(f"this result has {len(rows):,} rows; read each of them")
    return rows[0]


def as_method(method: str | None) -> Method | None:
    """The method that a user fixed, if any."""
    if method not in (None, Method.EXACT, Method.CERTIFIED, Method.SAMPLED):
        raise InputError(f"the method is exact, certified or sampled, not {quoted(method)}")
    return None if method is None else Method(method)


class Result:
    """Shows its table at the prompt and in Jupyter. Dataclasses need repr=False.

    A result that has `cautions` warns of them as it is made.
    """

    def __post_init__(self) -> None:
        caution(getattr(self, "cautions", ()))

    def report(self, *arguments: Any) -> Any:
        return presenter.load().report(self, *arguments)

    def to_pandas(self, exact: bool = False) -> Any:
        """The rows of this result's table, under its headings, as a pandas DataFrame.

        Whole numbers and symbolic values stay as they are, and other numbers become floats. A
        column NAME of enclosures or estimates is followed by "NAME lower" and "NAME upper". With
        `exact`, every number is kept as it is: a Fraction, a LogSum, an Enclosure or an Estimate.
        The frame's `attrs` hold the title, the notes and the method.

        Raises MissingExtraError if pandas is not installed.

        >>> from exact import Model, distribution
        >>> distribution("er", Model.symmetric(1, "4/5"), 2).to_pandas()
           score  probability
        0    0.0         0.84
        1    1.0         0.16
        """
        return presenter.load().frame(self, exact)

    def __repr__(self) -> str:
        return str(self.report().text(most=_PREVIEW_ROWS))

    def _repr_html_(self) -> str:
        return str(self.report().html())


def row_repr(row: object) -> str:
    """The repr of a named tuple or a dataclass, with decimals for what Python refuses to print."""

    def shown(value: object) -> str:
        try:
            return repr(value)
        except ValueError:
            parts = map(shown, value) if isinstance(value, tuple) else None
            return f"({', '.join(parts)})" if parts else f"≈{readable(value)}"

    names = getattr(row, "_fields", None) or vars(row)
    return f"{type(row).__name__}({', '.join(f'{n}={shown(getattr(row, n))}' for n in names)})"


def readable(entry: object, digits: int | None = None) -> str:
    """An entry for a person: a short fraction as it is, and any other number as a decimal."""
    if entry is None:
        return "undefined"
    if isinstance(entry, Decimal):
        return f"{entry:f}"
    if isinstance(entry, bool):
        return "yes" if entry else "no"
    as_fraction = isinstance(entry, Fraction | int) and (not digits or entry.denominator == 1)
    if isinstance(entry, Fraction | int) and as_fraction and not is_long(entry):
        return exact_text(entry)
    if isinstance(entry, Estimate):
        lower, upper = bounds_text(entry, digits or 6)
        return f"{approximate_text(entry, digits or 6)} [{lower}, {upper}]"
    if isinstance(entry, Enclosure) and is_wide(entry, digits or READABLE_DIGITS):
        return f"[{', '.join(bounds_text(entry, min(digits or READABLE_DIGITS, entry.digits)))}]"
    if isinstance(entry, LogSum):
        return _logarithmic_text(entry, digits or READABLE_DIGITS)
    if isinstance(entry, Fraction | int | float | Enclosure | Tiny):
        return approximate_text(entry, digits or READABLE_DIGITS)
    return printable(expression_text(entry) if is_expression(entry) else str(entry))


def is_wide(entry: object, digits: int) -> bool:
    """Whether `entry` is an enclosure whose midpoint would show digits that are not proved."""
    if not isinstance(entry, Enclosure):
        return False
    shown = min(digits, entry.digits)
    return rounded_text(entry.lower, shown) != rounded_text(entry.upper, shown)


def proved_decimal(known: Enclosure, places: int) -> Decimal | None:
    """The most decimal places, up to `places`, to which all of the enclosure rounds alike.

    None if its ends do not even round to the same whole number.

    >>> proved_decimal(Enclosure(Fraction(0), Fraction(49, 10**6), 2), 5)
    Decimal('0.0000')
    """
    for kept in range(places, -1, -1):
        lower, upper = (round(end * 10**kept) for end in (known.lower, known.upper))
        if lower == upper:
            return Decimal(f"{lower}e-{kept}")
    return None


def is_long(entry: object) -> bool:
    """Whether `entry` is a fraction with too many figures to take in at a glance."""
    if not isinstance(entry, Fraction | int):
        return False
    return entry.denominator > 10**_LONGEST_FRACTION or len(exact_text(entry)) > _LONGEST_FRACTION


def printable(text: str) -> str:
    """`text` with control characters spelled out, so that it cannot steer a terminal."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def bounds_text(known: Enclosure | Estimate | Tiny, digits: int) -> tuple[str, str]:
    """The lower and the upper end, rounded outward."""

    def end(outward: Literal["down", "up"]) -> str:
        if isinstance(known, Tiny):
            return known.text(digits, outward)
        value = known.lower if outward == "down" else known.upper
        if isinstance(value, float) and math.isinf(value):
            return str(value)
        return rounded_text(Fraction(value), digits, outward)

    return end("down"), end("up")
