"""How often luck does as well as a table's best sets. Whatever is out of reach gets a note."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import partial
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from exact.engine.law import SampledLaw
from exact.engine.planner import Accuracy, Allowance, Route, Shortfall, answer, in_time
from exact.engine.shuffles.bounded import BinnedTails, dirichlet_bound
from exact.engine.shuffles.cells import ShuffledCells
from exact.engine.shuffles.listed import ListedTails
from exact.engine.shuffles.searched import Searched, Shuffling
from exact.errors import argument
from exact.rules.rule import Datasets
from exact.rules.subsets.ranking import Ranking, ScoredSet, is_dirichlet
from exact.rules.subsets.search import Shape, SubsetSearch
from exact.runtime import budget
from exact.scoring.doubles import ranks
from exact.scoring.merits import Merit
from exact.scoring.quotients import Quotient
from exact.values import Chance, Enclosure, Value, enclose

Tail: TypeAlias = Fraction | Enclosure | None

_RELATIVE_WIDTH = Fraction(1, 10_000)
_MOST_SHAPES = 20_000
# The forecast seconds for each size: for all `p_alone`, for the cell totals, and for `expected`.
_SECONDS_ALONE, _SECONDS_OF_SHAPES, _SECONDS_EXPECTED = 10, 10, 20


class Luck:
    """The chances of each size's best sets, as lists by size, and `p_any` for all sizes at once.

    `best_merits[size]` has the best merit of each shuffle, and `runs` counts the random ones.
    """

    def __init__(
        self,
        searches: Sequence[SubsetSearch],
        rankings: Sequence[Ranking],
        table: Datasets,
        accuracy: Accuracy,
        allowance: Allowance,
    ) -> None:
        self._table = table
        self._allowance = allowance
        weights, classes = table.counts[:, 0], searches[0].sizes[-1]
        self._totals = np.bincount(table.rows[0, -1], weights, classes).astype(int).tolist()
        self.notes: list[str] = []
        self.runs: int | None = None
        self.p_any: Chance | None = None
        self.best_merits: dict[int, NDArray[np.float64]] = {}
        self.p_alone: dict[int, list[Tail]] = {}
        self.expected: dict[int, list[Tail]] = {}
        self.p_search: dict[int, list[Chance]] = {}
        if not accuracy.runs:
            return
        for search, ranking in zip(searches, rankings, strict=True):
            cells = ShuffledCells(search.measure, search.size, self._totals)
            self.p_alone[search.size] = self._alone(cells, ranking.best)
            self.expected[search.size] = self._expected(search, cells, ranking.best)
            self._note_gaps(search.size)
        self._shuffle(searches, rankings, accuracy)
        if budget.is_overdue():
            budget.renew()  # The ranking must not be lost for want of time to show it.

    def _alone(self, cells: ShuffledCells, best: Sequence[ScoredSet]) -> list[Tail]:
        places = defaultdict(list)
        for at, each in enumerate(best):
            places[each.shape].append(at)
        found: dict[int, Tail] = {}
        for shape, own in places.items():
            merits, seconds = [best[at].merit for at in own], _SECONDS_ALONE / len(places)
            found.update(zip(own, self._tails(cells, {shape: 1}, 1, merits, seconds), strict=True))
        return [found[at] for at in range(len(best))]

    def _expected(
        self, search: SubsetSearch, cells: ShuffledCells, best: Sequence[ScoredSet]
    ) -> list[Tail]:
        shapes, cost = None, search.shapes_cost(self._table.rows.shape[2])
        if not cells.obstacle and self._part(_SECONDS_OF_SHAPES).allows(cost):
            self._allowance.spend(cost)
            shapes = in_time(lambda: search.shapes(self._table, _MOST_SHAPES))
        counted = None if isinstance(shapes, Shortfall) else shapes
        merits = [each.merit for each in best]
        return self._tails(cells, counted, search.sets, merits, _SECONDS_EXPECTED)

    def _part(self, seconds: float) -> Allowance:
        """So many seconds, unless the budget is too short to leave the shuffles their share."""
        return self._allowance.part(min(seconds, self._allowance.limits.seconds / 4))

    def _tails(
        self,
        cells: ShuffledCells,
        shapes: Mapping[Shape, int] | None,
        sets: int,
        merits: Sequence[Merit],
        seconds: float,
    ) -> list[Tail]:
        """The expected number of these `sets` that reach each of the `merits`."""
        finite = list(dict.fromkeys(m for m in merits if not isinstance(m, float | Quotient)))
        known: dict[Merit, Fraction | Enclosure] = {-math.inf: Fraction(sets)}
        if shapes and finite:
            ways = ListedTails(cells, shapes, finite), BinnedTails(cells, shapes, finite)
            routes: list[Route[Sequence[Fraction | Enclosure]]] = [way.route() for way in ways]
            tails = partial(answer, routes, cells.n, Accuracy(), self._part(seconds))
            if not isinstance(found := in_time(tails), Shortfall):
                known.update(zip(finite, found, strict=True))
        if is_dirichlet(cells.measure):
            known.update({merit: self._narrowed(known.get(merit), sets, merit) for merit in finite})
        return list(map(known.get, merits))

    def _narrowed(self, tail: Tail, sets: int, merit: Value) -> Fraction | Enclosure:
        if isinstance(tail, Fraction):
            return tail
        bound = dirichlet_bound(self._totals, sets, merit)
        return bound if tail is None else enclose(tail.lower, min(tail.upper, bound.upper))

    def _note_gaps(self, size: int) -> None:
        for name, tails in (("p_alone", self.p_alone[size]), ("expected", self.expected[size])):
            if any(tail is None for tail in tails):
                self.notes.append(f"For size {size}, {name} is out of reach.")
            elif any(
                isinstance(tail, Enclosure) and tail.upper > tail.lower * (1 + _RELATIVE_WIDTH)
                for tail in tails
            ):
                self.notes.append(
                    f"For size {size}, {name} has too many patterns to list, so its proved bounds "
                    "are wide."
                )

    def _shuffle(
        self, searches: Sequence[SubsetSearch], rankings: Sequence[Ranking], accuracy: Accuracy
    ) -> None:
        merits = [each.merit for ranking in rankings for each in ranking.best]
        order = ranks(merits)
        levels = [merit for _, merit in sorted(dict(zip(order, merits, strict=True)).items())]
        kept = list(searches)
        while isinstance(found := self._searched(kept, levels, accuracy), Shortfall):
            # The sizes that are left may still fit.
            dearest = max(kept, key=lambda search: search.sets)
            kept.remove(dearest)
            self.notes.append(
                f"For size {dearest.size}, p_search is out of reach; lower {argument('runs')}, or "
                f"give it more than {budget.current_limits().time_words()}."
            )
            if not kept:
                return
        law, listed = found.law, iter(order)
        for search, ranking in zip(searches, rankings, strict=True):
            own = [next(listed) for _ in ranking.best]
            if search in kept:
                at = kept.index(search)
                self.p_search[search.size] = [_beyond(found, [at], rank) for rank in own]
                self.best_merits[search.size] = found.best[:, at]
        if len(kept) == len(searches):
            self.p_any = _beyond(found, range(len(kept)), len(levels) - 1)
        if isinstance(law, SampledLaw):
            self.runs = law.runs

    def _searched(
        self, searches: Sequence[SubsetSearch], levels: Sequence[Merit], accuracy: Accuracy
    ) -> Searched | Shortfall:
        routes = Shuffling(searches, self._table, self._totals, levels).routes(accuracy)
        return in_time(lambda: answer(routes, self._table.n, accuracy, self._allowance))


def _beyond(found: Searched, sizes: Sequence[int], rank: int) -> Chance:
    """The chance that the best set of one of these `sizes` reaches the level of this `rank`."""
    return found.law.probability(lambda reached: any(reached[at] > rank for at in sizes))
