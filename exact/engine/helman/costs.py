"""What a law will cost to make and to read. tests/benchmarks/bench_forecast.py checks this."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, TypeAlias

from exact.engine.helman.needs import EVERY_SCORE, Odds, Ranks, Scores, Worst
from exact.engine.helman.ranks.shared_parents import shared_rank_forecast
from exact.engine.helman.tables.forecast import (
    Forecast,
    closed_form_forecast,
    pattern_bound,
    table_forecast,
)
from exact.engine.helman.tables.hit_counts import has_closed_form
from exact.engine.helman.tables.score_tables import TableQuestion, table_questions
from exact.problems import ModelProblem
from exact.runtime.budget import Cost, current_limits, require_size

_Forecaster: TypeAlias = Callable[[TableQuestion], Forecast]


def require_budget(asked: Sequence[tuple[Any, Worst]], need: Scores | Odds | Ranks) -> None:
    """Refuse these problems, all of one N, unless together they fit the budget."""

    def total(table: _Forecaster) -> Callable[[int], Cost]:
        costs = [_forecast(problem, worst, need, table) for problem, worst in asked]
        return lambda n: sum((cost(n) for cost in costs), Cost())

    first = asked[0][0]
    what = f"{first.measure.name} at N = {first.n}"
    if not isinstance(first, ModelProblem):
        assert not isinstance(need, Ranks)
        require_size(_under_any_truth([problem for problem, _ in asked], need), first.n, what)
        return
    # Most jobs are far inside the budget, which a rough forecast shows at no cost.
    for rough, margin in ((pattern_bound, 1), (partial(table_forecast, most_rows=6), 30)):
        with suppress(OverflowError):
            cost = total(rough)(first.n)
            if current_limits().allow(Cost(cost.seconds * margin, cost.bytes * margin)):
                return
    require_size(total(table_forecast), first.n, what, "or estimate it with exact sample")


def listing_cost(values: float, bits: float) -> Cost:
    """Of reducing so many fractions and writing them out."""
    return Cost(values * (2e-5 + bits**1.3 * 3e-9), values * (900 + 2 * bits))


def _forecast(
    problem: ModelProblem, worst: Worst, need: Scores | Odds | Ranks, table: _Forecaster
) -> Callable[[int], Cost]:
    questions = table_questions(problem, EVERY_SCORE if problem.shared else worst)
    closed = not problem.shared and has_closed_form(questions[1])
    truth, rival = (
        closed_form_forecast(q) if closed and has_closed_form(q) else table(q) for q in questions
    )
    by_state = shared_rank_forecast(problem) if problem.shared and isinstance(need, Ranks) else None

    def cost(n: int) -> Cost:
        ours, theirs = truth(n), rival(n)
        bits, total = ours.bits + theirs.bits, ours.cost + theirs.cost
        if isinstance(need, Ranks):
            terms = ours.levels * (1 if closed else n / 2)
            if by_state:
                total, terms = by_state(n)
            return total + _ranking_cost(need, terms, n * (1 if closed else problem.rival.k), bits)
        if problem.shared:
            total += _shared_cost(ours.levels * theirs.levels, n, bits)
        return total + _reading_cost(need, ours.levels, theirs.levels, bits)

    return cost


def _under_any_truth(problems: Sequence[Any], need: Scores | Odds) -> Callable[[int], Cost]:
    from exact.engine.helman.joint.any_truth import truth_forecast

    forecasts = list(map(truth_forecast, problems))

    def cost(n: int) -> Cost:
        total = Cost()
        for making, pairs, bits in (forecast(n) for forecast in forecasts):
            # Odds are read from the whole grid of the two candidates' levels.
            grid = (pairs**1.3 * 2e-7) if isinstance(need, Odds) else 0
            total += making + listing_cost(pairs, bits) + Cost(grid)
        return total

    return cost


def _shared_cost(pairs: float, n: int, bits: float) -> Cost:
    """Both scores are tracked at once: a product has up to n² terms for each pair it reaches."""
    per_pair = min(pairs, n * n * math.sqrt(n)) * n
    return Cost(pairs * (5e-6 + per_pair * (1e-9 + bits * 2e-12)), pairs * (500 + bits))


def _ranking_cost(need: Ranks, terms: float, rival_bits: int, bits: float) -> Cost:
    balls = sum(1e-4 + size**1.5 * 1e-8 for size in need.ball_bits)
    powers = sum(3e-6 + (w * rival_bits) ** 1.3 * 1.5e-10 for w in need.exact_ws)
    return Cost(terms * (1e-5 + balls + powers), terms * (300 + bits / 2))


def _reading_cost(need: Scores | Odds, rows: float, columns: float, bits: float) -> Cost:
    """For odds, each of the two laws' half."""
    pairs = rows * columns
    match need:
        case Scores.TRUTH | Scores.RIVAL:
            return listing_cost(rows if need is Scores.TRUTH else columns, bits)
        case Scores.PAIRS | Odds.ALL:
            return listing_cost(pairs if need is Scores.PAIRS else 3 * pairs, bits)
        case Scores.PAIR_COUNT:
            return Cost(pairs * (2e-7 + bits**2 * 2e-11))
        case Scores.WINNER | Odds.VIOLATIONS:
            vectors = (rows + columns) * min(1 + bits / 10, 2 * (rows + columns))  # Each N long.
            return Cost(pairs * (1.5e-8 + bits * 6e-11) + vectors * 4e-6, vectors * (150 + bits))
        case Odds.MARGINS:
            return Cost(pairs * (1e-5 + bits * 1e-8), pairs * (250 + bits / 8))
        case Odds.ROOTS:
            return Cost(pairs * (1.5e-4 + bits**2 * 6e-11), pairs * 600)
    return Cost()
