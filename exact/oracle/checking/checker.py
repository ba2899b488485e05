"""The check of one implementation, from starting its program to the findings."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from exact.errors import InputError, quoted
from exact.oracle.checking import search
from exact.oracle.checking.findings import Check
from exact.oracle.checking.process import Program
from exact.oracle.checking.protocol import AbsentError
from exact.oracle.checking.targets import Target, target
from exact.oracle.checking.verdicts import examine
from exact.runtime.budget import job
from exact.values import Number, as_fraction, as_integer

DEFAULT_TIMEOUT = 60


@job()
def check(
    library: str | os.PathLike[str] | None = None,
    *,
    command: str | Sequence[str] | None = None,
    scores: Iterable[str] | None = None,
    interpreter: str | None = None,
    seed: Number = 0,
    timeout: Number = DEFAULT_TIMEOUT,
) -> Check:
    """Hold another implementation's local scores against the exact values.

    Args:
        library: "pgmpy", "pyagrum", "causal-learn", "scikit-learn", "bnlearn", or the path of an
            adapter file in Python.
        command: In place of `library`, a program that speaks the checker's protocol.
        scores: The scores to check; by default all that the implementation offers.
        interpreter: The Python or Rscript that has the library.
        seed: The seed of the larger tables, which are drawn at random.
        timeout: The time limit of one answer, in seconds.

    Returns:
        A `Check`, with a `Finding` for each score.

    Raises:
        InputError: The program cannot be started, or does not greet as the protocol asks.
        MissingExtraError: The library is not installed.
        BudgetError: The time is spent, or the program and its children pass the memory budget.

    >>> check("pgmpy", scores=["bic"])["bic"].verdict  # doctest: +SKIP
    'right'
    """
    with prepared(target(library, command, interpreter), scores, seed, timeout) as examination:
        return examination.run()


@dataclass(frozen=True)
class Examination:
    """A program that has greeted, and has not yet been asked for any of the `scores`."""

    program: Program
    target: Target
    scores: tuple[str, ...]
    seed: int

    def run(self) -> Check:
        cases, greeting = search.cases(self.seed), self.program.greeting
        findings = [examine(self.program, self.target, score, cases) for score in self.scores]
        return Check(greeting.name, greeting.version, self.seed, tuple(findings))


@contextmanager
def prepared(
    under_test: Target, scores: Iterable[str] | None, seed: Number, timeout: Number
) -> Iterator[Examination]:
    """Start the program, and end it with the block."""
    seed, seconds = as_integer(seed, "the seed"), as_fraction(timeout, "the timeout")
    if not 0 < seconds <= 10**6:
        raise InputError("the timeout must be above 0 and at most 1e6 seconds")
    try:
        with Program(under_test.arguments, float(seconds)) as program:
            yield Examination(program, under_test, _chosen(scores, program.greeting.scores), seed)
    except AbsentError as absence:
        raise under_test.absent or absence from None


def _chosen(asked: Iterable[str] | None, offered: tuple[str, ...]) -> tuple[str, ...]:
    if asked is None:
        return offered
    listed = asked.split(",") if isinstance(asked, str) else asked
    chosen = tuple(dict.fromkeys(score.strip().lower() for score in listed))
    for score in chosen or ("",):
        if score not in offered:
            raise InputError(f"no score {quoted(score)} to check; there are {', '.join(offered)}")
    return chosen
