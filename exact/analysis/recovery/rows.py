"""A row of `recover`'s result, read from the law of the mistakes."""

import math
from collections.abc import Sequence
from fractions import Fraction
from operator import itemgetter
from typing import NamedTuple

from exact.analysis.recovery.laws import Joint, Recovering, Search
from exact.analysis.recovery.mistakes import EXTRA, KINDS, MISSING, Mistakes, PairChance, by_kind
from exact.engine.law import Law, SampledLaw
from exact.results import Method, row_repr
from exact.values import Chance


class DistanceChance(NamedTuple):
    """The `probability` that just `distance` pairs of variables are wrong."""

    distance: int
    probability: Chance

    def __repr__(self) -> str:
        return row_repr(self)


class Difference(NamedTuple):
    """A row's `p_true` and `mean_shd`, less those of the first measure on the same datasets."""

    p_true: Chance
    mean_shd: Chance

    def __repr__(self) -> str:
        return row_repr(self)


class RecoveryRow(NamedTuple):
    """What the search by one `measure` and `alpha` ends with on `n` rows.

    `p_true` is the chance of the true class, and `p_skeleton` that of the true adjacencies. `shd`
    is the law of the structural Hamming distance, whose mean splits into missing, extra and
    misdirected edges. A sampled row rests on so many `runs`. A row that is out of reach, or
    unfinished, says so as its `method` and has no chances.

    With a target, `p_within` reaches it at `n`, and at each size in `ladder`. If `n` is None, the
    chances are those `at` another size. `p_outscored` is then given if the search is the limit:
    it is the chance that a climb ends too far away, at a graph that scores worse than the truth.
    """

    measure: str
    alpha: Fraction | None
    n: int | None
    method: Method
    at: int | None = None
    runs: int | None = None
    p_true: Chance | None = None
    p_skeleton: Chance | None = None
    mean_shd: Chance | None = None
    mean_missing: Chance | None = None
    mean_extra: Chance | None = None
    mean_misdirected: Chance | None = None
    shd: tuple[DistanceChance, ...] = ()
    pairs: tuple[PairChance, ...] = ()
    difference: Difference | None = None
    p_within: Chance | None = None
    ladder: tuple[int, ...] = ()
    p_outscored: Chance | None = None

    def __repr__(self) -> str:
        return row_repr(self)


def rows_at(
    recovering: Recovering, searches: Sequence[Search], n: int, found: list[Joint]
) -> list[RecoveryRow]:
    """A row for each search, with its difference from the first."""
    rows: list[RecoveryRow] = []
    for at, search in enumerate(searches):
        joint, place = (found[0], at) if len(found) == 1 else (found[at], 0)
        row = row_of(recovering, search, n, joint.map(itemgetter(place)))
        if at:
            paired = _paired(joint, at, _most(recovering)) if place else _less(row, rows[0])
            row = row._replace(difference=paired)
        rows.append(row)
    return rows


def row_of(recovering: Recovering, search: Search, n: int, law: Law[Mistakes]) -> RecoveryRow:
    kinds, span = law.map(by_kind), (0, _most(recovering))
    distances = kinds.map(sum)
    missing, extra, misdirected = (kinds.mean(itemgetter(kind), span) for kind in KINDS)
    return RecoveryRow(
        measure=search.name,
        alpha=search.alpha,
        n=n,
        method=law.method,
        at=n,
        runs=law.runs if isinstance(law, SampledLaw) else None,
        p_true=distances.chance(0),
        p_skeleton=kinds.probability(lambda counts: counts[MISSING] == counts[EXTRA] == 0),
        mean_shd=distances.mean(int, span),
        mean_missing=missing,
        mean_extra=extra,
        mean_misdirected=misdirected,
        shd=tuple(DistanceChance(d, distances.chance(d)) for d in sorted(distances.chances)),
        pairs=recovering.marking.pairs(law),
    )


def _most(recovering: Recovering) -> int:
    return math.comb(len(recovering.variables), 2)


def _paired(joint: Joint, at: int, most: int) -> Difference:
    distances = joint.map(lambda each: (len(each[at]), len(each[0])))
    return Difference(
        distances.mean(lambda pair: (pair[0] == 0) - (pair[1] == 0), (-1, 1)),
        distances.mean(lambda pair: pair[0] - pair[1], (-most, most)),
    )


def _less(row: RecoveryRow, first: RecoveryRow) -> Difference:
    def less(one: Chance | None, other: Chance | None) -> Fraction:
        assert isinstance(one, Fraction) and isinstance(other, Fraction)
        return one - other

    return Difference(less(row.p_true, first.p_true), less(row.mean_shd, first.mean_shd))
