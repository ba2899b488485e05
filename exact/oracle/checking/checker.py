"""The check of one implementation, from starting its program to the findings."""

import os
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cache
from typing import Any

from exact.errors import BudgetError, InputError, argument, quoted
from exact.oracle.checking import tables
from exact.oracle.checking.findings import Check, CheckFinding, Finding
from exact.oracle.checking.functions import FunctionProgram
from exact.oracle.checking.offers import GROUPS, Offer, chosen_offers, listed_words
from exact.oracle.checking.process import Program
from exact.oracle.checking.protocol import AbsentError, Greeting, Respondent
from exact.oracle.checking.surveys import Survey
from exact.oracle.checking.targets import Target, target
from exact.oracle.checking.verdicts import ask_score, examine
from exact.runtime import budget
from exact.values import Number, as_fraction, as_integer

DEFAULT_TIMEOUT = 60
_SHARE_FOR_ASKING = 0.6
_SHARE_FOR_CHECKING = 0.95


@budget.job()
def check(
    library: str | os.PathLike[str] | Callable[..., Any] | None = None,
    *,
    command: str | Sequence[str] | None = None,
    what: str | Iterable[str] | None = None,
    scores: str | Iterable[str] | None = None,
    cases: Number | None = None,
    interpreter: str | None = None,
    seed: Number = 0,
    timeout: Number = DEFAULT_TIMEOUT,
) -> Check:
    """Hold another implementation against the exact answers.

    Args:
        library: "pgmpy", "pyagrum", "causal-learn", "scikit-learn", "bnlearn", the path of an
            adapter file in Python, or one function as an adapter would define it.
        command: In place of `library`, a program that speaks the checker's protocol.
        what: A list of "scores", "graphs", "search", "networks" and single checks, or "all". By
            default it is the scores, or all if none is offered. For a function, it names the one
            check that the function answers, such as "cpdag" or "best/bic".
        scores: The scores to check, and to search by; by default all that are offered.
        cases: The most cases for each check beyond scores, in place of the adapter's own limits.
        interpreter: The Python or Rscript that has the library.
        seed: The seed of the larger cases, which are drawn at random.
        timeout: The time limit of one answer, in seconds. A function has none.

    Returns:
        A `Check`, with a `Finding` for each score and a `CheckFinding` for each other check.

    Raises:
        InputError: The program cannot be started, or does not greet as the protocol asks.
        MissingExtraError: The library is not installed.
        BudgetError: The time is spent, or the program and its children pass the memory budget.

    >>> def no_edges(score, cardinalities, rows, alpha):
    ...     return []
    >>> check(no_edges, what="best/bic", cases=10)["best/bic"].verdict
    'wrong'
    """
    under_test = target(library, command, interpreter)
    with prepared(under_test, what, scores, cases, seed, timeout) as examination:
        return examination.run()


@dataclass(frozen=True)
class Examination:
    """A program that has greeted, and has not yet been asked for the `scores` or the `offers`.

    The groups in `absent` were asked for, but the program offers nothing of them.
    """

    program: Respondent
    target: Target
    scores: Sequence[str]
    offers: Sequence[Offer]
    absent: tuple[str, ...]
    most_cases: int | None
    seed: int

    def run(self) -> Check:
        program, greeting, started = self.program, self.program.greeting, time.monotonic()
        answers_for = cache(lambda score: ask_score(program, score, tables.cases(self.seed)))
        survey = Survey(program, self.target, lambda score: answers_for(score).judge)
        end = started + _SHARE_FOR_ASKING * budget.current_limits().seconds
        findings: list[Finding] = []
        surveyed: list[CheckFinding] = []
        try:
            with budget.ending_early(_SHARE_FOR_CHECKING):
                for score in self.scores:
                    findings.append(examine(program, self.target, answers_for(score)))
                for at, offer in enumerate(self.offers):
                    # A check may take three even shares of what is left, since most need far less.
                    seconds = (end - time.monotonic()) * 3 / (len(self.offers) - at + 2)
                    most = self.most_cases or greeting.most_cases.get(str(offer))
                    surveyed.append(survey.run(offer, self.seed, most, max(seconds, 1)))
        except BudgetError:
            spent = time.monotonic() - started > _SHARE_FOR_ASKING * budget.current_limits().seconds
            if not spent or not (findings or surveyed):
                raise
        left = (*self.scores[len(findings) :], *map(str, self.offers[len(surveyed) :]))
        found = tuple(findings), tuple(surveyed), left, self.absent
        return Check(greeting.name, greeting.version, self.seed, *found)


@contextmanager
def prepared(
    under_test: Target,
    what: str | Iterable[str] | None,
    scores: str | Iterable[str] | None,
    cases: Number | None,
    seed: Number,
    timeout: Number,
) -> Iterator[Examination]:
    """Start the program, and end it with the block."""
    seed, seconds = as_integer(seed, "the seed"), as_fraction(timeout, "the timeout")
    if not 0 < seconds <= 10**6:
        raise InputError("the timeout must be above 0 and at most 1e6 seconds")
    most = None if cases is None else as_integer(cases, argument("cases"), 1)
    words = None if what is None else listed_words(what)
    wanted = None if scores is None else listed_words(scores)
    with ExitStack() as running:
        program: Respondent
        if under_test.function:
            program = FunctionProgram(under_test.function, wanted or [], words or [])
        else:
            try:
                program = running.enter_context(Program(under_test.arguments, float(seconds)))
            except AbsentError as absence:
                raise under_test.absent or absence from None
        yield Examination(
            program, under_test, *_chosen(words, wanted, program.greeting), most, seed
        )


def _chosen(
    what: list[str] | None, scores: list[str] | None, greeting: Greeting
) -> tuple[list[str], list[Offer], tuple[str, ...]]:
    """The scores and the other checks to run, and the groups of which there are none."""
    if what is None:
        what = ["scores" if greeting.scores else "all"]
    offers = chosen_offers(what, greeting.checks)
    own = list(greeting.scores) if {"scores", "all"}.intersection(what) else []
    present = {offer.what for offer in offers} | ({"scores"} if own else set())
    absent = tuple(word for word in what if word in ("scores", *GROUPS) and word not in present)
    if scores is None:
        return own, offers, absent
    known = list(dict.fromkeys([*own, *(offer.score for offer in offers if offer.score)]))
    for score in scores or [""]:
        if score not in known:
            choices = f"there are {', '.join(known)}" if known else "these checks take none"
            raise InputError(f"no score {quoted(score)} to check; {choices}")
    kept = [offer for offer in offers if offer.score is None or offer.score in scores]
    return [score for score in scores if score in own], kept, absent
