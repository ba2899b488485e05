"""Many random training sets. Each is judged exactly; only the choice of sets is noisy."""

import time
from collections.abc import Iterator, Sequence
from fractions import Fraction

from exact.classifiers.criteria.definitions import CRITERIA
from exact.classifiers.learning.procedure import Procedure
from exact.classifiers.selection.evaluation import (
    Candidates,
    ClassifierProblem,
    Evaluation,
    Evaluator,
)
from exact.classifiers.selection.intervals import float_ratio, mean_estimate, share_estimate
from exact.classifiers.selection.rates import Selection
from exact.errors import argument
from exact.networks.network import Network, seeded
from exact.runtime.budget import Cost, job, require
from exact.runtime.progress import track
from exact.values import Estimate, Number, as_integer

MOST_RUNS = 10**9
_TIMED_RUNS = 5


@job()
def sampled_selection(
    network: Network,
    class_name: str,
    rows: Number,
    structures: Candidates = None,
    procedure: Procedure | None = None,
    *,
    runs: Number = 200,
    seed: Number = 0,
) -> Selection:
    """Estimates of what `exact_selection` gives, for any network and any procedure."""
    size, count = as_integer(rows, "rows", 1), as_integer(runs, "runs", 2, MOST_RUNS)
    problem = ClassifierProblem.of(network, class_name, structures, procedure)
    evaluator, generator = Evaluator(problem), seeded(seed, "sample")
    evaluations = [evaluator.evaluate(network.draw(size, generator).rows)[1] for _ in paced(count)]
    return _estimates(problem, size, evaluations)


def paced(runs: int) -> Iterator[int]:
    """Like `range`, but it times the first few runs and refuses if the rest cannot fit."""
    timings: list[float] = []
    for run in track(range(runs), "training sets"):
        if run == _TIMED_RUNS:
            what = f"judging {runs:,} training sets"
            require(Cost(min(timings) * runs), what, f"lower {argument('runs')}")
        started = time.process_time()
        yield run
        if run < _TIMED_RUNS:
            timings.append(time.process_time() - started)


def _estimates(
    problem: ClassifierProblem, size: int, evaluations: Sequence[Evaluation]
) -> Selection:
    candidates = range(len(problem.structures))
    lowest = [min(evaluation.errors) for evaluation in evaluations]
    picked = zip(*(evaluation.picked_errors() for evaluation in evaluations), strict=True)
    by_criterion = dict(zip(CRITERIA, picked, strict=True))

    def error(values: Sequence[Fraction]) -> Estimate:
        return mean_estimate(list(map(float, values)), 0.0, 1.0)

    def rmse(values: Sequence[Fraction]) -> Estimate | None:
        ratios = [float_ratio(own, low) for own, low in zip(values, lowest, strict=True) if low]
        return mean_estimate(ratios, 1.0) if ratios else None

    def chances(criterion: int) -> tuple[Estimate, ...]:
        picks = [evaluation.picks[criterion] for evaluation in evaluations]
        return tuple(share_estimate([(at in own) / len(own) for own in picks]) for at in candidates)

    return Selection(
        problem,
        size,
        problem.procedure.sampled_method,
        len(evaluations),
        rmse={name: rmse(values) for name, values in by_criterion.items()},
        picked_error={name: error(values) for name, values in by_criterion.items()},
        picks={name: chances(at) for at, name in enumerate(CRITERIA)},
        errors=tuple(
            error([evaluation.errors[at] for evaluation in evaluations]) for at in candidates
        ),
        least_error=error(lowest),
        perfect=Fraction(lowest.count(Fraction(0)), len(evaluations)),
    )
