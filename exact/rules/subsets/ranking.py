"""The best sets of one size on one table, with their exact merits and their posterior shares."""

import math
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple, TypeAlias

import numpy as np
from flint import arb

from exact.measures import BD0, BDEU, BDJ, BDS, K2, Measure
from exact.measures.definition import multiplied_out
from exact.measures.families import family_score, is_built_in
from exact.rules.ranked_sets import Sets
from exact.rules.rule import Datasets
from exact.rules.subsets import kernels
from exact.rules.subsets.search import Found, Shape, SubsetSearch
from exact.runtime.budget import checkpoint
from exact.runtime.workers import on_threads
from exact.scoring.doubles import RELATIVE, merit_ends, ranks
from exact.scoring.merits import Merit, family_merit, merit_ball
from exact.values import Enclosure, ball_ends, enclose, working_precision

# The class counts of the occupied cells, sorted.
Table: TypeAlias = tuple[tuple[int, ...], ...]

LEAST_CHANCE = Fraction(1, 10**300)  # A smaller bound would be long, and of no use.
_DIRICHLET = {measure.name for measure in (BD0, BDEU, BDJ, BDS, K2)}
_MOST_EXACT_SETS, _MOST_EXACT_ROWS = 500, 100
_SERIES_ERROR = 2.0**-22

_family_merit = lru_cache(maxsize=1 << 14)(family_merit)


class ScoredSet(NamedTuple):
    """The variables at `members`, which have `q` cells, and the contingency `table` by them."""

    members: tuple[int, ...]
    q: int
    table: Table
    merit: Merit

    @property
    def shape(self) -> Shape:
        return (self.q, *sorted(map(sum, self.table)))


class Ranking(NamedTuple):
    """The `best` sets in order, how many are `tied` for the first place, and their `posteriors`."""

    best: list[ScoredSet]
    tied: int
    posteriors: Sequence[Fraction | Enclosure | None]


def is_dirichlet(measure: Measure) -> bool:
    """Whether a score is the chance of the child's column, under a Dirichlet prior."""
    return measure.name in _DIRICHLET and is_built_in(measure)


def scored_set(
    search: SubsetSearch, datasets: Datasets, members: Sequence[int], at: int = 0
) -> ScoredSet:
    """One set's exact merit on dataset `at`."""
    checkpoint()
    rows, cells = datasets.rows[at], np.zeros(datasets.rows.shape[2], np.int64)
    for member in members:
        cells = np.unique(cells * search.sizes[member] + rows[member], return_inverse=True)[1]
    counts = np.zeros((cells.max() + 1, search.sizes[-1]), np.int64)
    np.add.at(counts, (cells, rows[-1]), datasets.counts[:, 0])
    table = tuple(sorted(tuple(cell) for cell in counts.tolist() if any(cell)))
    q = math.prod(search.sizes[member] for member in members)
    return ScoredSet(
        tuple(members), q, table, _family_merit(search.measure, table, len(members), q)
    )


def ranking(search: SubsetSearch, table: Datasets, top: int) -> Ranking:
    """The `top` sets. Parts of the search run on threads, and their leaders are merged exactly."""
    top, with_shares = min(top, search.sets), is_dirichlet(search.measure)
    search.prepare(table)
    parts = search.parts(search.cost(table.n, table.rows.shape[2]).seconds)

    def searched(part: range) -> Found:
        return search.run(table, part, top, with_shares=with_shares)

    found = list(on_threads(searched, parts, f"sets of {search.size}"))
    lists = [
        [array[: each.leaders.state[kernels.LISTED]] for array in each.leaders.best]
        for each in found
    ]
    listed = Sets(*map(np.concatenate, zip(*lists, strict=True)))
    lower, upper = merit_ends(listed.merits, listed.weights)
    near = listed.members[upper >= np.sort(lower)[-top]].tolist()
    scored = [scored_set(search, table, members) for members in near]
    merits = {each[1:3]: each.merit for each in scored}
    by_table = dict(zip(merits, ranks(list(merits.values())), strict=True))
    rank = {each.members: by_table[each[1:3]] for each in scored}
    best = sorted(scored, key=lambda each: (-rank[each.members], each.members))[:top]
    tied = sum(
        int(each.tied[0])
        for each in found
        if rank.get(tuple(each.winners.members[0].tolist())) == rank[best[0].members]
    )
    if not with_shares or isinstance(best[0].merit, float):
        return Ranking(best, tied, [None] * top)
    if search.sets <= _MOST_EXACT_SETS and table.n <= _MOST_EXACT_ROWS:
        return Ranking(best, tied, _exact_posteriors(search, table, best))
    return Ranking(best, tied, _bounded_posteriors(search.sets, found, best))


def _exact_posteriors(
    search: SubsetSearch, table: Datasets, best: Sequence[ScoredSet]
) -> list[Fraction]:
    def score(q: int, cells: Table) -> Fraction:
        value = multiplied_out(family_score(search.measure, cells, search.size, q))
        assert isinstance(value, Fraction)
        return value

    every = combinations(range(len(search.sizes) - 1), search.size)
    tables = Counter(scored_set(search, table, members)[1:3] for members in every)
    total = sum(score(*each) * times for each, times in tables.items())
    return [score(each.q, each.table) / total for each in best]


def _bounded_posteriors(
    sets: int, parts: Sequence[Found], best: Sequence[ScoredSet]
) -> list[Fraction | Enclosure]:
    """Lemma S1 of docs/tails.md."""
    with working_precision(128):
        total = arb(0)
        for part in parts:
            exponent, error = part.leaders.scale.tolist()
            if exponent > -math.inf:
                doubt = error + _SERIES_ERROR + 2 * RELATIVE * (abs(exponent) + 64 + sets + 4096)
                shares = arb(float(part.leaders.shares.sum())) * arb(0, doubt).exp()
                shares += arb(0, 2 * sets) * arb(kernels.LEAST_LOG_SHARE).exp()
                total += shares * arb(2) ** int(exponent)
        return [
            Fraction(0)
            if isinstance(each.merit, float)
            else as_chance(merit_ball(each.merit).exp() / total)
            for each in best
        ]


def as_chance(known: arb) -> Enclosure:
    """Bounds on a chance that lies in this ball."""
    if known < float(LEAST_CHANCE) / 2:
        return enclose(0, LEAST_CHANCE)
    lower, upper = ball_ends(known)
    return enclose(max(lower, Fraction(0)), min(upper, Fraction(1)))
