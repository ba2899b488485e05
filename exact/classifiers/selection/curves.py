"""One sample: each criterion along the candidates, beside their true errors."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from exact.classifiers.criteria.definitions import CRITERIA
from exact.classifiers.learning.procedure import Procedure
from exact.classifiers.selection.evaluation import Candidates, ClassifierProblem, Evaluator
from exact.data.datasets import Sample
from exact.networks.network import Network
from exact.results import Method, Result
from exact.runtime.budget import job
from exact.values import Value

_FREE_OF_ELR = ("BDe", "BV")


@dataclass(frozen=True, repr=False)
class Curves(Result):
    """`scores`, `picks` and `rmse` are keyed by criterion. Figures that rest on ELR are floats.

    Where the least error is 0, RMSE is infinite if the pick errs, and None if it does not.
    """

    problem: ClassifierProblem
    sample: Sample
    errors: tuple[Fraction | float, ...]
    scores: Mapping[str, tuple[Value | float, ...]]
    picks: Mapping[str, tuple[int, ...]]
    rmse: Mapping[str, Fraction | float | None]

    @property
    def method(self) -> Method:
        return Method.NUMERICAL if self.problem.procedure.numerical else Method.EXACT


@job()
def criteria_curves(
    network: Network,
    class_name: str,
    sample: Sample,
    structures: Candidates = None,
    procedure: Procedure | None = None,
) -> Curves:
    """LazyScore each candidate on the sample. They default to `structure_sequence`'s."""
    problem = ClassifierProblem.of(network, class_name, structures, procedure)
    sample.require_variables(network.structure.variables)
    scores, evaluation = Evaluator(problem).evaluate(sample.rows)
    numerical, lowest = problem.procedure.numerical, min(evaluation.errors)

    def curve(name: str) -> tuple[Value | float, ...]:
        if numerical and name not in _FREE_OF_ELR:
            return tuple(float(score.enclosure) for score in scores[name])
        return tuple(score.exact() for score in scores[name])

    def ratio(error: Fraction) -> Fraction | float | None:
        if lowest == 0:
            return math.inf if error else None
        return float(error / lowest) if numerical else error / lowest

    return Curves(
        problem,
        sample,
        tuple(map(float, evaluation.errors)) if numerical else evaluation.errors,
        {name: curve(name) for name in CRITERIA},
        dict(zip(CRITERIA, evaluation.picks, strict=True)),
        dict(zip(CRITERIA, map(ratio, evaluation.picked_errors()), strict=True)),
    )
