"""The engine's one door: it picks a route for a problem, checks the budget, and returns a law.

A route sums over a separator, given which the scores are independent: the class count, or the
counts in each state of the shared parents. Without one, it lists the tables of the joint states.
Routes that need NumPy are imported when they are taken, which keeps small questions quick.
"""

from typing import TYPE_CHECKING, Any, overload

from exact.engine.helman.costs import require_budget
from exact.engine.helman.joint.laws import FactoredLaw, JointLaw
from exact.engine.helman.joint.score_pairs import ScorePairs
from exact.engine.helman.joint.shared_parents import shared_law
from exact.engine.helman.needs import (
    EVERY_SCORE,
    Endings,
    Odds,
    Ranks,
    ScoreBounds,
    Scores,
    SelectionBounds,
    Worst,
)
from exact.engine.helman.ranks.law import RankLaw, rank_law
from exact.engine.helman.ranks.shared_parents import shared_rank_law
from exact.engine.helman.tables.hit_counts import has_closed_form, hit_table
from exact.engine.helman.tables.score_tables import score_table, table_questions
from exact.errors import BudgetError, InputError
from exact.problems import GreedyProblem, ModelProblem, NetworkProblem, Problem
from exact.runtime.budget import current_limits, job, limits
from exact.values import Enclosure

if TYPE_CHECKING:
    from exact.engine.bounds import BoundedLaw
    from exact.engine.greedy.law import Outcomes


@overload
def solve(
    problem: Problem | ModelProblem, need: Scores, worst: Worst = ..., known: JointLaw | None = ...
) -> JointLaw: ...
@overload
def solve(
    problem: ModelProblem | NetworkProblem,
    need: Odds,
    worst: Worst = ...,
    known: ScorePairs | None = ...,
) -> ScorePairs: ...
@overload
def solve(problem: ModelProblem, need: Ranks) -> RankLaw: ...
@overload
def solve(problem: ModelProblem, need: SelectionBounds) -> list[Enclosure]: ...
@overload
def solve(problem: Problem | ModelProblem, need: ScoreBounds) -> "BoundedLaw": ...
@overload
def solve(problem: GreedyProblem, need: Endings) -> "Outcomes": ...
@job()
def solve(problem: Any, need: object, worst: Worst = EVERY_SCORE, known: object = None) -> object:
    """The law that serves `need`, unless making and reading it would pass the budget.

    Scores worse than `worst` may be left out. A law that is `known` already is not made again.
    """
    match need:
        case Scores() | Odds():
            return _joint(problem, need, worst, known)
        case Ranks():
            return _ranks(problem, need)
        case SelectionBounds():
            from exact.engine.bounds import selection_bounds

            return selection_bounds(problem, need)
        case ScoreBounds():
            from exact.engine.bounds import bounded_law

            return bounded_law(problem, need)
        case Endings():
            from exact.engine.greedy.law import outcome_chances

            return outcome_chances(problem, need.digits)
    raise TypeError(f"no route serves {need!r}")


def fits_exactly(problem: ModelProblem, seconds: float) -> bool:
    """Whether the exact law of the truth's rank fits the budget, and also so many seconds."""
    allowed = current_limits()
    try:
        with limits(min(seconds, allowed.seconds), allowed.gigabytes):
            require_budget([(pair, EVERY_SCORE) for pair in problem.pairs()], Ranks())
    except BudgetError:
        return False
    return True


def _joint(problem: Any, need: Scores | Odds, worst: Worst, known: object) -> object:
    asked = [(problem, worst)]
    if isinstance(need, Odds):
        asked.append((problem.swapped(), (worst[1], worst[0])))
    if known is None or need not in (Scores.FEW, Odds.FEW):
        require_budget(asked, need)
    if known is not None:
        return known
    laws = [_law(each, cut) for each, cut in asked]
    return ScorePairs(*laws) if isinstance(need, Odds) else laws[0]


def _law(problem: Problem | ModelProblem, worst: Worst) -> JointLaw:
    if isinstance(problem, ModelProblem):
        return shared_law(problem) if problem.shared else _factored(problem, worst)
    from exact.engine.helman.joint.any_truth import truth_law

    return truth_law(problem)


def _factored(problem: ModelProblem, worst: Worst) -> FactoredLaw:
    truth, rival = table_questions(problem, worst)
    assert truth.scaling is not None
    if not has_closed_form(rival):
        return FactoredLaw(truth.scaling, score_table(truth), score_table(rival))
    alone = hit_table(truth) if has_closed_form(truth) else score_table(truth)
    return FactoredLaw(truth.scaling, alone.without_class_count(), hit_table(rival))


def _ranks(problem: ModelProblem, need: Ranks) -> RankLaw:
    if problem.is_symbolic:
        raise InputError("selection needs numbers for θ, not a symbol")
    require_budget([(pair, EVERY_SCORE) for pair in problem.pairs()], need)
    if problem.shared:
        return shared_rank_law(problem)
    laws = [_factored(pair, EVERY_SCORE) for pair in problem.pairs()]
    truth = max((law.truth for law in laws), key=lambda table: table.weights.ncols())
    rivals = [(law.rival, share) for law, share in zip(laws, problem.shares, strict=True)]
    return rank_law(truth, rivals, problem.measure.better)
