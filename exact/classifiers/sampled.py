"""Many random training sets. Each is judged exactly; only the choice of sets is noisy."""

import time
from collections.abc import Sequence
from fractions import Fraction

from exact.budget import Cost, job, require
from exact.classifiers.contest import Contest, Outcome, Referee
from exact.classifiers.criteria import CRITERIA
from exact.classifiers.intervals import float_ratio, mean_estimate, share_estimate
from exact.classifiers.network import Network, seeded
from exact.classifiers.procedure import Procedure
from exact.classifiers.selection import Selection
from exact.classifiers.structure import Structure
from exact.progress import track
from exact.values import Estimate, Number, as_integer

_MOST_TRIALS = 10**9
_TIMED_TRIALS = 5


@job()
def sampled_selection(
    network: Network,
    class_name: str,
    rows: Number,
    structures: Sequence[Structure] | None = None,
    procedure: Procedure | None = None,
    *,
    trials: Number = 200,
    seed: Number = 0,
) -> Selection:
    """Estimates of what `exact_selection` gives, for any network and any procedure."""
    size, count = as_integer(rows, "rows", 1), as_integer(trials, "trials", 2, _MOST_TRIALS)
    contest = Contest.of(network, class_name, structures, procedure)
    referee, generator = Referee(contest), seeded(seed, "sample")
    outcomes: list[Outcome] = []
    timings = []
    for done in track(range(count), "training sets"):
        started = time.process_time()
        outcomes.append(referee.judge(network.draw(size, generator).rows)[1])
        if done < _TIMED_TRIALS:
            timings.append(time.process_time() - started)
        elif done == _TIMED_TRIALS:
            require(
                Cost(min(timings) * count), f"judging {count:,} training sets", "lower --trials"
            )
    return _estimates(contest, size, outcomes)


def _estimates(contest: Contest, size: int, outcomes: Sequence[Outcome]) -> Selection:
    candidates = range(len(contest.structures))
    lowest = [min(outcome.errors) for outcome in outcomes]
    picked = zip(*(outcome.picked_errors() for outcome in outcomes), strict=True)
    by_criterion = dict(zip(CRITERIA, picked, strict=True))

    def error(values: Sequence[Fraction]) -> Estimate:
        return mean_estimate(list(map(float, values)), 0.0, 1.0)

    def rmse(values: Sequence[Fraction]) -> Estimate | None:
        ratios = [float_ratio(own, low) for own, low in zip(values, lowest, strict=True) if low]
        return mean_estimate(ratios, 1.0) if ratios else None

    def chances(criterion: int) -> tuple[Estimate, ...]:
        picks = [outcome.picks[criterion] for outcome in outcomes]
        return tuple(share_estimate([(at in own) / len(own) for own in picks]) for at in candidates)

    return Selection(
        contest,
        size,
        "sampled, numerical" if contest.procedure.numerical else "sampled",
        len(outcomes),
        rmse={name: rmse(values) for name, values in by_criterion.items()},
        picked_error={name: error(values) for name, values in by_criterion.items()},
        picks={name: chances(at) for at, name in enumerate(CRITERIA)},
        errors=tuple(error([outcome.errors[at] for outcome in outcomes]) for at in candidates),
        least_error=error(lowest),
        perfect=Fraction(lowest.count(Fraction(0)), len(outcomes)),
    )
