"""Results as JSON."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from exact.reports import serialize
from proofs.checking.claims import Claim
from proofs.checking.results import Failure, Result
from proofs.formal import Statement
from proofs.reports import source
from proofs.verification import Listing, PrintedFigures, Verification


@serialize.register
def _listing(listing: Listing) -> dict[str, Any]:
    return {"claims": list(map(_claim, listing.claims)), "method": "none"}


@serialize.register
def _verification(run: Verification) -> dict[str, Any]:
    claims = []
    for result in run.results:
        stated = run.statements_of(result)
        claims.append(_result(result) | ({"formal": _formal(stated, run)} if stated else {}))
    kernel = run.kernel
    return {
        "claims": claims,
        "method": "per claim",
        "flaws": run.flaws,
        "kernel": kernel
        and {
            "passed": kernel.passed,
            "problems": list(kernel.problems),
            "coq_version": kernel.toolchain.coq_version,
            "mathcomp_version": kernel.toolchain.release.mathcomp,
            "compared": kernel.compared,
            "at_full_size": kernel.at_full_size,
            "reused": list(kernel.reused),
        },
    }


@serialize.register
def _figures(figures: PrintedFigures) -> dict[str, Any]:
    return _verification(figures.verification)


def _claim(claim: Claim) -> dict[str, Any]:
    return {
        "id": claim.id,
        "source": source(claim),
        "statement": claim.statement,
        "expected": claim.expect,
    }


def _result(result: Result) -> dict[str, Any]:
    claim = result.claim
    return _claim(claim) | {
        "verdict": result.verdict,
        "method": result.method,
        "as_expected": result.as_expected,
        "flaw": result.flaw,
        "repeats": claim.repeats,
        "sketch": result.is_sketch,
        "unchecked_links": result.unchecked_links,
        "given": [hypothesis.text for hypothesis in claim.given],
        "needs": claim.needs.text if claim.needs else None,
        "needed_at": _failure(result.exception),
        "counterexample": _failure(result.counterexample),
        "further_counterexamples": list(map(_failure, result.further_counterexamples)),
        "correction": claim.correction,
        "note": result.reason or claim.note or None,
        "checks": [
            {
                "cross_check": each.is_cross_check,
                "method": each.method,
                "scope": each.scope,
                "cases": each.cases,
                "steps": [asdict(step) for step in each.steps],
            }
            for each in result.evidence
        ],
        "figures": [vars(figure) for figure in result.figures],
    }


def _failure(failure: Failure | None) -> dict[str, Any] | None:
    return asdict(failure) if failure else None


def _formal(statements: Sequence[Statement], run: Verification) -> dict[str, Any]:
    return {
        "theorems": [each.theorem for each in statements if each.has_proof],
        "checked": run.kernel_accepted,
        "reused": bool(run.kernel and run.kernel.reused),
        "statements": [
            {
                "name": each.name,
                "theorem": each.theorem if each.has_proof else None,
                "refutes": each.refutes,
                "summary": each.summary,
                "text": each.text,
                "auxiliary": list(each.auxiliary),
            }
            for each in statements
        ],
    }
