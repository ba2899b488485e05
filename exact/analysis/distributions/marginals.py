"""The distribution of one candidate's score, or of its lead over another."""

import math
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from itertools import accumulate
from typing import TYPE_CHECKING, Any, Literal, Unpack, overload

from exact.engine.helman import JointLaw, Scores, exact_joint, joint_law
from exact.engine.models import bounded_scores
from exact.engine.planner import Accuracy, Patience, Route, answer, required
from exact.errors import InputError, argument, quoted
from exact.formats.dags import family_or_dag
from exact.measures import Measure, named
from exact.measures.families import for_variables
from exact.models import Model
from exact.problems import MAX_ROWS, ModelProblem, Problem
from exact.results import Method, Result
from exact.runtime.budget import job
from exact.runtime.caching import cached_property
from exact.values import (
    Enclosure,
    LogSum,
    Number,
    Value,
    as_integer,
    as_probability,
    as_value,
    decimal_step,
    find_level,
    ln,
)
from exact.values.moments import mean_of, variance_of
from exact.values.symbolic import Probability, numeric

if TYPE_CHECKING:
    from exact.data.columns import Reading
    from exact.engine.models import ScoreBounds

_STEPS_IN_A_COPIED_SCORE = 10**5


@dataclass(frozen=True, repr=False, eq=False)
class Distribution(Result, Mapping[Value, Probability]):
    """A mapping from each possible score, ascending, to its probability. Made by `distribution`.

    `model` is None under a network or a table. `truth` is None unless `model` is its rival.
    """

    measure: Measure
    model: Model | None
    n: int
    truth: Model | None
    title: str
    method: Method
    _chances: dict[Value, Probability]
    cautions: tuple[str, ...] = ()

    @cached_property
    def scores(self) -> tuple[Value, ...]:
        return tuple(self._chances)

    @cached_property
    def probabilities(self) -> tuple[Probability, ...]:
        return tuple(self._chances.values())

    @cached_property
    def mean(self) -> Value | Probability:
        """The expected score, exactly."""
        return mean_of(self._chances)

    @cached_property
    def variance(self) -> Probability | Enclosure:
        """Exact, or an Enclosure if the scores hold logarithms."""
        return variance_of(self._chances)

    def probability(self, score: Number | LogSum) -> Probability:
        """The chance of `score`, which may be text or a rounded decimal; 0 if it is impossible."""
        index = find_level(self.scores, score)
        return Fraction(0) if index is None else self.probabilities[index]

    def cdf(self, score: Number | LogSum) -> Probability:
        """The chance of `score` or less, where `score` is read by `threshold`."""
        return self._below[bisect_right(self.scores, self.threshold(score))]

    def threshold(self, score: Number | LogSum) -> Value:
        """`score` as it is, unless it is a possible score rounded to six or more digits.

        Such a decimal was copied from a table of scores, and is meant to include that score.
        """
        value, step = as_value(score), None if isinstance(score, LogSum) else decimal_step(score)
        if not step or abs(value) < step * _STEPS_IN_A_COPIED_SCORE:
            return value
        index = find_level(self.scores, score)
        return value if index is None else self.scores[index]

    def quantile(self, level: Number) -> Value:
        """The least score whose `cdf` reaches `level`. Raises InputError for a symbolic θ."""
        if self.method is Method.SYMBOLIC:
            raise InputError("a quantile needs numbers for θ, not a symbol")
        wanted = as_probability(level, "a quantile's level")
        return self.scores[bisect_left(self._below, wanted, 1, key=numeric) - 1]

    def __getitem__(self, score: Value | int) -> Probability:
        return self._chances[Fraction(score) if isinstance(score, int) else score]

    def __iter__(self) -> Iterator[Value]:
        return iter(self._chances)

    def __len__(self) -> int:
        return len(self._chances)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        """Rows of (score, probability). Without this, pandas would take the scores alone."""
        import numpy as np

        return np.array(list(self.items()), dtype or object)

    @cached_property
    def _below(self) -> list[Probability]:
        nothing: Probability = Fraction(0)
        return list(accumulate(self.probabilities, initial=nothing))


