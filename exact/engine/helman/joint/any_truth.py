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
from functools import cache
from itertools import product
from typing import TypeAlias

from exact.engine.helman.joint.laws import ListedLaw
from exact.engine.helman.tables.series import polynomial, product_series, terms
from exact.engine.helman.tables.weights import Weight, WeightScale
from exact.engine.patterns.listing import tables, weighted_tables
from exact.graphs.dag import Family
from exact.measures import Cell
from exact.measures.definition import multiplied_out
from exact.measures.families import family_score
from exact.networks.truths import Truth
from exact.problems import NetworkProblem, Problem
from exact.runtime import rates
from exact.runtime.budget import Cost, checkpoint
from exact.runtime.progress import track
from exact.scoring.lattice import Lattice
from exact.scoring.merits import summand
from exact.values import Factored, Value, factored_product, power
from exact.values.logsum import log_sum

_State: TypeAlias = tuple[int, ...]
_Counts: TypeAlias = Sequence[tuple[_State, int]]
_Cell: TypeAlias = tuple[_State, tuple[int, ...]]  # The parents' states, and the class counts.
_PILOT_TABLES = 3000
_MOST_PILOT_ROWS = 12


def truth_law(problem: Problem) -> ListedLaw:
    """A missing second candidate always scores 0."""
    layout = _Layout(problem)
    weights = layout.weights(problem.n)
    levels = [sorted({(*scores, Fraction(0))[side] for scores in weights}) for side in (0, 1)]
    rows, columns = ({level: at for at, level in enumerate(each)} for each in levels)
    listed: list[dict[int, Weight]] = [{} for _ in rows]
    for scores, weight in weights.items():
        listed[rows[scores[0]]][columns[(*scores, Fraction(0))[1]]] = weight
    whole = sum(layout.row_weights.values())
    return ListedLaw(WeightScale(whole), whole**problem.n, tuple(rows), tuple(columns), listed)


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
    def pilot(n: int) -> list[tuple[Value, ...]]:
        return list(_Layout(replace(problem, n=n)).weights(n))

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

    def weights(self, n: int) -> dict[tuple[Value, ...], Weight]:
        sides = (
            [_CellKeys(self, side, n) for side in range(len(self._problem.candidates))]
            if self.is_separated
            else []
        )
        if not sides or not all(side.is_keyed for side in sides):
            return self._listed_whole(n)
        stride = sides[-1].span if len(sides) > 1 else 1
        factors = []
        for group in self.groups:
            series = []
            for rows in track(range(n + 1), "tables of a state"):
                by_key: Counter[int] = Counter()
                for counts, weight in self._tables(group, rows):
                    second = sides[1].key(counts) if len(sides) > 1 else 0
                    by_key[sides[0].key(counts) * stride + second] += weight
                series.append(polynomial(by_key))
            factors.append((series, 1))
        found: defaultdict[tuple[Value, ...], Weight] = defaultdict(int)
        for exponent, total in track(terms(product_series(factors, [n])[0]), "score levels"):
            checkpoint()
            keys = zip(sides, divmod(exponent, stride), strict=False)
            found[tuple(side.score(key) for side, key in keys)] += total
        return found

    def counter(self, family: Family) -> Callable[[_Counts], list[_Cell]]:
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

    def cell_count(self, family: Family) -> int:
        return math.prod(self._sizes[parent] for parent in family.parents)

    def _listed_whole(self, n: int) -> dict[tuple[Value, ...], Weight]:
        def scorer(family: Family) -> Callable[[_Counts], Value | Factored]:
            cells, shape = self.counter(family), (len(family.parents), self.cell_count(family))
            score = cache(lambda table: family_score(self._measure, table, *shape))
            return lambda counts: score(tuple(sorted(each for _, each in cells(counts))))

        scorers = [list(map(scorer, each.families)) for each in self._problem.candidates]
        total = cache(lambda *parts: multiplied_out(self._measure.combine((p, 1) for p in parts)))
        found: defaultdict[tuple[Value, ...], Weight] = defaultdict(int)
        for counts, weight in track(self._tables(list(self.row_weights), n), "tables"):
            found[tuple(total(*(score(counts) for score in each)) for each in scorers)] += weight
        return found

    def _tables(self, states: Sequence[_State], rows: int) -> Iterator[tuple[_Counts, int]]:
        for table, weight in weighted_tables([self.row_weights[each] for each in states], rows):
            yield [(states[at], count) for at, count in table.items()], weight

    def _onto(self, names: Sequence[str]) -> Callable[[_State], _State]:
        places = [self._names.index(name) for name in names]
        return lambda state: tuple(state[at] for at in places)


class _CellKeys:
    """One family's cells as integers that add. A key's last digit counts the factors of 0."""

    def __init__(self, layout: _Layout, side: int, n: int) -> None:
        problem = layout._problem
        (family,) = problem.candidates[side].families
        self._measure, self._n, self._cells = problem.measure, n, layout.counter(family)
        cells = layout.cell_count(family)
        context = self._measure.context(len(family.parents), cells, layout.classes, n)
        self._thetas = _thetas(problem, side) if self._measure.uses_theta else {}
        kinds = set(self._thetas.values()) or {()}
        empty = self._measure.of_cell(Cell((0,) * layout.classes, context, min(kinds)))
        self._base = self._measure.score([], context)
        self.is_keyed = summand(empty) is not None
        self.score = cache(self._score)
        summands = {}
        sizes = range(1, n + 1) if self.is_keyed else ()
        for theta, size in product(kinds, sizes):
            for counts in tables(size, layout.classes):
                part = self._measure.of_cell(Cell(counts, context, theta))
                summands[theta, counts] = summand(self._measure.combine([(part, 1), (empty, -1)]))
        values = [Fraction(0) if value is None else value for value in summands.values()]
        rows = [sum(counts) for _, counts in summands]
        self._lattice = Lattice(values, rows, n)
        # Every dataset has n rows, so a shift per row keeps the keys from being negative.
        self._shift = min(
            (key // size for key, size in zip(self._lattice.keys, rows, strict=True)), default=0
        )
        self._keys = {
            cell: (key - self._shift * size) * (n + 1) + (value is None)
            for (cell, value), key, size in zip(
                summands.items(), self._lattice.keys, rows, strict=True
            )
        }
        self.span = n * max(self._keys.values(), default=0) + 1

    def key(self, counts: _Counts) -> int:
        return sum(self._keys[self._thetas.get(at, ()), cell] for at, cell in self._cells(counts))

    def _score(self, key: int) -> Value:
        shifted, zeros = divmod(key, self._n + 1)
        if zeros:
            return Fraction(0)
        rational, logs = self._lattice.terms(shifted + self._shift * self._n)
        if self._measure.is_product:
            part: Value | Factored = factored_product(power(base, int(c)) for base, c in logs)
        else:
            part = log_sum(rational, logs, self._lattice.logarithm)
        return multiplied_out(self._measure.combine([(self._base, 1), (part, 1)]))


def _thetas(problem: Problem, side: int) -> dict[_State, tuple[Fraction, ...]]:
    """A candidate's own table, with all states in the truth's order."""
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
