"""Puts requests to a program that may crash: a whole list, or ever smaller ones that fail."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from exact.oracle.checking.findings import Lapse
from exact.oracle.checking.protocol import Answer, Request, Respondent
from exact.oracle.checking.shrinking import shrink
from exact.runtime.progress import track

Asked = TypeVar("Asked", bound=Request)

# Each fatal failure costs a restart, and perhaps a whole time limit.
MOST_FATAL_FAILURES = 2


def ask_all(
    program: Respondent, requests: Sequence[Asked], label: str, deadline: float = math.inf
) -> dict[Asked, Answer]:
    """The answers in order, until the program has died too often or the `deadline` has passed."""
    answers, fatal = {}, 0
    for request in track(requests, label):
        answers[request] = program.ask(request)
        fatal += answers[request].fatal
        if fatal == MOST_FATAL_FAILURES or time.monotonic() > deadline:
            break
    return answers


def smallest_failure(
    program: Respondent,
    first: Asked,
    answer: Answer,
    *,
    smaller: Callable[[Asked], Iterator[Asked]],
    fails_alike: Callable[[Asked, Answer], bool],
    attempts: int,
    can_judge: Callable[[Asked], bool] = lambda _: True,
    confirm: bool = True,
) -> tuple[Asked, Answer] | Lapse:
    """The smallest request that fails as `first` did with its `answer`, and its own answer.

    With `confirm`, it must also fail in a process that has seen no other request. If not even
    `first` does, the result is a Lapse.
    """
    answers = {first: answer}

    def fails(request: Asked) -> bool:
        answers[request] = program.ask(request)
        return fails_alike(request, answers[request])

    def is_a_step(request: Asked) -> bool:
        fatal = sum(each.fatal for each in answers.values())
        return can_judge(request) and fatal <= MOST_FATAL_FAILURES and fails(request)

    def fails_alone(request: Asked) -> bool:
        if answers[request].turn <= 1:
            return True
        program.stop()
        return fails(request)

    smallest = shrink(first, smaller, is_a_step, attempts)
    if confirm and not fails_alone(smallest):
        if smallest == first or not fails_alone(first):
            return Lapse(first, answer, answers[first])
        smallest = first
    return smallest, answers[smallest]
