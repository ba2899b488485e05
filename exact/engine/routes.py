"""All the routes to the law of a question.

Enumeration and sampling take any rule. The others take the best of parent sets of one child.
"""

from typing import Any

from exact.engine.law import BoundedLaw, Law
from exact.engine.patterns.routes import ExactEnumeration, LikelyEnumeration
from exact.engine.patterns.separators import Separation
from exact.engine.planner import Accuracy, Allowance, Patience, Route, Shortfall, answer
from exact.engine.question import Question
from exact.engine.sampled.routes import CountSampling, RowSampling
from exact.results import Method
from exact.rules.best import BestOf
from exact.rules.rule import Outcome
from exact.runtime.budget import job


@job()
def law_of(
    question: Question[Outcome],
    accuracy: Accuracy,
    allowance: Allowance | None = None,
    patience: Patience = Patience(),  # noqa: B008 (it is immutable)
) -> Law[Outcome] | Shortfall:
    """The law of the rule's outcome, by the route that the planner picks."""
    allowance = allowance or Allowance()
    routes = routes_to(question, accuracy, allowance)
    found = answer(routes, question.n, accuracy, allowance, patience)
    if isinstance(found, Shortfall) and len(routes) == 1:
        return found._replace(reason=f"{_without_joint(question, allowance)}; {found.reason}")
    return found


def routes_to(
    question: Question[Outcome], accuracy: Accuracy, allowance: Allowance
) -> list[Route[Law[Outcome]]]:
    """Only drawing rows does without the joint law of the rule's variables."""
    rows = RowSampling(question, accuracy)
    if _without_joint(question, allowance):
        return [rows]
    allowance.spend(question.joint.cost)
    exact: list[Route[Law[Any]]] = [ExactEnumeration(question)]
    bounded: list[Route[Law[Any]]] = [LikelyEnumeration(question, accuracy.tolerance)]
    if isinstance(question.rule, BestOf):
        exact.append(Separation(question.joint, question.rule, question.n))
    if isinstance(question.rule, BestOf) and len(question.rule.candidates) == 2:
        from exact.engine.certified.pairs import pair_routes  # It loads many kernels.

        bounded += pair_routes(question.joint, question.rule, question.n, accuracy.tolerance)
    if accuracy.method is Method.CERTIFIED:
        exact = [
            route.then(lambda law: BoundedLaw(law.chances), Method.CERTIFIED) for route in exact
        ]
    counts = CountSampling(question, accuracy)
    return [*exact, *bounded, counts if rows.obstacle() or not counts.is_wasteful else rows]


def _without_joint(question: Question[Outcome], allowance: Allowance) -> str | None:
    if obstacle := question.joint.obstacle:
        return obstacle
    if not allowance.part(allowance.seconds / 2).allows(question.joint.cost):
        return "variable elimination would take too much of the budget"
    return None
