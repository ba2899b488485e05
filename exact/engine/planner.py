"""The engine's one door: it picks a route for a problem, checks the budget, and returns a law.

Every route sums over a separator, given which the scores are independent: the class count, or
the class counts in each state of the shared parents.
"""

from typing import TYPE_CHECKING, Any, overload

from exact.engine.costs import require_budget
from exact.engine.exact.hit_counts import has_closed_form, hit_table
from exact.engine.exact.ranks import RankLaw, rank_law
from exact.engine.exact.shared_parents import shared_law
from exact.engine.exact.shared_ranks import shared_rank_law
from exact.engine.exact.tables import score_table, table_questions
from exact.engine.laws import FactoredLaw, Law
from exact.engine.needs import EVERY_SCORE, Endings, Odds, Ranks, Scores, Worst
from exact.engine.score_pairs import ScorePairs
from exact.errors import InputError
from exact.problems import GreedyProblem, ModelProblem
from exact.runtime.budget import job

if TYPE_CHECKING:
    from exact.engine.greedy.law import Outcomes


@overload
def solve(
    problem: ModelProblem, need: Scores, worst: Worst = ..., known: Law | None = ...
) -> Law: ...
@overload
def solve(
    problem: ModelProblem, need: Odds, worst: Worst = ..., known: ScorePairs | None = ...
) -> ScorePairs: ...
@overload
def solve(problem: ModelProblem, need: Ranks) -> RankLaw: ...
@overload
def solve(problem: GreedyProblem, need: Endings) -> "Outcomes": ...
@job()
def solve(
    problem: Any,
    need: Scores | Odds | Ranks | Endings,
    worst: Worst = EVERY_SCORE,
    known: Law | ScorePairs | None = None,
) -> object:
    """The law that serves `need`, unless making and reading it would pass the budget.

    Scores worse than `worst` may be left out. A law that is `known` already is not made again.
    """
    if isinstance(need, Endings):
        from exact.engine.greedy.law import outcome_chances  # Loads NumPy.

        return outcome_chances(problem, need.digits)
    if isinstance(need, Ranks):
        return _ranks(problem, need)
    asked = [(problem, worst)]
    if isinstance(need, Odds):
        asked.append((problem.swapped(), (worst[1], worst[0])))
    if known is None or need not in (Scores.FEW, Odds.FEW):
        require_budget(asked, need)
    if known is not None:
        return known
    laws = [shared_law(each) if each.shared else _factored(each, cut) for each, cut in asked]
    return ScorePairs(*laws) if isinstance(need, Odds) else laws[0]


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
