"""The joint distribution of the truth's score and a rival's."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from exact.analysis.distributions.marginals import (
    Distribution,
    listing_cost,
    rival_marginal,
    truth_marginal,
)
from exact.analysis.lookups import Laws, expanded
from exact.analysis.wording import footnote, method_of
from exact.engine.exact.weighing import Probability
from exact.engine.planner import Experiment
from exact.measures import Measure
from exact.models import Model
from exact.reports.table import Report, Reportable, row_repr
from exact.runtime.budget import Cost, job
from exact.values import LogSum, Number, Value, find_level


class JointRow(NamedTuple):
    truth: Value
    rival: Value
    probability: Probability

    def __repr__(self) -> str:
        return row_repr(self)


@dataclass(frozen=True, repr=False)
class Joint(Reportable):
    """Iterates over the possible score pairs, ascending. Work is done when first needed."""

    _experiment: Experiment

    @property
    def method(self) -> str:
        return method_of(self._experiment.truth, self._experiment.rival)

    @property
    def title(self) -> str:
        return self._experiment.title("truth", "rival")

    @job()
    def probability(self, truth: Number | LogSum, rival: Number | LogSum) -> Probability:
        """The chance of these two scores; 0 if they cannot occur together."""
        (law,) = self._laws.reaching(truth, rival)
        row, column = find_level(law.truth_levels, truth), find_level(law.rival_levels, rival)
        if row is None or column is None:
            return Fraction(0)
        return law.probability(law.block([row], [column])[0, 0])

    @job()
    def marginals(self) -> tuple[Distribution, Distribution]:
        """The distributions of the truth's score and of the rival's."""
        (law,) = self._laws.whole()
        return truth_marginal(self._experiment, law), rival_marginal(self._experiment, law)

    def __iter__(self) -> Iterator[JointRow]:
        with job():
            (law,) = self._laws.whole(lambda rows, cols, bits: listing_cost(rows * cols, bits))
        grid = chain.from_iterable(block.tolist() for block in expanded(law))
        return (
            JointRow(truth, rival, law.probability(weight))
            for truth, weights in zip(law.truth_levels, grid, strict=True)
            for rival, weight in zip(law.rival_levels, weights, strict=True)
            if weight
        )

    @job()
    def __len__(self) -> int:
        (law,) = self._laws.whole(_counting_cost)
        return sum(sum(map(bool, block.entries())) for block in expanded(law))

    @cached_property
    def _laws(self) -> Laws:
        return Laws(self._experiment)

    def report(self) -> Report:
        experiment = self._experiment
        return Report(
            f"Joint distribution of {self.title}",
            JointRow._fields,
            list(iter(self)),
            [footnote(experiment.measure, experiment.truth, experiment.rival)],
        )


def _counting_cost(rows: float, columns: float, bits: float) -> Cost:
    return Cost(rows * columns * (2e-7 + bits**2 * 2e-11))


def joint(
    measure: Measure | str, truth: Model, rival: Model, n: Number, *, shared: Number = 0
) -> Joint:
    """The joint distribution of both scores when `truth` generates n rows.

    >>> both = joint("er", Model.symmetric(1, "4/5"), Model.symmetric(2, "4/5"), n=2)
    >>> both.probability(0, 0), len(both)
    (Fraction(151, 200), 4)
    """
    return Joint(Experiment.of(measure, truth, rival, n, shared))
