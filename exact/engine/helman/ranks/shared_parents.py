"""The rank law when every rival has the truth's first parents, as in one step of a greedy search.

The rivals are then independent given the class counts in each state of those parents. States are
taken one at a time, and counts that give a rival the same scores are merged.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import starmap
from typing import TypeAlias

from flint import fmpz, fmpz_mpoly

from exact.engine.helman.pattern_counts import pattern_count
from exact.engine.helman.ranks.law import RankLaw, ScoresByCase, rank_law
from exact.engine.helman.tables.cell_groups import cell_groups, row_weights
from exact.engine.helman.tables.series import by_class_count, polynomial, terms
from exact.engine.helman.tables.weights import Weight, WeightScale
from exact.models import Groups, Model, shared_states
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
    cases, n = _cases(problem), problem.n
    whole = (problem.truth.cells * WeightScale.of(problem.truth, n).scale) ** n
    truth = _scores(problem, problem.truth, [(case.truth, case.total) for case in cases], whole)
    rivals = []
    for at, rival in enumerate(problem.rivals):
        total = (rival.cells >> problem.shared) ** n
        rivals.append(_scores(problem, rival, [(case.rivals[at], total) for case in cases], total))
    return rank_law(problem, truth, rivals)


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
    kinds = shared_states([problem.truth, *problem.rivals], problem.shared)
    cases_of = {kind: _state_cases(problem, kind) for kind in kinds}
    for state, kind in zip(track(range(states), "shared states"), kinds.elements(), strict=True):
        within = cases_of[kind]
        merged: list[_Cases] = [{} for _ in range(n + 1)]
        for used, cases in enumerate(so_far):
            for rows in range(n - used if state + 1 == states else 0, n - used + 1):
                for case in cases.values():
                    checkpoint()
                    for more in within[rows].values():
                        _add(merged[used + rows], case.times(more, math.comb(used + rows, rows)))
        so_far = merged
    return list(so_far[n].values())


def _state_cases(problem: ModelProblem, kind: Sequence[Groups]) -> list[_Cases]:
    """One state's cases for each number of rows. `kind` has each model's cells in that state."""
    n, models = problem.n, (problem.truth, *problem.rivals)
    scalings = [WeightScale.of(problem.truth, n), *(None for _ in problem.rivals)]
    ours, *others = (
        cell_groups(groups, score_keys(problem.measure, model, n).keys, scaling)
        for groups, model, scaling in zip(kind, models, scalings, strict=True)
    )
    zero, one = row_weights(ours)
    truth, rivals = by_class_count(ours, False), [by_class_count(each, True) for each in others]
    found: list[_Cases] = [{} for _ in truth]
    for rows, cases in enumerate(found):
        for ones in range(rows + 1):
            total = math.comb(rows, ones) * one**ones * zero ** (rows - ones)
            _add(cases, _Case(truth[rows][ones], total, tuple(each[rows][ones] for each in rivals)))
    return found


def _add(cases: _Cases, case: _Case) -> None:
    name = str(case.rivals)  # FLINT's polynomials have no hash.
    if name in cases:
        case = _Case(cases[name].truth + case.truth, cases[name].total + case.total, case.rivals)
    if case.total:
        cases[name] = case


def _scores(
    problem: ModelProblem, model: Model, cases: Sequence[tuple[fmpz_mpoly, int]], whole: int
) -> ScoresByCase:
    """From each case's weights by key, and their total. What the keys lack is the score 0."""
    keyed = score_keys(problem.measure, model, problem.n)
    levels = keyed.levels({key for by_key, _ in cases for key, _ in terms(by_key)})
    zero: list[Value] = [Fraction(0)] if keyed.has_zero else []
    places = {key: at for at, key in enumerate(levels, len(zero))}

    def by_level(by_key: fmpz_mpoly, total: int) -> dict[int, Weight]:
        weights = sorted((places[key], weight) for key, weight in terms(by_key))
        lacking = total - sum(by_key.coeffs(), fmpz(0))
        return dict([(0, lacking), *weights] if lacking else weights)

    return ScoresByCase([*zero, *levels.values()], starmap(by_level, cases), whole)
