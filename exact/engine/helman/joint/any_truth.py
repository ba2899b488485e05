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
from exact.graphs.dag import Family
from exact.measures import Cell
from exact.measures.definition import multiplied_out
from exact.measures.families import family_score
from exact.networks.truths import Truth
from exact.problems import NetworkProblem, Problem
from exact.runtime.budget import Cost, checkpoint
from exact.runtime.progress import track
from exact.scoring.cell_keys import summand_of
from exact.scoring.lattice import Lattice
from exact.values import Factored, Value, factored_product, power
from exact.values.logsum import log_sum

_State: TypeAlias = tuple[int, ...]
_Counts: TypeAlias = dict[_State, int]
_Cell: TypeAlias = tuple[_State, tuple[int, ...]]  # The parents' states, and the class counts.
_PILOT_TABLES = 3000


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
    sizes = [len(group) for group in layout.groups]

    def tables(n: int) -> float:
        return math.exp(math.lgamma(n + states) - math.lgamma(n + 1) - math.lgamma(states))

    rows = max(n for n in range(min(problem.n, 12) + 1) if n <= 1 or tables(n) < _PILOT_TABLES)
    known, exponent, on_grid = tables(rows), 1.0, False
    if 3 <= rows < problem.n and states > 1:
        found, fewer = (_Layout(replace(problem, n=n)).weights(n) for n in (rows, rows * 2 // 3))
        known, growth = len(found), tables(rows) / tables(rows * 2 // 3)
        exponent = min(1.0, math.log(known / len(fewer), growth))
        plain = not problem.measure.is_product
        on_grid = plain and all(
            isinstance(v, Fraction) and v.denominator < 7 for s in found for v in s
        )

    def cost(n: int) -> tuple[Cost, float, float]:
        bits = n * math.log2(sum(layout.row_weights.values()) + 1)
        pairs = known * ((n / rows) ** sides if on_grid else (tables(n) / tables(rows)) ** exponent)
        if layout.is_separated:
            listed = sum(float(math.comb(n + size, size)) * (4 + size) for size in sizes)
            seconds = listed * 1.5e-6 + math.comb(n + layout.classes, n) * (5e-5 + n * 2e-6)
            products = len(sizes) * n * (n * pairs / 16 if on_grid else 1)
            seconds += pairs * products * (5e-8 + bits**1.3 * 1e-11)
        else:
            seconds = (
                tables(n)
                * (3e-5 + states * 2e-6)
                * sum(len(c.families) for c in problem.candidates)
            )
        return Cost(seconds + pairs * sides * 3e-4, pairs * (2500 + 2 * bits + 30 * n)), pairs, bits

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
                    by_key[
                        sum(
                            side.key(counts) * unit
                            for side, unit in zip(sides, (stride, 1), strict=False)
                        )
                    ] += weight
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
            for state, count in counts.items():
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

    def _tables(
        self, states: Sequence[_State], rows: int, start: int = 0
    ) -> Iterator[tuple[_Counts, int]]:
        """The occupied states' counts from `start` on, with the weight of all their orders."""
        if rows == 0:
            yield {}, 1
            return
        checkpoint()
        for at in range(start, len(states)):
            for count in range(rows if at == len(states) - 1 else 1, rows + 1):
                here = math.comb(rows, count) * self.row_weights[states[at]] ** count
                for rest, weight in self._tables(states, rows - count, at + 1):
                    yield {states[at]: count, **rest}, here * weight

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
        self.is_keyed = summand_of(empty) is not None
        self.score = cache(self._score)
        summands = {}
        for theta, counts in product(
            kinds, _class_counts(n, layout.classes) if self.is_keyed else ()
        ):
            checkpoint()
            if any(counts):
                part = self._measure.of_cell(Cell(counts, context, theta))
                summands[theta, counts] = summand_of(
                    self._measure.combine([(part, 1), (empty, -1)])
                )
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


def _class_counts(most: int, classes: int) -> Iterator[tuple[int, ...]]:
    if classes == 0:
        yield ()
        return
    for first in range(most + 1):
        yield from ((first, *rest) for rest in _class_counts(most - first, classes - 1))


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
