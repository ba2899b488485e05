"""Standings when every rival has the truth's first parents, as in one step of a greedy search.

The rivals are then independent given the class counts in each state of those parents. States are
taken one at a time, and counts that give a rival the same scores are merged.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

from flint import fmpz, fmpz_mat, fmpz_mpoly

from exact.analysis.selection.standings import Standings, standings_of
from exact.engine.exact.cell_groups import CellGroup, row_weights
from exact.engine.exact.coding import Coding, coding_of
from exact.engine.exact.series import polynomial, sparse_columns, terms
from exact.engine.exact.tables import ScoreTable
from exact.engine.exact.weighing import Weighing, Weight
from exact.engine.planner import Experiment
from exact.models import Model
from exact.runtime.budget import Cost, checkpoint, require_size
from exact.runtime.progress import track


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


def shared_standings(experiments: Sequence[Experiment], shares: Sequence[Fraction]) -> Standings:
    """For experiments that differ only in their rival."""
    first = experiments[0]
    measure, truth, n, shared = first.measure, first.truth, first.n, first.shared
    require_size(lambda size: _least_cost(size, shared), n, f"N = {n} with shared parents")
    rivals, weighing = [each.rival for each in experiments], Weighing.of(truth, n)
    one = polynomial({0: 1})
    so_far: list[_Cases] = [{"": _Case(one, 1, (one,) * len(rivals))}]
    for state in track(range(1 << shared), "shared states"):
        within = [_state_cases(experiments, weighing, state, rows) for rows in range(n + 1)]
        merged: list[_Cases] = [{} for _ in range(n + 1)]
        for used, cases in enumerate(so_far):
            for rows in range(n - used if state + 1 == 1 << shared else 0, n - used + 1):
                for case in cases.values():
                    checkpoint()
                    for more in within[rows].values():
                        _add(merged[used + rows], case.times(more, math.comb(used + rows, rows)))
        so_far = merged
    final = list(so_far[n].values())
    ours = [(case.truth, case.total) for case in final]
    theirs = []
    for index, (rival, share) in enumerate(zip(rivals, shares, strict=True)):
        whole = (rival.cells >> shared) ** n
        columns = [(case.rivals[index], whole) for case in final]
        theirs.append((_table(coding_of(measure, rival, n), columns, whole), share))
    denominator = (truth.cells * weighing.scale) ** n
    return standings_of(
        _table(coding_of(measure, truth, n), ours, denominator), theirs, measure.better
    )


def _state_cases(
    experiments: Sequence[Experiment], weighing: Weighing, state: int, rows: int
) -> _Cases:
    """One state with so many rows, for each number of them in class 1."""
    first = experiments[0]

    def groups(model: Model, is_truth: bool) -> list[CellGroup]:
        coding = coding_of(first.measure, model, first.n)
        return [
            CellGroup(
                count,
                *(weighing.class_weights(theta) if is_truth else (1, 1)),
                coding.keys(theta)[: rows + 1],
            )
            for theta, count in model.groups_within(first.shared, state)
        ]

    zero, one = row_weights(groups(first.truth, True))
    ours = sparse_columns(groups(first.truth, True), rows, None)
    theirs = [sparse_columns(groups(each.rival, False), rows, None) for each in experiments]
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


def _table(
    coding: Coding, columns: Sequence[tuple[fmpz_mpoly, int]], denominator: int
) -> ScoreTable:
    """A column for each case. What a column's keys lack of its total is the score 0."""
    rows: defaultdict[int, list[Weight]] = defaultdict(lambda: [0] * len(columns))
    zeros: list[Weight] = []
    for index, (by_key, total) in enumerate(columns):
        checkpoint()
        for key, weight in terms(by_key):
            rows[key][index] = weight
        zeros.append(total - sum(by_key.coeffs(), fmpz(0)))
    listed = [(score, rows[key]) for key, score in coding.levels(rows).items()]
    if any(zeros):
        listed.insert(0, (Fraction(0), zeros))
    levels, weights = zip(*listed, strict=True)
    return ScoreTable(levels, fmpz_mat(list(weights)), denominator)


def _least_cost(n: int, shared: int) -> Cost:
    """A lower bound, from the counts that no symmetry merges. The meter holds beyond it."""
    states = min(1 << shared, max(1, n // 3), 100)
    cases = math.comb(n + 2 * states - 1, 2 * states - 1) / (math.factorial(states) << states)
    return Cost((cases + (1 << shared) * n) * n * 2e-5, cases * 1000)
