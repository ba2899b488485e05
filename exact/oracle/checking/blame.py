"""Whether an answer failed by itself, or through the program's local scores or its CPDAGs."""

from typing import Any

from exact.measures import named
from exact.oracle.checking.conventions import Difference
from exact.oracle.checking.findings import FAULTS, Verdict
from exact.oracle.checking.offers import Offer
from exact.oracle.checking.protocol import Respondent
from exact.oracle.checking.tasks.graphs import CpdagTask, PairTask
from exact.oracle.checking.tasks.searches import SearchTask
from exact.oracle.checking.verdicts import BITS, Judge
from exact.scoring.fixed_point import UNIT
from exact.scoring.merits import direction
from exact.values import ball_ends, working_precision


def blame(
    program: Respondent, judge: Judge, task: SearchTask, answer: Any, convention: Difference | None
) -> Verdict | None:
    """The verdict that the scores earn, if they explain a failed `answer`; else None."""
    families = task.families()
    scores = {family: program.ask(question) for family, question in families.items()}
    if any(score.kind == "refused" for score in scores.values()):
        return None
    if any(score.kind != "finite" for score in scores.values()):
        return "wrong"
    sign, reported = direction(named(task.score)), judge.convention
    with working_precision(BITS):
        merits = {}
        for family, question in families.items():
            value = (scores[family].value - reported.shift(question)) / reported.scale(question)
            merits[family] = sign * round(ball_ends(value)[0] * UNIT)
        # A graph prior is known only for the widths of the tables that it was fitted on.
        verdicts = {judge(q, scores[f]) for f, q in families.items() if reported.applies_to(q.case)}
    if task.complaint(answer, convention, merits):
        return None
    if verdicts.intersection(FAULTS):
        return "wrong"
    if "approximate" in verdicts:
        return "approximate"
    # Scores that are right to the tolerance can still add up to a gap just past it.
    return "other-convention" if reported.redefinition or reported.graph_prior else "right"


def has_wrong_cpdag(program: Respondent, task: PairTask) -> bool:
    """Whether the program has the wrong CPDAG for either of the two DAGs."""
    offer = Offer("cpdag")
    if offer not in program.greeting.checks:
        return False
    questions = (CpdagTask(offer, parents) for parents in (task.first, task.second))
    return any(question.complaint(program.ask(question).content) for question in questions)
