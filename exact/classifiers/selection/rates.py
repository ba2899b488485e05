"""How well each criterion selects, over the training sets of one size."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

from exact.classifiers.selection.problem import ClassifierProblem
from exact.results import Method, Result
from exact.values import Estimate

Mean: TypeAlias = Fraction | Estimate


@dataclass(frozen=True, repr=False)
class Selection(Result):
    """Means over the training sets of `rows` rows, from `exact_selection` or `sampled_selection`.

    They are Fractions if the `method` is exact, and else Estimates.

    Attributes:
        problem: the network, its class, the candidate structures and the procedure.
        cases: the number of count patterns, or of sampled training sets.
        rmse: for each criterion, its relative model selection error: the error of its pick over
            the least error. Training sets whose least error is 0 are left out, and it is None if
            none remains.
        perfect: the share of training sets that `rmse` leaves out.
        picked_error: for each criterion, the true error of its pick.
        picks: for each criterion, its chance of picking each candidate. Ties share it evenly.
        errors: each candidate's true error.
        least_error: the true error of the candidate that is best on each training set.

    >>> from exact.classifiers import sampled_selection
    >>> selection = sampled_selection("example", "blight", 5, ["[blight]"], runs=3)
    >>> selection.rmse["BV"].value, selection.errors == (selection.least_error,)
    (1.0, True)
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
