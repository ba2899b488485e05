"""The exact laws of scores, each made only if making and reading it fits the budget.

A law is a sum over a separator, given which the scores are independent: the class count, or the
counts in each state of the shared parents. Without one, the tables of the joint states are listed.
"""

import math
from collections.abc import Callable
from functools import cache

from exact.engine.helman.costs import Asked, forecast
from exact.engine.helman.joint.laws import FactoredLaw, JointLaw
from exact.engine.helman.joint.score_pairs import ScorePairs
from exact.engine.helman.joint.separated import shared_law
from exact.engine.helman.needs import EVERY_SCORE, Odds, Ranks, Scores, Worst
from exact.engine.helman.ranks.law import RankLaw, table_rank_law
from exact.engine.helman.ranks.shared_parents import shared_rank_law
from exact.engine.helman.tables.hit_counts import has_closed_form, hit_table
from exact.engine.helman.tables.score_tables import score_table, table_questions
from exact.engine.planner import Allowance, Route, required
from exact.errors import InputError
from exact.problems import ModelProblem, NetworkProblem, Problem
from exact.results import Method
from exact.runtime.budget import Cost, job, require_size


@job()
def joint_law(
    problem: Problem | ModelProblem,
    need: Scores,
    worst: Worst = EVERY_SCORE,
    known: JointLaw | None = None,
) -> JointLaw:
    """The law of the truth's score and the rival's. Scores worse than `worst` may be left out.

    A law that is `known` already is not made again, but reading it must still fit the budget.
    """
    if known is None or need is not Scores.FEW:
        _require([(problem, worst)], need)
    return known or _law(problem, worst)


@job()
def score_pairs(
    problem: ModelProblem | NetworkProblem,
    need: Odds,
    worst: Worst = EVERY_SCORE,
    known: ScorePairs | None = None,
) -> ScorePairs:
    """Likewise, that law beside the one in which the rival is true."""
    asked = [(problem, worst), (problem.swapped(), (worst[1], worst[0]))]
    if known is None or need is not Odds.FEW:
        _require(asked, need)
    return known or ScorePairs(*(_law(each, cut) for each, cut in asked))


@job()
def ranks_of(problem: ModelProblem, need: Ranks) -> RankLaw:
    """The law of the truth's rank among its rivals."""
    route = exact_ranks(problem, need)
    _require([(pair, EVERY_SCORE) for pair in problem.pairs()], need)
    return required(route.run(Allowance()))


def exact_joint(problem: Problem | ModelProblem, need: Scores) -> Route[JointLaw]:
    """`joint_law` as one route among others."""
    what, cost = _what(problem), _lazy_forecast([(problem, EVERY_SCORE)], need)
    return Route("joint law", Method.EXACT, what, lambda _: _law(problem, EVERY_SCORE), cost)


def exact_ranks(problem: ModelProblem, need: Ranks, quick: float = math.inf) -> Route[RankLaw]:
    """`ranks_of` as one route among others. Below `quick` seconds, a rough forecast will do."""
    if problem.is_symbolic:
        raise InputError("this question about S(W) needs numbers for θ, not a symbol")

    def run(_: Allowance) -> RankLaw:
        if problem.shared:
            return shared_rank_law(problem)
        laws = [_factored(pair, EVERY_SCORE) for pair in problem.pairs()]
        truth = max((law.truth for law in laws), key=lambda table: table.weights.ncols())
        return table_rank_law(problem, truth, [law.rival for law in laws])

    cost = _lazy_forecast([(pair, EVERY_SCORE) for pair in problem.pairs()], need, quick)
    return Route("rank law", Method.EXACT, f"summed exactly, {_what(problem)}", run, cost)


def _what(problem: Problem | ModelProblem) -> str:
    return f"{problem.measure.name} at N = {problem.n}"


def _lazy_forecast(
    asked: Asked, need: Scores | Ranks, quick: float = math.inf
) -> Callable[[int], Cost]:
    """A forecast runs pilots, so it waits until the planner weighs its route."""
    made = cache(lambda: forecast(asked, need, quick))
    return lambda n: made()(n)


def _require(asked: Asked, need: Scores | Odds | Ranks) -> None:
    first = asked[0][0]
    advice = "or estimate it with exact sample" if isinstance(first, ModelProblem) else ""
    require_size(forecast(asked, need), first.n, _what(first), advice)


def _law(problem: Problem | ModelProblem, worst: Worst) -> JointLaw:
    if isinstance(problem, ModelProblem):
        return shared_law(problem) if problem.shared else _factored(problem, worst)
    from exact.engine.helman.joint.any_truth import truth_law  # It loads NumPy.

    return truth_law(problem)


def _factored(problem: ModelProblem, worst: Worst) -> FactoredLaw:
    truth, rival = table_questions(problem, worst)
    assert truth.scaling is not None
    if not has_closed_form(rival):
        return FactoredLaw(truth.scaling, score_table(truth), score_table(rival))
    alone = hit_table(truth) if has_closed_form(truth) else score_table(truth)
    return FactoredLaw(truth.scaling, alone.without_class_count(), hit_table(rival))
