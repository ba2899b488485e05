"""`choose`, and its result."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple, Unpack

from exact.analysis.choice.candidates import Groups, every_candidate, named_candidates, true_ones
from exact.analysis.choice.chances import Chances, chances, row_name
from exact.data.columns import Reading
from exact.engine.planner import Accuracy, Shortfall, answer_rows, gap_cautions
from exact.graphs.dag import Dag
from exact.measures import Measure, named
from exact.measures.families import for_variables
from exact.networks.truths import as_truth
from exact.problems import MAX_ROWS, Problem
from exact.results import Method, Result, only, row_repr, weakest
from exact.runtime import budget
from exact.values import Chance, Number
from exact.values.axes import Axis, axis_values, require_few, whole_values

_BYTES_PER_ENTRY = 2000


class CandidateChance(NamedTuple):
    """A `structure`, whether it is `true`, and its chance to be picked.

    `probability` shares each tie evenly, and `alone` counts no tie.

    >>> choose("bic", {"A": "xy", "B": "uv"}, 2, all_structures=True).rows[0].candidates[1].alone
    Fraction(0, 1)
    """

    structure: str
    true: bool
    probability: Chance
    alone: Chance

    def __repr__(self) -> str:
        return row_repr(self)


class ChoiceRow(NamedTuple):
    """The `candidates` at one `n` and `alpha` (None if the measure has none), by this `method`.

    `p_true` is the chance to pick a true one, or None if none is. A row that is out of reach, or
    unfinished, says so as its `method` and has no candidates.

    >>> choose("k2", "example", 3, child="blight", all_structures=True).rows[0].method
    'exact'
    """

    n: int
    alpha: Fraction | None
    method: Method
    p_true: Chance | None
    candidates: tuple[CandidateChance, ...]

    def __repr__(self) -> str:
        return row_repr(self)


@dataclass(frozen=True, repr=False)
class Choice(Result):
    """What `choose` found for a `measure`: `rows` by N and then alpha, and any `cautions`.

    Sampled rows each rest on `runs` datasets. `groups` has a number for each candidate, which
    those that tie on every dataset share. `dags` are the candidates, and `truth` is the true DAG,
    if there is one and they are whole graphs. `is_bootstrap` says that the truth was a table. With
    one row, `p_true` and `candidates` are that row's.

    >>> choose("bic", {"A": "xy", "B": "uv"}, 2, all_structures=True).groups
    (0, 1, 1)
    """

    measure: Measure
    rows: tuple[ChoiceRow, ...]
    runs: int
    groups: tuple[int, ...]
    cautions: tuple[str, ...]
    dags: tuple[Dag, ...]
    truth: Dag | None
    is_bootstrap: bool

    @property
    def p_true(self) -> Chance | None:
        return only(self.rows).p_true

    @property
    def candidates(self) -> tuple[CandidateChance, ...]:
        return only(self.rows).candidates

    @property
    def method(self) -> Method:
        """The weakest of the rows' methods."""
        return weakest(row.method for row in self.rows)

    @property
    def answered(self) -> tuple[ChoiceRow, ...]:
        """The rows that have chances."""
        return tuple(row for row in self.rows if row.candidates)


def choose(
    measure: Measure | str,
    truth: object,
    n: Axis,
    *,
    child: str | None = None,
    parents: Iterable[str | Iterable[str]] | None = None,
    dags: Iterable[object] | None = None,
    all_structures: bool = False,
    alpha: Axis | None = None,
    method: str | None = None,
    tolerance: Number | None = None,
    runs: Number | None = None,
    seed: Number = 0,
    store: str | os.PathLike[str] | None = None,
    workers: Number | None = None,
    scheduler: str | None = None,
    **reading: Unpack[Reading],
) -> Choice:
    """How often `measure` picks each candidate, on datasets of `n` rows drawn from `truth`.

    `truth` is a network, a table whose frequencies are the truth, a file of either, or "example".
    `reading` says how to read a table, as in `score`. `n` and `alpha` are each a number, several,
    or text such as "5,10..50:10".

    The candidates are the sets in `parents` of one `child`, or the `dags`. With `all_structures`
    they are every DAG, or every set of the `child`'s non-descendants.

    `method` is "exact", "certified" (bounds at most `tolerance` apart, 1e-4) or "sampled" (`runs`
    datasets, 100,000, from `seed`, with 99.9% intervals). By default each row gets the strongest
    that is quick, but with a `tolerance` none is sampled. Each row has the whole budget of
    `exact.limits`. With `store`, `workers` or `scheduler`, rows run and resume as in `sweep`.

    Raises InputError for an unknown variable, a cycle, a repeated candidate or too many of them,
    and BudgetError if every row is out of reach.

    >>> table = {"A": "xxxy", "C": "uuvv"}
    >>> (row,) = choose("k2", table, 3, child="C", parents=[[], ["A"]]).rows
    >>> [(each.structure, str(each.probability)) for each in row.candidates]
    [('[C]', '13/32'), ('[C|A]', '19/32')]
    """
    accuracy = Accuracy.of(method, tolerance, runs, seed)
    sizes = whole_values(n, "N", 1, MAX_ROWS)
    alphas = [None] if alpha is None else axis_values(alpha, "alpha")
    require_few(len(sizes) * len(alphas))
    with budget.job():
        listed = named_candidates(child, parents, dags, bool(all_structures))
        names = [name for each in listed for f in each.families for name in (f.child, *f.parents)]
        source = as_truth(truth, columns=dict.fromkeys(names), **reading)
        candidates = listed or every_candidate(source, child)
        for name in dict.fromkeys(names or source.names):
            source.variable(name)
        chosen = for_variables(named(measure), len(source.names))
        true = true_ones(source, candidates, are_dags=child is None)
        groups = Groups.of(candidates, true, chosen)
    entries = len(sizes) * len(alphas) * len(candidates)
    budget.require(budget.Cost(bytes=entries * _BYTES_PER_ENTRY), f"a table of {entries:,} chances")
    measures = [chosen.using(alpha=each) for each in alphas]
    problems = [
        Problem(source, groups.representatives, each, size) for size in sizes for each in measures
    ]
    cautions: tuple[str, ...] = ()
    if store is None and workers is None and scheduler is None:
        found = answer_rows(
            problems, lambda each, _: chances(each, groups, accuracy), row_name, share_budget=False
        )
    else:
        from exact.analysis.choice.tasks import stored_chances

        found, cautions = stored_chances(problems, groups, accuracy, store, workers, scheduler)
    marks = list(zip(map(str, candidates), true, groups.of_candidate, strict=True))

    def row(problem: Problem, each: Chances | Shortfall) -> ChoiceRow:
        prior = problem.measure.alpha if "alpha" in chosen.options else None
        if isinstance(each, Shortfall):
            return ChoiceRow(problem.n, prior, each.method, None, ())
        listed = tuple(CandidateChance(s, t, each.shared[g], each.alone[g]) for s, t, g in marks)
        return ChoiceRow(problem.n, prior, each.method, each.true if any(true) else None, listed)

    return Choice(
        measure=measures[0],
        rows=tuple(map(row, problems, found)),
        runs=accuracy.runs,
        groups=groups.of_candidate,
        cautions=source.notes + cautions + gap_cautions(found),
        dags=candidates,
        truth=source.dag if child is None else None,
        is_bootstrap=source.dag is None,
    )