@dataclass(frozen=True, repr=False)
class DistributionBounds(Result):
    """Made by `distribution` with the certified method. Each answer is computed when asked for."""

    measure: Measure
    title: str
    _law: "ScoreBounds"
    cautions: tuple[str, ...] = ()

    method = Method.CERTIFIED

    @job()
    def cdf(self, score: Number | LogSum) -> Enclosure:
        """Bounds on the chance of `score` or less."""
        return self._law.cumulative(as_value(score))

    @job()
    def quantile(self, level: Number) -> Enclosure:
        """Bounds, N tolerances wide at most, on the least score whose `cdf` reaches `level`.

        For a product measure they are bounds on that score's natural logarithm.
        """
        return self._law.quantile(as_probability(level, "a quantile's level"))


@overload
def distribution(
    measure: Measure | str, model: object, n: Number, *, method: Literal["certified"], **more: Any
) -> DistributionBounds: ...
@overload
def distribution(
    measure: Measure | str, model: object, n: Number, *, truth: Model | None = ..., **more: Any
) -> Distribution: ...
@job()  # type: ignore[misc]
def distribution(
    measure: Measure | str,
    model: object,
    n: Number,
    *,
    alpha: Number | None = None,
    truth: Model | None = None,
    child: object = None,
    parents: Iterable[object] = (),
    dag: object = None,
    against: object = None,
    method: str | None = "exact",
    tolerance: Number | None = None,
    **reading: "Unpack[Reading]",
) -> Distribution | DistributionBounds:
    """The distribution of a score by `measure`, over all datasets of `n` rows.

    If `model` is a Model, it is scored: when it generates the rows, or as a rival of `truth`.
    Otherwise `model` is a network or a table, as in `choose`, and generates the rows. Then `child`
    given `parents` is scored, or a whole `dag`. With `against`, other parents or another DAG, that
    score is subtracted; for a product measure such as K2, its logarithm. `reading` says how to
    read a table, as in `score`.

    `alpha` is the prior's equivalent sample size, for a measure that has one.

    Returns a mapping from scores to probabilities, with `mean`, `variance`, `cdf` and `quantile`.
    With `method` "certified" it has just `cdf` and `quantile`, as bounds no wider than `tolerance`,
    and reaches N = 10,000 for a child of two states. With None it is exact if that fits the budget,
    and else certified. Raises InputError for a bad argument, and BudgetError for an N past the
    budget.

    >>> dict(distribution("er", Model.symmetric(1, "4/5"), 2))
    {Fraction(0, 1): Fraction(21, 25), Fraction(1, 1): Fraction(4, 25)}
    >>> errors = distribution("er", "example", 10, child="blight", parents=["spots"])
    >>> errors.quantile("0.5"), round(float(errors.mean), 3)
    (Fraction(2, 1), 1.886)
    """
    measure = named(measure, alpha)
    if method not in (None, Method.EXACT, Method.CERTIFIED):
        raise InputError(f"a distribution's method is exact or certified, not {quoted(method)}")
    accuracy = Accuracy.of(method, tolerance)
    if not isinstance(model, Model) and truth is None and (child, dag) != (None, None):
        return _under_a_truth(
            _problem(measure, model, n, child, parents, dag, against, reading), accuracy
        )
    if not isinstance(model, Model):
        flags = f"{argument('child')} or {argument('dag')}"
        raise InputError(
            f"give a Model, such as Model.symmetric(3, '4/5'), or a network with {flags}"
        )
    if (child, dag, against) != (None, None, None) or parents or reading:
        raise InputError(f"a Model has its own parents; {argument('child')} goes with a network")
    return _of_a_model(ModelProblem.of(measure, truth or model, model, n), bool(truth), accuracy)


