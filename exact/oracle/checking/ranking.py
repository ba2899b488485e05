"""Whether a program's errors can change which of two parent sets wins."""

import math
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import Literal, TypeAlias

from exact.measures import HIGHER, named
from exact.oracle.checking.conventions import Convention, exceeds_tolerance, nats
from exact.oracle.checking.protocol import Answer, Question

Winner: TypeAlias = Literal["first", "second", "tie", "undefined"]


@dataclass(frozen=True)
class Upset:
    """Two parent sets on one table that the program orders wrongly."""

    first: Question
    second: Question
    exact: Winner
    reported: Winner

    def __str__(self) -> str:
        case, other = self.first.case, list(self.second.case.parents)
        words = {
            "first": f"{list(case.parents)} wins",
            "second": f"{other} wins",
            "tie": "they tie",
            "undefined": "they cannot be ordered",
        }
        alpha = f"; alpha {float(self.first.alpha):g}" if self.first.alpha else ""
        return (
            f"{case} against {other}{alpha}: "
            f"{words[self.exact]}, but by the answers {words[self.reported]}"
        )


def find_upset(
    answers: Mapping[Question, Answer], failing: Collection[Question], convention: Convention
) -> Upset | None:
    """The first reversed order, or else the first broken tie or lost order.

    Both sides are taken in the program's own convention, so that only its errors count.
    """
    by_table: defaultdict[object, list[Question]] = defaultdict(list)
    for question, answer in answers.items():
        if answer.kind in ("finite", "non-finite"):
            by_table[question.case.cardinalities, question.case.rows, question.alpha] += [question]
    upsets = []
    for questions in by_table.values():
        for first, second in combinations(questions, 2):
            if first not in failing and second not in failing:
                continue
            lead = convention.target(first) - convention.target(second)
            exact = "tie" if lead == 0 else _winner(first.score, lead > 0)
            values = answers[first].value, answers[second].value
            reported = _reported_winner(first, second, values, convention)
            if reported != exact:
                upsets.append(Upset(first, second, exact, reported))
    reversals = (upset for upset in upsets if {upset.exact, upset.reported} == {"first", "second"})
    return next(reversals, upsets[0] if upsets else None)


def _reported_winner(
    first: Question, second: Question, values: tuple[float, float], convention: Convention
) -> Winner:
    if not all(map(math.isfinite, values)):
        if math.isnan(gap := values[0] - values[1]):
            return "undefined"
        return _winner(first.score, (gap > 0) == (convention.scale(first) > 0))
    lead = convention.in_our_terms(first, values[0]) - convention.in_our_terms(second, values[1])
    # Rounding alone could reverse a lead within the tolerance.
    return _winner(first.score, lead > 0) if exceeds_tolerance(lead * nats(first.score)) else "tie"


def _winner(score: str, first_is_higher: bool) -> Winner:
    return "first" if first_is_higher == (named(score).better is HIGHER) else "second"
