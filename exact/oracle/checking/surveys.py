"""Asks a program every case of one check beyond local scores, and gives a verdict."""

import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from exact.oracle.checking.asking import MOST_FATAL_FAILURES, ask_all, smallest_failure
from exact.oracle.checking.blame import blame, has_wrong_cpdag
from exact.oracle.checking.conventions import Difference
from exact.oracle.checking.findings import (
    FAULTS,
    WORST_FIRST,
    CheckFinding,
    Failure,
    Lapse,
    Verdict,
)
from exact.oracle.checking.offers import Offer
from exact.oracle.checking.protocol import DECLARABLE_IN_CHECKS, Answer, Respondent
from exact.oracle.checking.scripts import Call
from exact.oracle.checking.targets import Target
from exact.oracle.checking.tasks import tasks_of
from exact.oracle.checking.tasks.graphs import PairTask
from exact.oracle.checking.tasks.searches import SearchTask
from exact.oracle.checking.tasks.task import Task
from exact.oracle.checking.verdicts import LEAST_SHARE_COMPARED, Judge
from exact.runtime.budget import checkpoint

_SHRINKING_ATTEMPTS = 200
_FEWEST_CASES = 10


class _Outcome(NamedTuple):
    """`cause` names the program's score or other check from which a fault is inherited."""

    verdict: Verdict
    cause: str | None = None


@dataclass(frozen=True)
class Survey:
    """`judge_of` examines one of the program's local scores, which a failed search may need."""

    program: Respondent
    target: Target
    judge_of: Callable[[str], Judge]

    def run(self, offer: Offer, seed: int, most: int | None, seconds: float) -> CheckFinding:
        """Asks about the first `most` cases, or as many of them as take `seconds`."""
        tasks = tasks_of(offer, seed)
        wanted = tasks[:most]
        answers = ask_all(self.program, wanted, str(offer), time.monotonic() + seconds)
        declared = self.program.greeting.conventions.get(str(offer), ())
        barred = set(DECLARABLE_IN_CHECKS) - set(declared)
        allowed = [each for each in tasks[0].conventions if each.kind not in barred]
        convention = _fitting_convention(answers, allowed)
        outcomes = {task: self._outcome(task, answers[task], convention) for task in answers}
        tally = Counter(outcome.verdict for outcome in outcomes.values())
        verdict: Verdict = next((worst for worst in WORST_FIRST if tally[worst]), "right")
        compared = len(answers) - tally["refused"]
        is_enough = compared >= min(_FEWEST_CASES, len(wanted))
        is_enough &= compared >= LEAST_SHARE_COMPARED * len(answers)
        differences = [convention] if convention else []
        if tally["other-convention"]:
            scored = self.judge_of(str(offer.score)).convention.differences
            differences += [
                each for each in scored if each.kind not in ("sign", "log base", "unit")
            ]
        if differences and is_enough and verdict in ("right", "refused"):
            verdict = "other-convention"
        faults = {outcome for outcome in outcomes.values() if outcome.verdict in FAULTS}
        shown = [
            self._failure(
                min((task for task in outcomes if outcomes[task] == fault), key=lambda t: t.size),
                answers,
                convention,
            )
            for fault in sorted(faults, key=lambda o: (WORST_FIRST.index(o.verdict), bool(o.cause)))
        ]
        wrong = {task: answers[task] for task in answers if outcomes[task] == _Outcome("wrong")}
        excuses = [each for each in tasks[0].conventions if each.kind in barred and wrong]
        is_fatal = sum(answer.fatal for answer in answers.values()) == MOST_FATAL_FAILURES
        return CheckFinding(
            offer=offer,
            verdict=verdict,
            asked=len(answers),
            available=len(tasks),
            failed=sum(tally[each] for each in FAULTS) + tally["approximate"],
            refused=tally["refused"],
            conventions=tuple(differences),
            undeclared=tuple(each for each in excuses if not _failing(wrong, each))[:1],
            failures=tuple(each for each in shown if isinstance(each, Failure)),
            lapse=next((each for each in shown if isinstance(each, Lapse)), None),
            inconclusive=not is_enough and verdict not in FAULTS,
            unfinished=len(answers) < len(wanted) and not is_fatal,
        )

    def _outcome(self, task: Task, answer: Answer, convention: Difference | None) -> _Outcome:
        checkpoint()
        if answer.kind != "finite":
            return _Outcome(answer.kind)
        complaint = task.complaint(answer.content, convention)
        if complaint is None:
            return _Outcome("right")
        if isinstance(task, SearchTask) and task.offer.score in self.program.greeting.scores:
            judge = self.judge_of(task.score)
            if verdict := blame(self.program, judge, task, answer.content, convention):
                return _Outcome(verdict, task.score)
        if isinstance(task, PairTask) and not convention and has_wrong_cpdag(self.program, task):
            return _Outcome("wrong", "cpdag")
        return _Outcome(complaint.verdict)

    def _failure(
        self, first: Task, known: dict[Task, Answer], convention: Difference | None
    ) -> Failure | Lapse:
        """The smallest case that fails as `first` did, in a process that has seen no other."""
        outcome = self._outcome(first, known[first], convention)
        found = smallest_failure(
            self.program,
            first,
            known[first],
            smaller=lambda each: each.smaller(),
            fails_alike=lambda each, given: self._outcome(each, given, convention) == outcome,
            attempts=_SHRINKING_ATTEMPTS,
        )
        if isinstance(found, Lapse):
            return found
        task, answer = found
        requirement = task.requirement(answer.content, convention)
        complaint = task.complaint(answer.content, convention) if answer.kind == "finite" else None
        return Failure(
            task=task,
            verdict=outcome.verdict,
            cause=outcome.cause,
            answer=answer,
            returned=complaint.words if complaint else answer.message,
            requirement=requirement,
            script=self.target.script(Call.of_task(task, requirement)),
            script_name=self.target.script_name(task.offer, outcome.verdict, bool(outcome.cause)),
        )


def _fitting_convention(
    answers: dict[Task, Answer], allowed: Sequence[Difference]
) -> Difference | None:
    """The convention under which the fewest answers fail. None is our own, and wins a tie."""
    if not allowed or not _failing(answers, None):
        return None
    return min([None, *allowed], key=partial(_failing, answers))


def _failing(answers: dict[Task, Answer], convention: Difference | None) -> int:
    failing = 0
    for task, answer in answers.items():
        checkpoint()
        failing += answer.kind == "finite" and bool(task.complaint(answer.content, convention))
    return failing
