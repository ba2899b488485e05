"""Many random training sets. Each is evaluated exactly; only the choice of sets is noisy."""

from fractions import Fraction

import numpy as np

from exact.classifiers.learning.procedure import Procedure
from exact.classifiers.selection.evaluation import Evaluator
from exact.classifiers.selection.intervals import mean_estimate, share_estimate
from exact.classifiers.selection.problem import Candidates, ClassifierProblem
from exact.classifiers.selection.rates import Selection
from exact.errors import argument
from exact.networks.network import seeded
from exact.runtime.arrays import Array
from exact.runtime.budget import Cost, checkpoint, job, require
from exact.runtime.pacing import Pace
from exact.values import Estimate, Number, as_integer

MOST_RUNS = 10**9
_BYTES_PER_RUN, _BYTES_PER_ERROR = 400, 24


@job()
def sampled_selection(
    network: object,
    class_name: str,
    rows: Number,
    structures: Candidates = None,
    procedure: Procedure | None = None,
    *,
    runs: Number = 200,
    seed: Number = 0,
) -> Selection:
    """Estimates of what `exact_selection` gives, for any network and any procedure.

    Args:
        network: the truth, as a Network or anything that `read_network` takes.
        class_name: the variable to predict.
        rows: the size of a training set.
        structures: the candidates, as Structures or DAGs such as "[C][B|C]". By default they are
            those of `structure_sequence`.
        procedure: how they are fitted and scored; 1S with OFE by default.
        runs: how many training sets to draw; at least 2.
        seed: the same seed draws the same rows.

    Returns:
        A Selection of Estimates with approximate 95% intervals: Student's for the errors, and
        Wilson's for the chances.

    Raises:
        InputError: for an unknown name, a faulty DAG, or too few rows for 5CV.
        BudgetError: if the first runs show that the rest cannot fit the budget.

    >>> sampled_selection("example", "blight", 10, ["[blight]"], runs=5).rmse["BV"].value
    1.0
    """
    size, count = as_integer(rows, "rows", 1), as_integer(runs, "runs", 2, MOST_RUNS)
    problem = ClassifierProblem.of(network, class_name, structures, procedure)
    evaluator, generator = Evaluator(problem), seeded(seed, "sample")
    kept = (len(problem.procedure.criteria) + _BYTES_PER_ERROR) * len(problem.structures)
    errors, picked, relative, picks = [], [], [], []
    what = f"evaluating {count:,} training sets"
    require(Cost(bytes=count * (kept + _BYTES_PER_RUN)), what, f"lower {argument('runs')}")
    for some in Pace(count, evaluator.sets_at_once(size)):
        sets = evaluator.training_sets([problem.network.draw(size, generator).rows for _ in some])
        found = evaluator.evaluate(sets)
        errors.append((np.vstack([found.errors, found.least]) / found.denominators).astype(float))
        picked.append(found.picked_errors())
        relative.append(found.relative_errors())
        picks.append(found.picks)
    joined = (np.concatenate(parts, axis=-1) for parts in (errors, picked, relative, picks))
    return _estimates(problem, size, *joined)


def _estimates(
    problem: ClassifierProblem,
    size: int,
    errors: Array,
    picked: Array,
    relative: Array,
    picks: Array,
) -> Selection:
    """The last axis of each array runs over the sets. `errors` ends with a row for the least."""

    def error(values: Array) -> Estimate:
        checkpoint()
        return mean_estimate(values.tolist(), 0.0, 1.0)

    def rmse(ratios: Array) -> Estimate | None:
        return mean_estimate(ratios.tolist(), 1.0) if ratios.size else None

    def chances(own: Array) -> tuple[Estimate, ...]:
        ties = own.sum(axis=0)
        return tuple(share_estimate((chosen / ties).tolist()) for chosen in own)

    names, runs = problem.procedure.criteria, errors.shape[1]
    return Selection(
        problem,
        size,
        problem.procedure.sampled_method,
        runs,
        rmse=dict(zip(names, map(rmse, relative), strict=True)),
        picked_error=dict(zip(names, map(error, picked), strict=True)),
        picks=dict(zip(names, map(chances, picks), strict=True)),
        errors=tuple(map(error, errors[:-1])),
        least_error=error(errors[-1]),
        perfect=1 - Fraction(relative.shape[1], runs),
    )
