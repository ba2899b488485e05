"""The joint law of one or two candidates' scores under a network or a table's frequencies.

If the candidates are parent sets of one child, the states of their common parents separate the
scores: each state's tables are listed, and the states multiply as series. Otherwise, or if a
cell's score looks at the whole table, every table of the joint states is listed.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache, partial
from itertools import product
from typing import TypeAlias

from flint import fmpz_mpoly

from exact.engine.helman.joint.laws import ListedLaw
from exact.engine.helman.joint.separated import separated_law
from exact.engine.helman.tables.series import Series, polynomial
from exact.engine.helman.tables.weights import Weight, WeightScale
from exact.engine.patterns.listing import tables, weighted_tables
from exact.graphs.dag import Family
from exact.measures.definition import multiplied_out
from exact.measures.families import family_score
from exact.networks.truths import Truth
from exact.problems import NetworkProblem, Problem
from exact.runtime import rates
from exact.runtime.budget import Cost
from exact.runtime.progress import track
from exact.scoring.cell_keys import ScoreKeys
from exact.values import Factored, Value

_State: TypeAlias = tuple[int, ...]
_Counts: TypeAlias = Sequence[tuple[_State, int]]
_Cell: TypeAlias = tuple[_State, tuple[int, ...]]  # The parents' states, and the class counts.
_PILOT_TABLES = 3000
_MOST_PILOT_ROWS = 12


def truth_law(problem: Problem) -> ListedLaw:
    """A missing second candidate always scores 0."""
    return _Layout(problem).law()


def truth_forecast(problem: Problem) -> Callable[[int], tuple[Cost, float, float]]:
    """The cost, the score pairs and the bits in a weight at any N, from two small sizes."""
    layout = _Layout(problem)
    states, sides = len(layout.row_weights), len(problem.candidates)
    families = sum(len(candidate.families) for candidate in problem.candidates)

    def patterns(n: int) -> float:
        return math.exp(math.lgamma(n + states) - math.lgamma(n + 1) - math.lgamma(states))

    def listed(n: int) -> float:
        return sum(float(math.comb(n + len(g), n)) * (4 + len(g)) for g in layout.groups)

    @cache
    def pilot(n: int) -> list[tuple[Value, Value]]:
        return [pair[:2] for pair in truth_law(replace(problem, n=n)).pairs()]

    most = min(problem.n - 1, _MOST_PILOT_ROWS)
    rows = max(n for n in range(most + 2) if n <= 1 or patterns(n) < _PILOT_TABLES)
    rows = min(rows, _MOST_PILOT_ROWS)
    # A separator lists far fewer tables than there are, so its pilot grows while scores are few.
    while layout.is_separated and rows < most and listed(rows + 1) < 10 * _PILOT_TABLES:
        if len(pilot(rows)) * patterns(rows + 1) / patterns(rows) > _PILOT_TABLES:
            break
        rows += 1
    known, exponent, on_grid = patterns(rows), 1.0, False
    if 3 <= rows < problem.n and states > 1:
        known, fewer = len(pilot(rows)), rows * 2 // 3
        exponent = min(1.0, math.log(known / len(pilot(fewer)), patterns(rows) / patterns(fewer)))
        scores = (score for pair in pilot(rows) for score in pair)
        on_grid = all(isinstance(score, Fraction) and score.denominator < 7 for score in scores)
        on_grid &= not problem.measure.is_product

    def cost(n: int) -> tuple[Cost, float, float]:
        bits = n * math.log2(sum(layout.row_weights.values()) + 1)
        growth = (n / rows) ** sides if on_grid else (patterns(n) / patterns(rows)) ** exponent
        pairs = known * growth
        total = rates.work(pairs * (2500 + 2 * bits + 30 * n), level=10 * pairs * sides)
        if not layout.is_separated:
            scored = patterns(n) * families
            return total + rates.work(pattern=scored, listed_count=scored * states), pairs, bits
        cells = math.comb(n + layout.classes, n)
        products = pairs * len(layout.groups) * n * (n * pairs / 16 if on_grid else 1)
        total += rates.work(listed_count=listed(n), cell_merit=cells, keyed_factor=2 * n * cells)
        total += rates.work(series_product=products, series_product_digit=products * bits**1.3 / 2)
        return total, pairs, bits

    return cost


class _Layout:
    """The possible joint states of the variables that the candidates name, by separator state."""

    def __init__(self, problem: Problem) -> None:
        self._problem, self._measure = problem, problem.measure
        families = [family for candidate in problem.candidates for family in candidate.families]
        self._names = list(dict.fromkeys(n for f in families for n in (*f.parents, f.child)))
        joint = problem.truth.weights(self._names)
        self._sizes = dict(zip(self._names, joint.shape, strict=True))
        everything = zip(product(*map(range, joint.shape)), joint.flat, strict=True)
        self.row_weights = {state: int(weight) for state, weight in everything if weight}
        self.classes = self._sizes[families[0].child]
        one_child = (
            len(families) == len(problem.candidates) and len({f.child for f in families}) == 1
        )
        self.is_separated = one_child and self._measure.is_local
        common = set.intersection(*(set(f.parents) for f in families)) if self.is_separated else ()
        groups: defaultdict[_State, list[_State]] = defaultdict(list)
        for state in self.row_weights:
            groups[self._onto(sorted(common))(state)].append(state)
        self.groups = list(groups.values())

    def law(self) -> ListedLaw:
        n, scale = self._problem.n, sum(self.row_weights.values())
        if self.is_separated:
            ours, *others = map(self._score_keys, range(len(self._problem.candidates)))
            # A state's tables list only the occupied cells, so an empty one must not score 0.
            if all(table[0] == (0,) for side in (ours, *others) for table in side.tables.values()):
                theirs = others[0] if others else None
                return separated_law(self._states, ours, theirs, WeightScale(scale), scale**n)
        weights = self._listed_whole()
        rows, columns = (
            {score: score for score in sorted(set(side))} for side in zip(*weights, strict=True)
        )
        return ListedLaw.of(weights, rows, columns, WeightScale(scale), scale**n)

    def _states(
        self, ours: ScoreKeys | None, theirs: ScoreKeys | None, stride: int
    ) -> list[tuple[Series, int]]:
        our_key, their_key = self._keyer(0, ours), self._keyer(1, theirs)

        def coefficient(group: Sequence[_State], rows: int) -> fmpz_mpoly:
            by_key: Counter[int] = Counter()
            for counts, weight in self._tables(group, rows):
                first, second = our_key(counts), their_key(counts)
                if first is not None and second is not None:
                    by_key[first * stride + second] += weight
            return polynomial(by_key)

        sizes = range(self._problem.n + 1)
        return [
            ([coefficient(group, rows) for rows in track(sizes, "tables of a state")], 1)
            for group in self.groups
        ]

    def _score_keys(self, side: int) -> ScoreKeys:
        (family,) = self._problem.candidates[side].families
        cells = self._cell_count(family)
        context = self._measure.context(len(family.parents), cells, self.classes, self._problem.n)
        groups = Counter(_thetas(self._problem, side).values()) or Counter({(): cells})
        return ScoreKeys(self._measure, context, groups, partial(tables, entries=self.classes))

    def _keyer(self, side: int, keyed: ScoreKeys | None) -> Callable[[_Counts], int | None]:
        """From the counts of joint states to the total key of a side, or None for a score of 0."""
        if not keyed:
            return lambda _: 0
        cells = self._counter(self._problem.candidates[side].families[0])
        thetas = _thetas(self._problem, side)
        keys = {
            (theta, counts): key
            for theta, table in keyed.tables.items()
            for rows, row in enumerate(table)
            for counts, key in zip(tables(rows, self.classes), row, strict=True)
            if key is not None
        }

        def total(counts: _Counts) -> int | None:
            try:
                return sum(keys[thetas.get(at, ()), cell] for at, cell in cells(counts))
            except KeyError:
                return None

        return total

    def _counter(self, family: Family) -> Callable[[_Counts], list[_Cell]]:
        """From the counts of joint states to the family's occupied cells."""
        onto, child = cache(self._onto(family.parents)), self._names.index(family.child)

        def cells(counts: _Counts) -> list[_Cell]:
            found: defaultdict[_State, list[int]] = defaultdict(
                lambda: [0] * self._sizes[family.child]
            )
            for state, count in counts:
                found[onto(state)][state[child]] += count
            return [(state, tuple(each)) for state, each in found.items()]

        return cells

    def _cell_count(self, family: Family) -> int:
        return math.prod(self._sizes[parent] for parent in family.parents)

    def _listed_whole(self) -> dict[tuple[Value, Value], Weight]:
        def scorer(family: Family) -> Callable[[_Counts], Value | Factored]:
            cells, shape = self._counter(family), (len(family.parents), self._cell_count(family))
            score = cache(lambda table: family_score(self._measure, table, *shape))
            return lambda counts: score(tuple(sorted(each for _, each in cells(counts))))

        scorers = [list(map(scorer, each.families)) for each in self._problem.candidates]
        total = cache(lambda *parts: multiplied_out(self._measure.combine((p, 1) for p in parts)))
        found: defaultdict[tuple[Value, Value], Weight] = defaultdict(int)
        for counts, weight in track(self._tables([*self.row_weights], self._problem.n), "tables"):
            first, *second = (total(*(score(counts) for score in each)) for each in scorers)
            found[first, second[0] if second else Fraction(0)] += weight
        return found

    def _tables(self, states: Sequence[_State], rows: int) -> Iterator[tuple[_Counts, int]]:
        for table, weight in weighted_tables([self.row_weights[each] for each in states], rows):
            yield [(states[at], count) for at, count in table.items()], weight

    def _onto(self, names: Sequence[str]) -> Callable[[_State], _State]:
        places = [self._names.index(name) for name in names]
        return lambda state: tuple(state[at] for at in places)


def _thetas(problem: Problem, side: int) -> dict[_State, tuple[Fraction, ...]]:
    """A candidate's own table, with all states in the truth's order, if the measure reads it."""
    if not problem.measure.uses_theta:
        return {}
    assert isinstance(problem, NetworkProblem)
    truth, network = problem.truth, problem.networks[side]
    (family,) = problem.candidates[side].families
    table, own = network.table(family.child), Truth(network).variable(family.child)
    order = list(map(own.states.index, truth.variable(family.child).states))
    parents = [truth.variable(parent).states for parent in family.parents]
    return {
        tuple(map(tuple.index, parents, labels)): tuple(row[at] for at in order)
        for labels, row in table.items()
    }
