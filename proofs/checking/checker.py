"""The one checker: it runs a claim's checks and computes the verdict."""

import textwrap
from collections.abc import Iterable
from fractions import Fraction

from exact.errors import BudgetError
from exact.runtime.budget import checkpoint
from exact.values import exact_text
from proofs.checking.cases import Case, applied, case_words, cases_of, range_words
from proofs.checking.claims import Check, Claim, Verdict
from proofs.checking.decisions import decide
from proofs.checking.obligations import Argued, Obligation
from proofs.checking.outcomes import Figure, Method, Outcome, weakest
from proofs.checking.results import Evidence, Failure, Result, Step
from proofs.checking.symbolic import is_general

_Decided = list[tuple[Obligation, Outcome]]


def check(claim: Claim, correction: Result | None = None) -> Result:
    """Decide a claim. `correction` is the result of the claim that it names as its correction.

    An error inside the claim makes it undecided. Only a `BudgetError` or an interrupt is raised.
    """
    if not claim.checkable:
        return Result(claim, Verdict.NOT_CHECKABLE, Method.NONE)
    try:
        evidence = tuple(_run(claim, each) for each in claim.checks)
    except BudgetError:
        raise
    except Exception as error:
        reason = f"A check stopped with {error_words(error)}"
        return Result(claim, Verdict.UNDECIDED, Method.NONE, reason=reason)
    own = [each for each in evidence if not each.is_cross_check]
    refuting = _first(each.counterexample for each in own)
    by_engine = _first(each.counterexample for each in evidence if each.is_cross_check)
    exception = _first(each.exception for each in evidence)
    method = weakest(*(each.method for each in own))

    def undecided(reason: str) -> Result:
        return Result(claim, Verdict.UNDECIDED, method, evidence, reason=reason)

    if refuting and by_engine:
        return undecided(f"The refutation disagrees with the engine. {by_engine}")
    if failure := refuting or by_engine:
        mended = correction is not None and correction.verdict.passes
        verdict = Verdict.MISPRINT if claim.misprint and mended else Verdict.FALSE
        return Result(claim, verdict, failure.method, evidence, failure, exception, correction)
    if doubt := _first(each.doubt for each in evidence):
        return undecided(str(doubt))
    if not own or not all(each.cases for each in evidence):
        return undecided("A check had no case to decide")
    # What is cross-checked is a sketch too, unless it has a grid of its own.
    sketched = method is Method.SYMBOLIC or len(own) < len(evidence)
    if sketched and not any(each.is_general or each.scope for each in own):
        return undecided("The sketch has no step that does algebra in a variable")
    if exception:
        return Result(claim, Verdict.HOLDS_WITH_HYPOTHESIS, method, evidence, None, exception)
    sampled = any(figure.z for each in own for figure in each.figures)
    return Result(
        claim, Verdict.WITHIN_SAMPLING_ERROR if sampled else Verdict.HOLDS, method, evidence
    )


def error_words(error: Exception) -> str:
    """An error as one short line."""
    return f"{type(error).__name__}: {textwrap.shorten(str(error), 300, placeholder=' …')}"


def _run(claim: Claim, check: Check) -> Evidence:
    """Go through the cases in order, as far as the first counterexample."""
    checked: list[Case] = []
    steps: dict[Step, None] = {}  # An ordered set.
    figures: list[Figure] = []
    methods: set[Method] = set()
    counterexample = doubt = exception = None
    general = False
    for case in cases_of(check.over):
        checkpoint()
        if not all(hypothesis.admits(case) for hypothesis in claim.given):
            continue
        if claim.needs and not claim.needs.admits(case):
            exception = exception or _failure(claim, check, case, _decided(check, case), False)
            continue
        decided = _decided(check, case)
        for obligation, outcome in decided:
            shown = outcome.found if outcome.true and not (check.over or outcome.figure) else ""
            is_mechanical = not isinstance(obligation, Argued)
            steps[Step(obligation.what, is_mechanical, shown)] = None
            figures += [outcome.figure] if outcome.figure else []
        general = general or any(is_general(obligation) for obligation, _ in decided)
        used = {outcome.method for _, outcome in decided} - {Method.NONE}
        methods |= used
        checked += [case] if used else []
        doubt = doubt or _failure(claim, check, case, decided, None)
        if counterexample := _failure(claim, check, case, decided, False):
            break
    # Algebra that is done once for each case of a grid reaches no further than the grid.
    method = weakest(*methods, *[Method.POLYNOMIAL] * bool(check.over and methods))
    return Evidence(
        check.is_cross_check,
        method,
        range_words(checked),
        len(checked),
        tuple(steps),
        tuple(figures),
        counterexample,
        doubt,
        exception,
        general,
    )


def _decided(check: Check, case: Case) -> _Decided:
    returned = applied(check.body, case)
    obligations = list(returned) if isinstance(returned, Iterable) else [returned]
    if not all(isinstance(each, Obligation) for each in obligations):
        raise TypeError("a claim must return steps such as AtMost('a ≤ b', a, b), not a <= b")
    return [
        (each, Outcome(True, Method.NONE) if isinstance(each, Argued) else decide(each))
        for each in obligations
    ]


def _failure(
    claim: Claim, check: Check, case: Case, decided: _Decided, truth: bool | None
) -> Failure | None:
    """The first obligation whose outcome is `truth`: False, or None for undecided."""
    for obligation, outcome in decided:
        if outcome.true is truth:
            typed = {name: _as_typed(value) for name, value in case.items()}
            command = check.reproduce.format(**typed) or f"exact verify {claim.id}"
            return Failure(
                case_words(case), obligation.what, outcome.found, command, outcome.method
            )
    return None


def _as_typed(value: object) -> str:
    if isinstance(value, tuple):
        return " ".join(map(_as_typed, value))
    return exact_text(value) if isinstance(value, Fraction) else str(value)


def _first(failures: Iterable[Failure | None]) -> Failure | None:
    return next(filter(None, failures), None)
