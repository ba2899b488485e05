"""The distribution of one model's score."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from exact.engine.laws import Law
from exact.engine.needs import Scores
from exact.engine.planner import solve
from exact.measures import Measure
from exact.models import Model
from exact.problems import ModelProblem
from exact.results import Method, Result
from exact.runtime.budget import job
from exact.values import LogSum, Number, Value, find_level
from exact.values.symbolic import Probability


@dataclass(frozen=True, repr=False, eq=False)
class Distribution(Result, Mapping[Value, Probability]):
    """A mapping from each possible score of `model`, ascending, to its probability.

    `truth` is None where the model itself generates the rows.
    """

    measure: Measure
    model: Model
    n: int
    truth: Model | None
    method: Method
    _chances: dict[Value, Probability]

    @cached_property
    def scores(self) -> tuple[Value, ...]:
        return tuple(self._chances)

    @cached_property
    def probabilities(self) -> tuple[Probability, ...]:
        return tuple(self._chances.values())

    def probability(self, score: Number | LogSum) -> Probability:
        """The chance of `score`, which may be text or a rounded decimal; 0 if it is impossible."""
        index = find_level(self.scores, score)
        return Fraction(0) if index is None else self.probabilities[index]

    def __getitem__(self, score: Value | int) -> Probability:
        return self._chances[Fraction(score) if isinstance(score, int) else score]

    def __iter__(self) -> Iterator[Value]:
        return iter(self.scores)

    def __len__(self) -> int:
        return len(self.scores)

    @property
    def title(self) -> str:
        rival = f"rival: {self.model}; " if self.truth else ""
        return f"{self.measure}, N = {self.n}; {rival}truth: {self.truth or self.model}"


@job()
def distribution(
    measure: Measure | str, model: Model, n: Number, *, truth: Model | None = None
) -> Distribution:
    """The distribution of the score of `model`: when it is true, or as a rival of `truth`.

    >>> dict(distribution("er", Model.symmetric(1, "4/5"), 2))
    {Fraction(0, 1): Fraction(21, 25), Fraction(1, 1): Fraction(4, 25)}
    """
    asked = ModelProblem.of(measure, truth or model, model, n)
    # Only the class's mean links the two models, so a cheap one of one cell stands for the other.
    if truth:
        law = solve(ModelProblem.of(measure, Model.of([truth.mean]), model, n), Scores.RIVAL)
        return rival_marginal(asked, law)
    law = solve(ModelProblem.of(measure, model, Model.of(["1/2"]), n), Scores.TRUTH)
    return truth_marginal(asked, law)


def method_of(problem: ModelProblem) -> Method:
    return Method.SYMBOLIC if problem.is_symbolic else Method.EXACT


def truth_marginal(problem: ModelProblem, law: Law) -> Distribution:
    chances = law.truth_marginal()
    return Distribution(problem.measure, problem.truth, problem.n, None, law.method, chances)


def rival_marginal(problem: ModelProblem, law: Law) -> Distribution:
    method, chances = method_of(problem), law.rival_marginal()
    return Distribution(problem.measure, problem.rival, problem.n, problem.truth, method, chances)
