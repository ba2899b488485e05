"""What the checker found out about a claim."""

from dataclasses import dataclass

from proofs.checking.claims import Claim, Flaw, Verdict
from proofs.checking.outcomes import Figure, Method

LAST_LINK = "These steps add up to the statement, and their symbols cover its hypotheses."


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
    `is_general` says that some step did algebra in a variable.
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
    is_general: bool

    @property
    def is_sketch(self) -> bool:
        """Whether it is sympy's algebra, which only words tie to the statement."""
        return self.method is Method.SYMBOLIC and not self.is_cross_check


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
        mended |= self.claim.is_users  # Only our own false claims must have a correction.
        settled = self.verdict is not Verdict.UNDECIDED and (mended or not self.counterexample)
        return settled and self.verdict is self.claim.expect

    @property
    def own_evidence(self) -> list[Evidence]:
        """That of the statement itself, without the cross-checks."""
        return [each for each in self.evidence if not each.is_cross_check]

    @property
    def is_sketch(self) -> bool:
        """Whether some part of the statement has a sketch."""
        return any(each.is_sketch for each in self.evidence)

    @property
    def unchecked_links(self) -> list[str]:
        """Every part of the reasoning that no machine checked."""
        steps = (step for each in self.own_evidence for step in each.steps)
        argued = list(dict.fromkeys(step.what for step in steps if not step.mechanical))
        return [*argued, LAST_LINK] if self.is_sketch else argued

    @property
    def further_counterexamples(self) -> list[Failure]:
        """Those of the statement's other checks."""
        found = (each.counterexample for each in self.own_evidence)
        return [each for each in found if each and self.counterexample not in (None, each)]

    @property
    def flaw(self) -> Flaw | None:
        """None unless the statement is false, and read from the paper."""
        return self.claim.flaw if self.verdict is Verdict.FALSE and not self.claim.ours else None

    @property
    def figures(self) -> list[Figure]:
        return [figure for each in self.evidence for figure in each.figures]
