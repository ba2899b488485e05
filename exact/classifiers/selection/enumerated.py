"""Every training set at once. Under 1S a training set matters only through its count pattern."""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from itertools import combinations_with_replacement, product

from exact.classifiers.criteria.definitions import CRITERIA
from exact.classifiers.learning.procedure import Procedure
from exact.classifiers.selection.contest import Contest, Judgement, Referee
from exact.classifiers.selection.rates import Selection
from exact.data.datasets import Row
from exact.errors import InputError
from exact.networks.elimination import marginal
from exact.networks.network import Network
from exact.networks.structure import Structure
from exact.runtime.budget import Cost, job, require_size
from exact.runtime.progress import track
from exact.values import Number, as_integer, rounded_text

_SECONDS_PER_CANDIDATE = 3e-4
_SECONDS_PER_SQUARED_ROW = 1e-9
_FEW_STATES = 1 << 12


@job()
def exact_selection(
    network: Network,
    class_name: str,
    rows: Number,
    structures: Sequence[Structure] | None = None,
    procedure: Procedure | None = None,
) -> Selection:
    """Each criterion's exact chance of each pick, and its exact expected RMSE."""
    size = as_integer(rows, "rows", 1)
    contest = Contest.of(network, class_name, structures, procedure)
    if (contest.procedure.split, contest.procedure.fit) != ("1s", "ofe"):
        raise InputError(
            "every training set can be enumerated only for 1S with OFE; sample instead"
        )
    states = math.prod(network.structure.sizes)
    # Impossible states make the job smaller, but finding them is quick only in a small network.
    _require_time(contest, len(_possible_rows(network)) if states <= _FEW_STATES else states, size)

    weights, referee = _possible_rows(network), Referee(contest)
    patterns = math.comb(len(weights) + size - 1, size)
    judgements: Counter[Judgement] = Counter()
    for sample in track(combinations_with_replacement(weights, size), "count patterns", patterns):
        judgements[referee.judge(sample)[1]] += _pattern_weight(Counter(sample), weights)
    return _expectations(contest, size, patterns, judgements)


def _possible_rows(network: Network) -> dict[Row, int]:
    """Each joint state of positive probability, with a weight in proportion to it."""
    structure = network.structure
    joint, _ = marginal(structure, network.tables, range(len(structure.variables)))
    states = product(*map(range, structure.sizes))
    return {row: weight for row, weight in zip(states, joint.values.flat, strict=True) if weight}


def _pattern_weight(counts: Counter[Row], weights: Mapping[Row, int]) -> int:
    orders = math.factorial(counts.total()) // math.prod(map(math.factorial, counts.values()))
    return orders * math.prod(weights[row] ** count for row, count in counts.items())


def _require_time(contest: Contest, states: int, size: int) -> None:
    def cost(rows: int) -> Cost:
        fewer, more = sorted((rows, states - 1))
        patterns = math.comb(fewer + more, fewer) if fewer < 100 else math.inf
        each = len(contest.structures) * _SECONDS_PER_CANDIDATE + rows**2 * _SECONDS_PER_SQUARED_ROW
        return Cost(patterns * each)

    what = f"enumerating the training sets over {rounded_text(states, 6)} joint states"
    require_size(cost, size, what, "or sample them, with --runs")


def _expectations(
    contest: Contest, size: int, patterns: int, judgements: Counter[Judgement]
) -> Selection:
    everything = judgements.total()
    imperfect = {
        judgement: weight for judgement, weight in judgements.items() if min(judgement.errors)
    }
    picked = {judgement: judgement.picked_errors() for judgement in judgements}
    candidates = range(len(contest.structures))

    def mean(
        quantity: Callable[[Judgement], Fraction], among: Mapping[Judgement, int] = judgements
    ) -> Fraction:
        weighted = sum(
            (quantity(judgement) * weight for judgement, weight in among.items()), Fraction()
        )
        return weighted / sum(among.values())

    def rmse(criterion: int) -> Fraction | None:
        if not imperfect:
            return None
        return mean(
            lambda judgement: picked[judgement][criterion] / min(judgement.errors), imperfect
        )

    def picked_error(criterion: int) -> Fraction:
        return mean(lambda judgement: picked[judgement][criterion])

    def chances(criterion: int) -> tuple[Fraction, ...]:
        shares = [Fraction(0) for _ in candidates]
        for judgement, weight in judgements.items():
            for at in judgement.picks[criterion]:
                shares[at] += Fraction(weight, len(judgement.picks[criterion]))
        return tuple(share / everything for share in shares)

    def error(candidate: int) -> Fraction:
        return mean(lambda judgement: judgement.errors[candidate])

    return Selection(
        contest,
        size,
        "exact",
        patterns,
        rmse={name: rmse(at) for at, name in enumerate(CRITERIA)},
        picked_error={name: picked_error(at) for at, name in enumerate(CRITERIA)},
        picks={name: chances(at) for at, name in enumerate(CRITERIA)},
        errors=tuple(map(error, candidates)),
        least_error=mean(lambda judgement: min(judgement.errors)),
        perfect=1 - Fraction(sum(imperfect.values()), everything),
    )
