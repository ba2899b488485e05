"""A claim: a statement, its hypotheses, and the checks that return its obligations."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TypeAlias

from proofs.checking.cases import Case, Grid, applied, parameters
from proofs.checking.obligations import Obligation

Body: TypeAlias = Callable[..., Obligation | Iterable[Obligation]]


class Verdict(StrEnum):
    HOLDS = "holds"
    HOLDS_WITH_HYPOTHESIS = "holds-with-hypothesis"
    WITHIN_SAMPLING_ERROR = "within-sampling-error"
    FALSE = "false"
    MISPRINT = "misprint"
    NOT_CHECKABLE = "not-checkable"
    UNDECIDED = "undecided"

    @property
    def passes(self) -> bool:
        return self in (Verdict.HOLDS, Verdict.HOLDS_WITH_HYPOTHESIS, Verdict.WITHIN_SAMPLING_ERROR)


class Flaw(StrEnum):
    """What a false statement of the paper amounts to. Only an `ERROR` counts as one of its own."""

    ERROR = "error"
    REPEAT = "repeat"
    SLIP = "slip"
    BROAD_READING = "broad-reading"


@dataclass(frozen=True)
class Hypothesis:
    """A condition on the parameters that `test` names.

    A check without those parameters is taken to build the condition into its symbols or its
    interval of pr.
    """

    text: str
    test: Callable[..., bool]

    def admits(self, case: Case) -> bool:
        return not set(parameters(self.test)) <= set(case) or applied(self.test, case)


@dataclass(frozen=True)
class Check:
    """`body` gives the obligations of each case of `over`.

    `reproduce` is a command with a `{parameter}` for each value of a case that it needs.
    A cross-check ties a proof's formulas to the engine, and has no say in the claim's method.
    """

    body: Body
    over: Grid
    reproduce: str = ""
    is_cross_check: bool = False


@dataclass(eq=False)
class Claim:
    """Made by `claim`, or directly and without checks for a remark that cannot be checked."""

    id: str
    statement: str
    expect: Verdict = Verdict.HOLDS
    given: Sequence[Hypothesis] = ()
    needs: Hypothesis | None = None
    correction: str | None = None
    misprint: bool = False
    ours: bool = False
    checkable: bool = True
    note: str = ""
    checks: list[Check] = field(default_factory=list)
    flaw: Flaw = Flaw.ERROR
    repeats: str | None = None
    is_users: bool = False

    def also(self, over: Grid | None = None, reproduce: str = "") -> Callable[[Body], Body]:
        """Decorates the check of a further part of the statement."""
        return self._adding(over, reproduce, is_cross_check=False)

    def cross_check(self, over: Grid | None = None, reproduce: str = "") -> Callable[[Body], Body]:
        """Decorates a check that holds the statement or its formulas against the engine."""
        return self._adding(over, reproduce, is_cross_check=True)

    def _adding(
        self, over: Grid | None, reproduce: str, is_cross_check: bool
    ) -> Callable[[Body], Body]:
        def add(body: Body) -> Body:
            self.checks.append(Check(body, over or {}, reproduce, is_cross_check))
            return body

        return add


def claim(
    id: str,
    statement: str,
    *,
    expect: Verdict = Verdict.HOLDS,
    over: Grid | None = None,
    given: Sequence[Hypothesis] = (),
    needs: Hypothesis | None = None,
    reproduce: str = "",
    correction: str | None = None,
    misprint: bool = False,
    flaw: Flaw = Flaw.ERROR,
    repeats: str | None = None,
    ours: bool = False,
    note: str = "",
) -> Callable[[Body], Claim]:
    """Decorates a claim's first check.

    `over` is the grid, smallest values first, and `reproduce` a command that shows a case.
    The result's `also` and `cross_check` add further checks.

    `given` are the statement's own hypotheses, and `needs` one that it leaves out. `correction`
    is the id of the claim that mends a false one, and `misprint` says that a failure would be one
    of typing. `flaw` is what it amounts to if it is false, unless it `repeats` the error of the
    claim with that id. `ours` marks a statement that is not the paper's. `expect` is compared with
    the verdict, and never used to reach it.
    """

    def define(body: Body) -> Claim:
        return Claim(
            id,
            statement,
            expect,
            given,
            needs,
            correction,
            misprint,
            ours,
            note=note,
            checks=[Check(body, over or {}, reproduce)],
            flaw=Flaw.REPEAT if repeats else flaw,
            repeats=repeats,
        )

    return define
