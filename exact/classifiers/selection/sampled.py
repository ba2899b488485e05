"""Many random training sets. Each is judged exactly; only the choice of sets is noisy."""

import time
from collections.abc import Iterator, Sequence
from fractions import Fraction

from exact.classifiers.criteria.definitions import CRITERIA
from exact.classifiers.learning.procedure import Procedure
from exact.classifiers.selection.contest import Contest, Judgement, Referee
from exact.classifiers.selection.intervals import float_ratio, mean_estimate, share_estimate
from exact.classifiers.selection.rates import Selection
from exact.networks.network import Network, seeded
from exact.networks.structure import Structure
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
    structures: Sequence[Structure] | None = None,
    procedure: Procedure | None = None,
    *,
    runs: Number = 200,
    seed: Number = 0,
) -> Selection:
    """Estimates of what `exact_selection` gives, for any network and any procedure."""
    size, count = as_integer(rows, "rows", 1), as_integer(runs, "runs", 2, MOST_RUNS)
    contest = Contest.of(network, class_name, structures, procedure)
    referee, generator = Referee(contest), seeded(seed, "sample")
    judgements = [referee.judge(network.draw(size, generator).rows)[1] for _ in paced(count)]
    return _estimates(contest, size, judgements)


def paced(runs: int) -> Iterator[int]:
    """Like `range`, but it times the first few runs and refuses if the rest cannot fit."""
    timings: list[float] = []
    for run in track(range(runs), "training sets"):
        if run == _TIMED_RUNS:
            what = f"judging {runs:,} training sets"
            require(Cost(min(timings) * runs), what, "lower --runs")
        started = time.process_time()
        yield run
        if run < _TIMED_RUNS:
            timings.append(time.process_time() - started)


def _estimates(contest: Contest, size: int, judgements: Sequence[Judgement]) -> Selection:
    candidates = range(len(contest.structures))
    lowest = [min(judgement.errors) for judgement in judgements]
    picked = zip(*(judgement.picked_errors() for judgement in judgements), strict=True)
    by_criterion = dict(zip(CRITERIA, picked, strict=True))

    def error(values: Sequence[Fraction]) -> Estimate:
        return mean_estimate(list(map(float, values)), 0.0, 1.0)

    def rmse(values: Sequence[Fraction]) -> Estimate | None:
        ratios = [float_ratio(own, low) for own, low in zip(values, lowest, strict=True) if low]
        return mean_estimate(ratios, 1.0) if ratios else None

    def chances(criterion: int) -> tuple[Estimate, ...]:
        picks = [judgement.picks[criterion] for judgement in judgements]
        return tuple(share_estimate([(at in own) / len(own) for own in picks]) for at in candidates)

    return Selection(
        contest,
        size,
        "sampled, numerical" if contest.procedure.numerical else "sampled",
        len(judgements),
        rmse={name: rmse(values) for name, values in by_criterion.items()},
        picked_error={name: error(values) for name, values in by_criterion.items()},
        picks={name: chances(at) for at, name in enumerate(CRITERIA)},
        errors=tuple(
            error([judgement.errors[at] for judgement in judgements]) for at in candidates
        ),
        least_error=error(lowest),
        perfect=Fraction(lowest.count(Fraction(0)), len(judgements)),
    )
