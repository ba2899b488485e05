"""Which measures pick the truth most often, at which strengths."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from exact.values.algebra.algebraic import Point
from exact.values.algebra.piecewise import upper_envelope
from exact.values.algebra.polynomials import to_polynomial


class Leaders(NamedTuple):
    """These `measures` pick the truth most often at all strengths between `lower` and `upper`."""

    n: int
    w: int
    measures: tuple[str, ...]
    lower: Point
    upper: Point


def leaders_of(rows: Iterable[Any]) -> tuple[Leaders, ...]:
    """From the rows of a symbolic `select`. One measure alone has no leaders."""
    rivals: defaultdict[tuple[int, int], dict[str, Any]] = defaultdict(dict)
    for row in rows:
        rivals[row.n, row.w][row.measure] = to_polynomial(row.s)
    return tuple(
        Leaders(n, w, tuple(list(chances)[at] for at in best), strengths.lower, strengths.upper)
        for (n, w), chances in rivals.items()
        if len(chances) > 1
        for strengths, best in upper_envelope(list(chances.values()))
    )
