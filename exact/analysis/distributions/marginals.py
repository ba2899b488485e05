"""The distribution of one model's score."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

from exact.analysis.wording import footnote, method_of
from exact.engine.exact.weighing import Probability, Weight
from exact.engine.laws import Law
from exact.engine.planner import EVERY_SCORE, Experiment, require_budget
from exact.measures import Measure
from exact.models import Model
from exact.reports.table import Report, Reportable
from exact.runtime.budget import Cost, job
from exact.values import LogSum, Number, Value, find_level


@dataclass(frozen=True, repr=False, eq=False)
class Distribution(Reportable, Mapping[Value, Probability]):
    """A mapping from each possible score of `model`, ascending, to its probability.

    `truth` is None where the model itself generates the rows.
    """

    measure: Measure
    model: Model
    n: int
    truth: Model | None
    scores: tuple[Value, ...]
    probabilities: tuple[Probability, ...]

    @property
    def method(self) -> str:
        return method_of(self.model, self.truth or self.model)

    def probability(self, score: Number | LogSum) -> Probability:
        """The chance of `score`, which may be text or a rounded decimal; 0 if it is impossible."""
        index = find_level(self.scores, score)
        return Fraction(0) if index is None else self.probabilities[index]

    def __getitem__(self, score: Value | int) -> Probability:
        return self._by_score[score]

    def __iter__(self) -> Iterator[Value]:
        return iter(self.scores)

    def __len__(self) -> int:
        return len(self.scores)

    @cached_property
    def _by_score(self) -> dict[Value | int, Probability]:
        return dict(zip(self.scores, self.probabilities, strict=True))

    @property
    def title(self) -> str:
        rival = f"rival: {self.model}; " if self.truth else ""
        return f"{self.measure}, N = {self.n}; {rival}truth: {self.truth or self.model}"

    def report(self) -> Report:
        return Report(
            f"Distribution of {self.title}",
            ("score", "probability"),
            list(zip(self.scores, self.probabilities, strict=True)),
            [footnote(self.measure, self.model, self.truth or self.model)],
        )


@job()
def distribution(
    measure: Measure | str, model: Model, n: Number, *, truth: Model | None = None
) -> Distribution:
    """The distribution of the score of `model`: when it is true, or as a rival of `truth`.

    >>> dict(distribution("er", Model.symmetric(1, "4/5"), 2))
    {Fraction(0, 1): Fraction(21, 25), Fraction(1, 1): Fraction(4, 25)}
    """
    asked = Experiment.of(measure, truth or model, model, n)
    # Only the class's mean links the two models, so a cheap one of one cell stands for the other.
    if truth:
        experiment = replace(asked, truth=Model.of([truth.mean]))
    else:
        experiment = replace(asked, rival=Model.of(["1/2"]))

    def listing(truth_levels: float, rival_levels: float, bits: float) -> Cost:
        return listing_cost(rival_levels if truth else truth_levels, bits)

    require_budget([(experiment, EVERY_SCORE)], listing)
    law = experiment.law()
    return rival_marginal(asked, law) if truth else truth_marginal(asked, law)


def listing_cost(values: float, bits: float) -> Cost:
    """Of reducing so many fractions and writing them out."""
    return Cost(values * (2e-5 + bits**1.3 * 3e-9), values * (900 + 2 * bits))


def truth_marginal(experiment: Experiment, law: Law) -> Distribution:
    listed = _listed(law, law.truth_levels, law.truth_weights)
    return Distribution(experiment.measure, experiment.truth, experiment.n, None, *listed)


def rival_marginal(experiment: Experiment, law: Law) -> Distribution:
    listed = _listed(law, law.rival_levels, law.rival_weights)
    return Distribution(
        experiment.measure, experiment.rival, experiment.n, experiment.truth, *listed
    )


def _listed(
    law: Law, levels: Sequence[Value], weights: Sequence[Weight]
) -> tuple[tuple[Value, ...], tuple[Probability, ...]]:
    scores = tuple(level for level, weight in zip(levels, weights, strict=True) if weight)
    return scores, tuple(law.probability(weight) for weight in weights if weight)
