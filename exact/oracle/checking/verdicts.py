"""Asks a program for one score on every case, and gives a verdict on the answers."""

import math
import sys
from collections import Counter
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

from flint import arb

from exact.measures import named
from exact.oracle.cases import Case, size
from exact.oracle.checking.asking import ask_all, smallest_failure
from exact.oracle.checking.conventions import Convention, exceeds_tolerance
from exact.oracle.checking.findings import FAULTS, WORST_FIRST, Example, Finding, Lapse, Verdict
from exact.oracle.checking.inference import infer_convention
from exact.oracle.checking.protocol import Answer, Question, Respondent
from exact.oracle.checking.ranking import find_upset
from exact.oracle.checking.scripts import Call
from exact.oracle.checking.shrinking import smaller_cases
from exact.oracle.checking.targets import Target
from exact.values import working_precision

ALPHAS = (Fraction(1), Fraction(10), Fraction(5, 2))
BITS = 128
_SHRINKING_ATTEMPTS = 300
# A library for binary variables alone answers about a third of the cases.
LEAST_SHARE_COMPARED = Fraction(1, 10)


@dataclass(frozen=True)
class Judge:
    convention: Convention
    approximation: str | None

    def __call__(self, question: Question, answer: Answer) -> Verdict:
        if answer.kind != "finite":
            return answer.kind
        if not exceeds_tolerance(self.convention.error(question, answer.value)):
            return "right"
        error = abs(answer.value - self.convention.predicted(question))
        return "wrong" if error > self.tolerance(question, answer) else "approximate"

    def tolerance(self, question: Question, answer: Answer) -> arb:
        return self.convention.tolerance(question, answer.bound if self.approximation else None)


class ScoreAnswers(NamedTuple):
    """All the `answers` for one `score`, the convention `inferred` from them, and their `judge`."""

    score: str
    answers: dict[Question, Answer]
    inferred: Convention
    judge: Judge


def ask_score(program: Respondent, score: str, cases: list[Case]) -> ScoreAnswers:
    alphas = ALPHAS if "alpha" in named(score).options else (None,)
    questions = [Question(score, case, alpha) for case in cases for alpha in alphas]
    answers = ask_all(program, list(dict.fromkeys(questions)), score)
    greeting = program.greeting
    with working_precision(BITS):
        inferred = infer_convention(score, _finite(answers))
    convention = inferred.as_declared(greeting.conventions.get(score, ()))
    return ScoreAnswers(
        score, answers, inferred, Judge(convention, greeting.approximations.get(score))
    )


def examine(program: Respondent, target: Target, answered: ScoreAnswers) -> Finding:
    score, answers, inferred, judge = answered
    values, convention = _finite(answers), judge.convention
    with working_precision(BITS):
        outcomes = {question: judge(question, answer) for question, answer in answers.items()}
        tally = Counter(outcomes.values())
        verdict: Verdict = next((worst for worst in WORST_FIRST if tally[worst]), "right")
        conclusive = len(values) >= LEAST_SHARE_COMPARED * len(answers)
        if convention.differences and conclusive and verdict in ("right", "refused"):
            verdict = "other-convention"
        failing = {q for q, outcome in outcomes.items() if outcome not in ("right", "refused")}
        example: Example | Lapse | None = None
        if verdict in WORST_FIRST:
            question = min(
                (q for q in answers if outcomes[q] == verdict), key=lambda q: size(q.case)
            )
            example = _example(program, target, judge, question, answers[question])
        errors = [abs(float(convention.error(*answer))) for answer in values.items()]
        return Finding(
            score=score,
            verdict=verdict,
            asked=len(answers),
            failed=len(failing),
            refused=tally["refused"],
            conventions=convention.differences,
            approximation=judge.approximation,
            largest_error=min(max(errors), sys.float_info.max) if errors else None,
            smallest=example if isinstance(example, Example) else None,
            failures=tuple((kind, tally[kind]) for kind in WORST_FIRST[:-1] if tally[kind]),
            upset=None if verdict == "crashed" else find_upset(answers, failing, convention),
            undeclared=tuple(d for d in inferred.differences if d not in convention.differences),
            unbounded=sum(outcomes[q] == "wrong" and answers[q].bound is None for q in answers)
            if judge.approximation
            else 0,
            inconclusive=not conclusive and verdict not in FAULTS,
            lapse=example if isinstance(example, Lapse) else None,
        )


def _finite(answers: dict[Question, Answer]) -> dict[Question, float]:
    return {q: answer.value for q, answer in answers.items() if answer.kind == "finite"}


def _example(
    program: Respondent, target: Target, judge: Judge, question: Question, answer: Answer
) -> Example | Lapse:
    """The smallest table that fails as `question` did, in a process that has seen no other."""
    verdict, convention = judge(question, answer), judge.convention
    found = smallest_failure(
        program,
        question,
        answer,
        smaller=lambda each: (replace(each, case=case) for case in smaller_cases(each.case)),
        fails_alike=lambda each, given: judge(each, given) == verdict,
        attempts=_SHRINKING_ATTEMPTS,
        can_judge=lambda each: convention.applies_to(each.case),
        confirm=verdict in FAULTS,
    )
    if isinstance(found, Lapse):
        return found
    smallest, returned = found
    predicted = float(convention.predicted(smallest))
    # The script of an approximation shows that it is inexact, and that of a fault the fault.
    excused = judge.tolerance(smallest, returned)
    tolerance = float(excused if verdict in FAULTS else convention.tolerance(smallest))
    # Where no answer of this width was finite, the graph prior's share of the value is unknown.
    if not convention.applies_to(smallest.case):
        tolerance = math.inf
    script = target.script(Call.of_score(smallest, predicted, tolerance))
    name = target.script_name(question.score)
    return Example(smallest, returned, predicted, script, name)
