"""The joint distribution of the truth's score and a rival's."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import starmap
from typing import NamedTuple

from exact.analysis.distributions.marginals import Distribution, rival_marginal, truth_marginal
from exact.analysis.lookups import LazyLaw
from exact.engine.helman import JointLaw, Scores
from exact.measures import Measure, named
from exact.models import Model
from exact.problems import ModelProblem
from exact.results import Method, Result, row_repr
from exact.runtime.budget import job
from exact.runtime.caching import cached_property
from exact.values import LogSum, Number, Value, find_level
from exact.values.symbolic import Probability


class JointRow(NamedTuple):
    truth: Value
    rival: Value
    probability: Probability

    def __repr__(self) -> str:
        return row_repr(self)


@dataclass(frozen=True, repr=False)
class Joint(Result):
    """Iterates over the possible score pairs, ascending. Work is done when first needed."""

    _problem: ModelProblem

    @property
    def method(self) -> Method:
        return self._problem.method

    @property
    def measure(self) -> Measure:
        return self._problem.measure

    @property
    def title(self) -> str:
        return self._problem.title("truth", "rival")

    @job()
    def probability(self, truth: Number | LogSum, rival: Number | LogSum) -> Probability:
        """The chance of these two scores; 0 if they cannot occur together."""
        law = self._law.reaching(truth, rival)
        row, column = find_level(law.truth_levels, truth), find_level(law.rival_levels, rival)
        if row is None or column is None:
            return Fraction(0)
        return law.chance(row, column)

    @job()
    def marginals(self) -> tuple[Distribution, Distribution]:
        """The distributions of the truth's score and of the rival's."""
        law = self._law.whole()
        return truth_marginal(self._problem, law), rival_marginal(self._problem, law)

    def __iter__(self) -> Iterator[JointRow]:
        return starmap(JointRow, self._law.whole(Scores.PAIRS).pairs())

    @job()
    def __len__(self) -> int:
        return self._law.whole(Scores.PAIR_COUNT).pair_count()

    @cached_property
    def _law(self) -> LazyLaw[JointLaw]:
        return LazyLaw(self._problem, Scores.FEW)


def joint(
    measure: Measure | str,
    truth: Model,
    rival: Model,
    n: Number,
    *,
    alpha: Number | None = None,
    shared: Number = 0,
) -> Joint:
    """The joint distribution of the scores of `truth` and `rival`, when `truth` generates `n` rows.

    `measure` scores both. Their first `shared` parents are the same features; the rival's other
    parents say nothing of the class.

    `alpha` is the prior's equivalent sample size, for a measure that has one.

    The result iterates over rows of (truth, rival, probability), and has `probability` for one
    pair and `marginals`. Raises InputError for a bad argument. The work is done at the first
    question, which raises BudgetError if it is out of reach.

    >>> both = joint("er", Model.symmetric(1, "4/5"), Model.symmetric(2, "4/5"), n=2)
    >>> both.probability(0, 0), len(both)
    (Fraction(151, 200), 4)
    """
    measure = named(measure, alpha)
    return Joint(ModelProblem.of(measure, truth, rival, n, shared))
