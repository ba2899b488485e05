"""What a law will cost to make and to read. tests/benchmarks/bench_forecast.py checks this."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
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
from exact.runtime.budget import Cost, current_limits, forecast_at
from exact.runtime.rates import work

_Forecaster: TypeAlias = Callable[[TableQuestion], Forecast]
Asked: TypeAlias = Sequence[tuple[Any, Worst]]


def forecast(
    asked: Asked, need: Scores | Odds | Ranks, quick: float = math.inf
) -> Callable[[int], Cost]:
    """The cost at any N of these problems, which are all of one N.

    Most jobs are far inside the budget, and under `quick` seconds, which a rough forecast shows at
    no cost. It is then given instead.
    """

    def total(table: _Forecaster) -> Callable[[int], Cost]:
        costs = [_forecast(problem, worst, need, table) for problem, worst in asked]
        return lambda n: sum((cost(n) for cost in costs), Cost())

    first = asked[0][0]
    if not isinstance(first, ModelProblem):
        assert not isinstance(need, Ranks)
        return _under_any_truth([problem for problem, _ in asked], need)
    allowed = replace(current_limits(), seconds=min(quick, current_limits().seconds))
    for table, margin in ((pattern_bound, 1), (partial(table_forecast, most_rows=6), 30)):
        rough = total(table)
        cost = forecast_at(rough, first.n)
        if allowed.allow(Cost(cost.seconds * margin, cost.bytes * margin)):
            return rough
    return total(table_forecast)


def listing_cost(values: float, bits: float) -> Cost:
    """Of reducing so many fractions and writing them out."""
    return work(values * (900 + 2 * bits), fraction=values, fraction_digit=values * bits**1.3)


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
            grid = pairs**1.3 if isinstance(need, Odds) else 0
            total += making + listing_cost(pairs, bits) + work(pair=grid)
        return total

    return cost


def _shared_cost(pairs: float, n: int, bits: float) -> Cost:
    """Both scores are tracked at once: a product has up to n² terms for each pair it reaches."""
    products = pairs * min(pairs, n * n * math.sqrt(n)) * n
    return work(
        pairs * (500 + bits),
        shared_pair=pairs,
        shared_product=products,
        shared_product_bit=products * bits,
    )


def _ranking_cost(need: Ranks, terms: float, rival_bits: int, bits: float) -> Cost:
    return work(
        terms * (300 + bits / 2),
        rank_term=terms,
        ball=terms * len(need.ball_bits),
        ball_digit=terms * sum(size**1.5 for size in need.ball_bits),
        power=terms * len(need.exact_ws),
        power_digit=terms * sum((w * rival_bits) ** 1.3 for w in need.exact_ws),
    )


def _reading_cost(need: Scores | Odds, rows: float, columns: float, bits: float) -> Cost:
    """For odds, each of the two laws' half."""
    pairs = rows * columns
    match need:
        case Scores.TRUTH | Scores.RIVAL:
            return listing_cost(rows if need is Scores.TRUTH else columns, bits)
        case Scores.PAIRS | Odds.ALL:
            return listing_cost(pairs if need is Scores.PAIRS else 3 * pairs, bits)
        case Scores.PAIR_COUNT:
            return work(pair=pairs, pair_square=pairs * bits**2)
        case Scores.WINNER | Odds.VIOLATIONS:
            vectors = (rows + columns) * min(1 + bits / 10, 2 * (rows + columns))  # Each N long.
            memory = vectors * (150 + bits)
            return work(memory, sign=pairs, sign_bit=pairs * bits, rounded_vector=vectors)
        case Odds.MARGINS:
            return work(pairs * (250 + bits / 8), margin=pairs, margin_bit=pairs * bits)
        case Odds.ROOTS:
            return work(pairs * 600, root=pairs, root_square=pairs * bits**2)
    return Cost()
