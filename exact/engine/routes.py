"""All the routes to the law of a question.

Enumeration and sampling take any rule. The others take the best of parent sets of one child.
"""

from dataclasses import replace
from typing import Any

from exact.engine.law import BoundedLaw, Law
from exact.engine.patterns.routes import enumeration
from exact.engine.patterns.separators import separation
from exact.engine.planner import Accuracy, Allowance, Patience, Route, Shortfall, answer
from exact.engine.question import Question
from exact.engine.sampling import count_sampling, row_sampling
from exact.results import Method
from exact.rules.best import BestOf
from exact.rules.rule import Outcome
from exact.runtime.budget import job

_FEW_STATES = 4096  # With more joint states than this, and than rows, most counts would be 0.


@job()
def law_of(
    question: Question[Outcome],
    accuracy: Accuracy,
    allowance: Allowance | None = None,
    patience: Patience = Patience(),  # noqa: B008 (it is immutable)
) -> Law[Outcome] | Shortfall:
    """The law of the rule's outcome, by the route that the planner picks."""
    allowance = allowance or Allowance()
    without_joint = _without_joint(question, allowance)
    routes = routes_to(question, accuracy, allowance)
    found = answer(routes, question.n, accuracy, allowance, patience)
    if isinstance(found, Shortfall) and without_joint:
        return found._replace(reason=f"{without_joint}; {found.reason}")
    return found


def routes_to(
    question: Question[Outcome], accuracy: Accuracy, allowance: Allowance
) -> list[Route[Law[Outcome]]]:
    """Only drawing rows does without the joint law of the rule's variables."""
    rows = row_sampling(question, accuracy)
    if _without_joint(question, allowance):
        return [rows]
    allowance.spend(question.joint.cost)
    is_sparse = len(question.joint.weights) > max(_FEW_STATES, 4 * question.n)
    sampled = rows if is_sparse and not rows.obstacle else count_sampling(question, accuracy)
    if accuracy.method is Method.SAMPLED:
        return [sampled]
    summed: list[Route[Law[Any]]] = [enumeration(question)]
    bounded: list[Route[Law[Any]]] = [enumeration(question, accuracy.tolerance)]
    if isinstance(question.rule, BestOf):
        summed.append(separation(question.joint, question.rule, question.n))
    if isinstance(question.rule, BestOf) and len(question.rule.candidates) == 2:
        from exact.engine.certified.pairs import rule_routes  # It loads many kernels.

        bounded += rule_routes(question.joint, question.rule, question.n, accuracy.tolerance)
    if accuracy.method is Method.CERTIFIED:
        enclosed = (route.then(lambda law: BoundedLaw(law.chances)) for route in summed)
        summed = [replace(route, method=Method.CERTIFIED) for route in enclosed]
    return [*summed, *bounded, sampled]


def _without_joint(question: Question[Outcome], allowance: Allowance) -> str | None:
    if obstacle := question.joint.obstacle:
        return obstacle
    if not allowance.part(allowance.seconds / 2).allows(question.joint.cost):
        return "variable elimination would take too much of the budget"
    return None