def _under_a_truth(problem: Problem, accuracy: Accuracy) -> Distribution | DistributionBounds:
    measure = problem.measure
    notes = problem.truth.notes
    is_difference = len(problem.candidates) > 1
    what = " less that of ".join(map(str, problem.candidates))
    scale = ", as logarithms" if measure.is_product and is_difference else ""
    title = f"{measure}, N = {problem.n}; the score of {what}{scale}"

    def listed(law: JointLaw) -> Distribution:
        chances = _leads(law, measure) if is_difference else law.truth_marginal()
        return Distribution(measure, None, problem.n, None, title, law.method, chances, notes)

    if accuracy.method is Method.EXACT:
        return listed(joint_law(problem, Scores.PAIRS))
    bounded = bounded_scores(problem, accuracy.tolerance, of_rival=False)
    routes: list[Route[Distribution | DistributionBounds]] = [
        exact_joint(problem, Scores.PAIRS).then(listed),
        bounded.then(lambda law: DistributionBounds(measure, title, law, notes)),
    ]
    return required(answer(routes, problem.n, accuracy, patience=Patience(exact=math.inf)))


def _of_a_model(
    problem: ModelProblem, of_rival: bool, accuracy: Accuracy
) -> Distribution | DistributionBounds:
    # Only the class's mean links the two models, so a cheap one of one cell stands for the other.
    if of_rival:
        cheaper = replace(problem, truth=Model.of([problem.truth.mean]))
        need, listed = Scores.RIVAL, partial(rival_marginal, problem)
    else:
        cheaper = replace(problem, rivals=(Model.of(["1/2"]),))
        need, listed = Scores.TRUTH, partial(truth_marginal, problem)
    if accuracy.method is Method.EXACT:
        return listed(joint_law(cheaper, need))
    bounded = bounded_scores(problem, accuracy.tolerance, of_rival)
    routes: list[Route[Distribution | DistributionBounds]] = [
        exact_joint(cheaper, need).then(listed),
        bounded.then(partial(DistributionBounds, problem.measure, _title(problem, of_rival))),
    ]
    return required(answer(routes, problem.n, accuracy, patience=Patience(exact=math.inf)))


def truth_marginal(problem: ModelProblem, law: JointLaw) -> Distribution:
    known = _title(problem, False), law.method, law.truth_marginal()
    return Distribution(problem.measure, problem.truth, problem.n, None, *known)


def rival_marginal(problem: ModelProblem, law: JointLaw) -> Distribution:
    known = _title(problem, True), problem.method, law.rival_marginal()
    return Distribution(problem.measure, problem.rival, problem.n, problem.truth, *known)


def _title(problem: ModelProblem, of_rival: bool) -> str:
    rival = f"rival: {problem.rival}; " if of_rival else ""
    return f"{problem.measure}, N = {problem.n}; {rival}truth: {problem.truth}"


def _problem(
    measure: Measure | str,
    source: object,
    n: Number,
    child: object,
    parents: Iterable[object],
    dag: object,
    against: Any,
    reading: "Reading",
) -> "Problem":
    from exact.networks.truths import as_truth  # Loads NumPy.

    graphs = [family_or_dag(child, parents, dag)]
    if against is not None:
        graphs.append(
            family_or_dag(child, against, None) if dag is None else family_or_dag(None, (), against)
        )
    if graphs[0].keys() != graphs[-1].keys():
        raise InputError("the two DAGs must name the same variables")
    names = [name for graph in graphs for node, given in graph.items() for name in (*given, node)]
    truth = as_truth(source, columns=dict.fromkeys(names), **reading)
    rows = as_integer(n, "N", 1, MAX_ROWS)
    return Problem(truth, tuple(graphs), for_variables(measure, len(truth.names)), rows)


def _leads(law: JointLaw, measure: Measure) -> dict[Value, Probability]:
    found: defaultdict[Value, Probability] = defaultdict(Fraction)
    for first, second, chance in law.pairs():
        if not measure.is_product:
            found[first - second] += chance
        elif isinstance(first, Fraction) and isinstance(second, Fraction) and first and second:
            found[first / second] += chance
        else:
            raise InputError(f"{measure.name} can be 0 here, which has no logarithm to subtract")
    ascending = sorted(found.items(), key=lambda entry: entry[0])
    return {ln(v) if measure.is_product and isinstance(v, Fraction) else v: p for v, p in ascending}
