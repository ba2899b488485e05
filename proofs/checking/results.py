"""What the checker found out about a claim."""

from dataclasses import dataclass

from proofs.checking.claims import Claim, Verdict
from proofs.checking.outcomes import Figure, Method


@dataclass(frozen=True)
class Failure:
    """An obligation that was false or undecided, its case, and a command that shows it."""

    case: str
    what: str
    found: str
    command: str
    method: Method

    def __str__(self) -> str:
        place = f"At {self.case}, the" if self.case else "The"
        return f"{place} check “{self.what}” finds: {self.found}."


@dataclass(frozen=True)
class Step:
    """One kind of obligation of a check. `shown` is what sympy established, or a witness."""

    what: str
    mechanical: bool
    shown: str = ""


@dataclass(frozen=True)
class Evidence:
    """One check's run. `cases` counts those within the hypotheses that had anything to decide.

    `counterexample` and `doubt` are its first false and undecided obligations within the
    hypotheses, and `exception` the first false one outside the missing hypothesis.
    """

    is_cross_check: bool
    method: Method
    scope: str
    cases: int
    steps: tuple[Step, ...]
    figures: tuple[Figure, ...]
    counterexample: Failure | None
    doubt: Failure | None
    exception: Failure | None


@dataclass(frozen=True)
class Result:
    """A verdict, and apart from it the method. `reason` says why a claim is undecided."""

    claim: Claim
    verdict: Verdict
    method: Method
    evidence: tuple[Evidence, ...] = ()
    counterexample: Failure | None = None
    exception: Failure | None = None
    correction: "Result | None" = None
    reason: str = ""

    @property
    def as_expected(self) -> bool:
        mended = self.correction is not None and self.correction.verdict.passes
        settled = self.verdict is not Verdict.UNDECIDED and (mended or not self.counterexample)
        return settled and self.verdict is self.claim.expect

    @property
    def figures(self) -> list[Figure]:
        return [figure for each in self.evidence for figure in each.figures]
