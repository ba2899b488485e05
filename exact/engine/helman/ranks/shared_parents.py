"""The rank law when every rival has the truth's first parents, as in one step of a greedy search.

The rivals are then independent given the class counts in each state of those parents. States are
taken one at a time, and counts that give a rival the same scores are merged.
"""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import accumulate
from typing import TypeAlias

from flint import fmpz, fmpz_mpoly

from exact.engine.helman.joint.laws import tied_spans
from exact.engine.helman.pattern_counts import pattern_count
from exact.engine.helman.ranks.law import RankLaw, Weights
from exact.engine.helman.tables.cell_groups import CellGroup, row_weights
from exact.engine.helman.tables.series import polynomial, sparse_columns, terms
from exact.engine.helman.tables.weights import Weight, WeightScale
from exact.measures import LOWER
from exact.models import Model
from exact.problems import ModelProblem
from exact.runtime.budget import Cost, checkpoint
from exact.runtime.progress import track
from exact.runtime.rates import work
from exact.scoring.cell_keys import score_keys
from exact.values import Value

_PILOT_ROWS, _PILOT_PATTERNS, _PILOT_STATES = 12, 5000, 16


@dataclass(frozen=True)
class _Case:
    """Some states' rows: the truth's weights by key, their sum with the scores of 0 (which have
    no key), and each kind of rival's weights by key given the labels."""

    truth: fmpz_mpoly
    total: int
    rivals: tuple[fmpz_mpoly, ...]

    def times(self, other: "_Case", orders: int) -> "_Case":
        rivals = tuple(a * b for a, b in zip(self.rivals, other.rivals, strict=True))
        return _Case(self.truth * other.truth * orders, self.total * other.total * orders, rivals)


_Cases: TypeAlias = dict[str, _Case]


def shared_rank_law(problem: ModelProblem) -> RankLaw:
    cases, measure, n = _cases(problem), problem.measure, problem.n
    truth_levels, truth_places = _levels(problem, problem.truth, [case.truth for case in cases])
    totals = [(rival.cells >> problem.shared) ** n for rival in problem.rivals]
    units = [share / total for share, total in zip(problem.shares, totals, strict=True)]
    whole = math.lcm(*(unit.denominator for unit in units))
    sides = []
    for index, rival in enumerate(problem.rivals):
        levels, places = _levels(problem, rival, [case.rivals[index] for case in cases])
        sides.append((places, tied_spans(truth_levels, levels), int(units[index] * whole)))
    weights: Weights = defaultdict(fmpz)
    for case in track(cases, "class counts"):
        checkpoint()
        ours = _by_level(case.truth, case.total, truth_places)
        ties, worse = [fmpz(0)] * len(ours), [fmpz(0)] * len(ours)
        for rival_weights, total, (places, spans, scale) in zip(
            case.rivals, totals, sides, strict=True
        ):
            theirs = _by_level(rival_weights, total, places)
            listed, below = list(theirs), [0, *accumulate(theirs.values())]
            for at, span in enumerate(spans[level] for level in ours):
                start, stop = (below[bisect_left(listed, end)] for end in (span.start, span.stop))
                ties[at] += scale * (stop - start)
                worse[at] += scale * (total - stop if measure.better is LOWER else start)
        for weight, rank in zip(ours.values(), zip(ties, worse, strict=True), strict=True):
            if any(rank):
                weights[rank] += weight
    denominator = (problem.truth.cells * WeightScale.of(problem.truth, n).scale) ** n
    return RankLaw(dict(weights), fmpz(denominator), fmpz(whole))


