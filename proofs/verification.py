"""One run of `exact verify`: the claims' results, and what Coq has to say of them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from exact.errors import BudgetError
from exact.runtime.budget import paused
from exact.runtime.progress import track
from proofs import catalogue, formal
from proofs.checking.checker import check, error_words
from proofs.checking.claims import Claim, Flaw
from proofs.checking.results import Result
from proofs.formal import FormalCheck, Statement


@dataclass(frozen=True)
class Listing:
    """Claims that have not been checked."""

    claims: Sequence[Claim]


@dataclass(frozen=True)
class Verification:
    """`statements` are all that Coq's sources have. `kernel` is None unless Coq was run on them."""

    results: Sequence[Result]
    statements: Sequence[Statement]
    kernel: FormalCheck | None = None

    def statements_of(self, result: Result) -> list[Statement]:
        """Those in Coq that stand under the id of `result`'s claim."""
        claim = result.claim
        return [each for each in self.statements if each.claim == claim.id and not claim.is_users]

    @property
    def kernel_accepted(self) -> bool:
        """Whether Coq was run, and found nothing wrong."""
        return self.kernel is not None and self.kernel.passed

    @property
    def passed(self) -> bool:
        """Whether every verdict is as expected, and Coq, if it was run, found nothing wrong."""
        as_expected = all(result.as_expected for result in self.results)
        return as_expected and (self.kernel is None or self.kernel.passed)

    @property
    def flaws(self) -> dict[Flaw, int]:
        """How many of the statements read from the paper are false, by what that amounts to."""
        counts = Counter(result.flaw for result in self.results)
        return {flaw: counts[flaw] for flaw in Flaw}


@dataclass(frozen=True)
class PrintedFigures:
    """A verification, shown as the paper's numbers beside the true ones, to so many `digits`."""

    verification: Verification
    digits: int | None = None


def verify_all(claims: Sequence[Claim], with_coq: bool = False) -> Verification:
    """Decide `claims`. If `with_coq`, also build and audit every Coq proof.

    Raises `MissingCoqError` if that needs a Coq which is not installed, and `BudgetError`.

    >>> run = verify_all([catalogue.claim_named("ex-4.2-odds")])
    >>> run.passed, run.flaws[Flaw.ERROR], run.kernel_accepted
    (True, 1, False)
    """
    statements = formal.statements()
    kernel = _run_coq(statements) if with_coq else None
    results = [
        check(claim) if claim.is_users else catalogue.verify(claim.id)
        for claim in track(claims, "claims")
    ]
    return Verification(results, statements, kernel)


def _run_coq(statements: tuple[Statement, ...]) -> FormalCheck:
    # Coq has a time limit of its own for each file.
    with paused():
        toolchain = formal.require_coq()
        try:
            return formal.check()
        except BudgetError:
            raise
        except Exception as error:  # The engine's, say, as it computes the small cases.
            problem = f"the formal check stopped with {error_words(error)}"
            return FormalCheck(statements, toolchain, (problem,))
