"""One sample: each criterion along the candidates, beside their true errors."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from exact.classifiers.criteria.definitions import Criterion, LogLoss, Misclassified
from exact.classifiers.learning.procedure import Procedure
from exact.classifiers.selection.evaluation import Evaluator
from exact.classifiers.selection.problem import Candidates, ClassifierProblem
from exact.data.datasets import Sample, read_sample
from exact.results import Method, Result
from exact.runtime.budget import job
from exact.values import Value


@dataclass(frozen=True, repr=False)
class Curves(Result):
    """The candidates on one training set, the `sample`. `criteria_curves` makes it.

    Attributes:
        problem: the network, its class, the candidate structures and the procedure.
        errors: each candidate's true error.
        scores: for each criterion, its score of each candidate. Lower is better.
        picks: for each criterion, the positions of the candidates with its least score.
        rmse: for each criterion, its relative model selection error: the mean error of its picks
            over the least error. Where that is 0, it is infinite if a pick errs, and else None.

    Figures that rest on ELR are floats, and all others exact.

    >>> from exact.classifiers import example_network
    >>> curves = criteria_curves("example", "blight", example_network().sample(5), ["[blight]"])
    >>> curves.picks["AIC"], curves.rmse["AIC"], curves.method
    ((0,), Fraction(1, 1), 'exact')
    """

    problem: ClassifierProblem
    sample: Sample
    errors: tuple[Fraction | float, ...]
    scores: Mapping[str, tuple[Value | float, ...]]
    picks: Mapping[str, tuple[int, ...]]
    rmse: Mapping[str, Fraction | float | None]

    @property
    def method(self) -> Method:
        """`exact`, or `numerical` under ELR."""
        return Method.NUMERICAL if self.problem.procedure.numerical else Method.EXACT


@job()
def criteria_curves(
    network: object,
    class_name: str,
    sample: object,
    structures: Candidates = None,
    procedure: Procedure | None = None,
) -> Curves:
    """Each criterion's score of each candidate on one training set, and their true errors.

    Args:
        network: the truth, as a Network or anything that `read_network` takes.
        class_name: the variable to predict.
        sample: the training set, as a Sample or anything that `read_sample` takes.
        structures: the candidates, as Structures or DAGs such as "[C][B|C]". By default they are
            those of `structure_sequence`.
        procedure: how they are fitted and scored; 1S with OFE by default.

    Returns:
        Curves, exact apart from the figures that rest on ELR.

    Raises:
        InputError: for an unknown name, a faulty DAG, or rows that do not suit the network.
        BudgetError: if a candidate's blanket has too many joint states to sum.

    >>> from exact.classifiers import example_network
    >>> network = example_network()
    >>> candidates = ["[blight]", "[spots|blight]"]
    >>> criteria_curves(network, "blight", network.sample(200), candidates).picks["BV"]
    (1,)
    """
    problem = ClassifierProblem.of(network, class_name, structures, procedure)
    sample = read_sample(sample, problem.network.structure)
    evaluator, numerical = Evaluator(problem), problem.procedure.numerical
    sets = evaluator.training_sets([sample.rows])
    found, exact = evaluator.evaluate(sets), sets.exactly(np.array([0]))
    lowest = found.least[0]

    def figure(value: Fraction) -> Fraction | float:
        return float(value) if numerical else value

    def curve(criterion: Criterion) -> tuple[Value | float, ...]:
        scores = (criterion.scores(exact, structure)[0] for structure in problem.structures)
        rounded = isinstance(criterion, LogLoss | Misclassified) and numerical
        return tuple(map(float, scores)) if rounded else tuple(scores)

    def ratio(error: int, ties: int) -> Fraction | float | None:
        if lowest == 0:
            return math.inf if error else None
        return figure(Fraction(error, ties * lowest))

    names = problem.procedure.criteria
    picks = (tuple(np.flatnonzero(own).tolist()) for own in found.picks)
    return Curves(
        problem,
        sample,
        tuple(figure(Fraction(error, found.denominators[0])) for error in found.errors[:, 0]),
        {name: curve(criterion) for name, criterion in evaluator.criteria.items()},
        dict(zip(names, picks, strict=True)),
        dict(zip(names, map(ratio, found.picked[:, 0], found.ties[:, 0].tolist()), strict=True)),
    )