def shared_rank_forecast(problem: ModelProblem) -> Callable[[int], tuple[Cost, float]]:
    """The cost and the number of terms at any N, from the terms at two small sizes."""
    states = 1 << problem.shared
    cells = max(problem.truth.cells, problem.rival.cells)
    # Past so many cells, the patterns are too many for any N that the pilot cannot stand for.
    kinds = ((Fraction(0), min(cells, 64) // 2), (Fraction(1), min(cells, 64) // 2))
    fitting = (n for n in range(2, _PILOT_ROWS + 1) if pattern_count(kinds, n) < _PILOT_PATTERNS)
    rows = max(fitting, default=2)
    known, exponent = pattern_count(kinds, rows), 1.0
    if problem.n > rows and states <= _PILOT_STATES:
        growth = known / pattern_count(kinds, rows * 2 // 3)
        known, fewer = (_terms(replace(problem, n=n)) for n in (rows, rows * 2 // 3))
        exponent = math.log(known / fewer, growth)

    def cost(n: int) -> tuple[Cost, float]:
        count = known * (pattern_count(kinds, n) / pattern_count(kinds, rows)) ** exponent
        splits = math.comb(n + 4, 4) * min(states, n) if states > 2 else 0
        series = states * n * n
        making = work(
            count * (1000 + 10 * n),
            shared_case=count + splits * 3 / 4,
            shared_series=series,
            shared_series_row=series * n,
        )
        return making, count

    return cost


def _terms(problem: ModelProblem) -> float:
    return max(1, sum(len(case.truth) + sum(map(len, case.rivals)) for case in _cases(problem)))


def _cases(problem: ModelProblem) -> list[_Case]:
    n, states, one = problem.n, 1 << problem.shared, polynomial({0: 1})
    so_far: list[_Cases] = [{"": _Case(one, 1, (one,) * len(problem.rivals))}]
    for state in track(range(states), "shared states"):
        within = [_state_cases(problem, state, rows) for rows in range(n + 1)]
        merged: list[_Cases] = [{} for _ in range(n + 1)]
        for used, cases in enumerate(so_far):
            for rows in range(n - used if state + 1 == states else 0, n - used + 1):
                for case in cases.values():
                    checkpoint()
                    for more in within[rows].values():
                        _add(merged[used + rows], case.times(more, math.comb(used + rows, rows)))
        so_far = merged
    return list(so_far[n].values())


def _state_cases(problem: ModelProblem, state: int, rows: int) -> _Cases:
    """One state with so many rows, for each number of them in class 1."""
    scaling = WeightScale.of(problem.truth, problem.n)

    def groups(model: Model, is_truth: bool) -> list[CellGroup]:
        keyed = score_keys(problem.measure, model, problem.n)
        return [
            CellGroup(
                count,
                *(scaling.class_weights(theta) if is_truth else (1, 1)),
                keyed.keys(theta)[: rows + 1],
            )
            for theta, count in model.groups_within(problem.shared, state)
        ]

    zero, one = row_weights(groups(problem.truth, True))
    ours = sparse_columns(groups(problem.truth, True), rows, None)
    theirs = [sparse_columns(groups(each, False), rows, None) for each in problem.rivals]
    cases: _Cases = {}
    for ones in range(rows + 1):
        labellings = math.comb(rows, ones)
        truth = polynomial({key: column.get(ones, 0) for key, column in ours.items()})
        rivals = tuple(
            polynomial({key: column.get(ones, 0) // labellings for key, column in each.items()})
            for each in theirs
        )
        _add(cases, _Case(truth, labellings * one**ones * zero ** (rows - ones), rivals))
    return cases


def _add(cases: _Cases, case: _Case) -> None:
    name = str(case.rivals)  # FLINT's polynomials have no hash.
    if name in cases:
        case = _Case(cases[name].truth + case.truth, cases[name].total + case.total, case.rivals)
    if case.total:
        cases[name] = case


def _levels(
    problem: ModelProblem, model: Model, cases: Sequence[fmpz_mpoly]
) -> tuple[list[Value], dict[int, int]]:
    """The model's ascending scores, and each key's place among them. A score of 0 comes first."""
    keyed = score_keys(problem.measure, model, problem.n)
    levels = keyed.levels({key for case in cases for key, _ in terms(case)})
    zero: list[Value] = [Fraction(0)] if keyed.has_zero else []
    return [*zero, *levels.values()], {key: at for at, key in enumerate(levels, len(zero))}


def _by_level(by_key: fmpz_mpoly, total: int, places: dict[int, int]) -> dict[int, Weight]:
    """Ascending. What the keys lack of the total is the score 0."""
    weights = sorted((places[key], weight) for key, weight in terms(by_key))
    zero = total - sum(by_key.coeffs(), fmpz(0))
    return dict([(0, zero), *weights] if zero else weights)
