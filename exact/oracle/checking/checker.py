"""The check of one implementation, from starting its program to the findings."""

import os
from collections.abc import Iterable, Sequence

from exact.errors import InputError, quoted
from exact.oracle.checking import search
from exact.oracle.checking.findings import Check
from exact.oracle.checking.process import Program
from exact.oracle.checking.protocol import AbsentError
from exact.oracle.checking.targets import target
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
    """Check a known `library` or an adapter file, or a `command` that speaks the protocol.

    `interpreter` is the Python or Rscript that has the library. `timeout` is the time limit of one
    answer, in seconds.
    """
    under_test = target(library, command, interpreter)
    seed, seconds = as_integer(seed, "the seed"), as_fraction(timeout, "the timeout")
    if not 0 < seconds <= 10**6:
        raise InputError("the timeout must be above 0 and at most 1e6 seconds")
    try:
        with Program(under_test.arguments, float(seconds)) as program:
            chosen = _chosen(scores, program.greeting.scores)
            cases = search.cases(seed)
            findings = [examine(program, under_test, score, cases) for score in chosen]
    except AbsentError as absence:
        raise under_test.absent or absence from None
    return Check(program.greeting.name, program.greeting.version, seed, tuple(findings))


def _chosen(asked: Iterable[str] | None, offered: tuple[str, ...]) -> tuple[str, ...]:
    if asked is None:
        return offered
    listed = asked.split(",") if isinstance(asked, str) else asked
    chosen = tuple(dict.fromkeys(score.strip().lower() for score in listed))
    for score in chosen or ("",):
        if score not in offered:
            raise InputError(f"no score {quoted(score)} to check; there are {', '.join(offered)}")
    return chosen
