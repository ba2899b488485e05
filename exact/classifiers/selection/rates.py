"""How well each criterion selects, over the training sets of one size."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

from exact.classifiers.selection.evaluation import ClassifierProblem
from exact.results import Method, Result
from exact.values import Estimate

Mean: TypeAlias = Fraction | Estimate


@dataclass(frozen=True, repr=False)
class Selection(Result):
    """Expectations by criterion: Fractions if every training set was counted, else Estimates.

    RMSE has no value where the least error is 0. So `rmse` is its mean over the other training
    sets, and `perfect` is the share left out. Everything else is over all training sets.
    """

    problem: ClassifierProblem
    rows: int
    method: Method
    cases: int
    rmse: Mapping[str, Mean | None]
    picked_error: Mapping[str, Mean]
    picks: Mapping[str, tuple[Mean, ...]]
    errors: tuple[Mean, ...]
    least_error: Mean
    perfect: Fraction
