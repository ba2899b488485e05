"""The real claims, spoiled on purpose."""

from dataclasses import replace
from fractions import Fraction

import pytest
import sympy

from proofs import occupancy
from proofs.catalogue import claims, verify
from proofs.checking.cases import applied, cases_of
from proofs.checking.checker import check
from proofs.checking.decisions import decide
from proofs.checking.obligations import Equal, Identity, Less, Obligation, Positive, Sampled, Sign
from proofs.helman import s3_3_distributions, s4_3_bd_theorem_2, s4_3_bd_theorem_3, s5_2_score_order
from proofs.lemmas import N, binomial_chance, level


def spoiled(obligation):
    """The obligation with its formula perturbed or its inequality flipped, if it has one."""
    match obligation:
        case Identity():
            return replace(obligation, right=obligation.right + sympy.Rational(1, 10**9))
        case Positive(or_zero=False):
            return replace(obligation, expression=-obligation.expression)
        case Less():
            return replace(obligation, left=obligation.right, right=obligation.left)
        case Sign() if 0 not in obligation.signs:
            return replace(obligation, polynomial=-obligation.polynomial)
        case Sampled():
            return replace(obligation, printed=str(Fraction(obligation.printed) / 10))


def first_obligations(claim):
    """Those of each check's first case within the hypotheses."""
    hypotheses = [*claim.given, *filter(None, [claim.needs])]
    for each in claim.checks:
        case = next(c for c in cases_of(each.over) if all(h.admits(c) for h in hypotheses))
        returned = applied(each.body, case)
        yield from [returned] if isinstance(returned, Obligation) else returned


def test_no_spoiled_step_of_a_true_claim_passes():
    passing = [claim for claim in claims().values() if claim.expect.passes and not claim.ours]
    mutants = [spoiled(each) for claim in passing for each in first_obligations(claim)]
    mutants = list(filter(None, mutants))
    assert len(mutants) > 250
    assert [each.what for each in mutants if decide(each).true] == []


@pytest.mark.parametrize(
    "step", [Identity("1 = 1", 1, 1), Identity("N = N", N, N), Positive("N", N), Equal("1", 1, 1)]
)
def test_an_empty_sketch_of_theorem_5_3_is_undecided(step):
    theorem = claims()["thm-5.3"]
    sketch, engine = theorem.checks
    small = replace(engine, over={"n": (2,), "k2": (1,), "pr": (Fraction(4, 5),)})
    result = check(replace(theorem, checks=[replace(sketch, body=lambda: step), small]))
    assert result.verdict == "undecided" and "no step" in result.reason


def checked_with_bound(wrong, monkeypatch):
    """Whether thm-4.2-corrected passes its sketch, its engine's cases and its counted cases."""
    for module in (occupancy, s4_3_bd_theorem_2):
        monkeypatch.setattr(module, "STRAY_PURITY", wrong)
    result = check(claims()["thm-4.2-corrected"])
    assert not result.verdict.passes
    return [not (each.counterexample or each.doubt) for each in result.evidence]


@pytest.mark.parametrize(
    "last_true, passed", [(4, [False, False, False]), (100, [False, True, True])]
)
def test_a_bound_that_fails_only_for_large_y_is_caught(last_true, passed, monkeypatch):
    wrong = occupancy.STRAY_PURITY * sympy.Piecewise((1, last_true >= occupancy.Y), (0, True))
    assert checked_with_bound(wrong, monkeypatch) == passed


def test_a_bound_that_is_negative_at_few_rows_is_caught(monkeypatch):
    y = occupancy.Y
    spare = ((y - 1) / y) ** N
    wrong = 2**y * spare / (1 - y * spare)
    assert wrong.subs({y: 4, N: 4}) < 0 < occupancy.STRAY_PURITY.subs({y: 4, N: 4})
    assert checked_with_bound(wrong, monkeypatch) == [False, False, False]


def off_by_one(rows, hits, pr):
    return sympy.binomial(rows + 1, hits) * level(rows, hits, pr)


@pytest.mark.parametrize(
    "id, module, name, wrong",
    [
        ("thm-3.2", s3_3_distributions, "binomial_chance", off_by_one),
        ("thm-3.4", s3_3_distributions, "binomial_chance", off_by_one),
        ("thm-5.1-gap", s5_2_score_order, "binomial_chance", lambda *a: 2 * binomial_chance(*a)),
        ("thm-4.2-corrected", s4_3_bd_theorem_2, "STRAY_PURITY", 4**-N),
        ("ex-4.3-bd-limit", s4_3_bd_theorem_3, "UNEQUAL_RATIOS", (8 - 1 / N, N)),
    ],
)
def test_a_wrong_formula_is_caught_by_the_engine(id, module, name, wrong, monkeypatch):
    assert verify(id).as_expected
    monkeypatch.setattr(module, name, wrong)
    result = check(claims()[id])
    assert result.verdict is not claims()[id].expect
    assert any(each.is_cross_check and each.counterexample for each in result.evidence)
