"""The checker, on claims whose verdicts are known."""

from dataclasses import replace

import pytest
import sympy

from exact import BudgetError
from exact.values.algebra.polynomial_signs import POSITIVE
from proofs.checking.checker import check
from proofs.checking.claims import Claim, Hypothesis, Verdict, claim
from proofs.checking.obligations import Argued, Equal, Identity, Less, Positive, Sign
from proofs.checking.outcomes import Method
from proofs.checking.results import LAST_LINK
from proofs.setting import NOISY, pair, tie_advantages

SIZES = {"n": range(1, 6)}
N = sympy.Symbol("N", integer=True, positive=True)


def made(body, **settings):
    return claim("test", "A statement.", **settings)(body)


def test_a_true_claim_holds_over_its_stated_range():
    result = check(made(lambda n: Less("n < 2^n", n, 2**n), over=SIZES))
    assert (result.verdict, result.method, result.as_expected) == ("holds", "exhaustive", True)
    assert (result.evidence[0].cases, result.evidence[0].scope) == (5, "N from 1 to 5")


def test_the_expectation_has_no_say_in_the_verdict():
    for expected in Verdict:
        result = check(made(lambda: Less("true", 1, 2), expect=expected))
        assert result.verdict is Verdict.HOLDS
        assert result.as_expected == (expected is Verdict.HOLDS)


def test_a_false_claim_gets_its_smallest_case_and_command():
    result = check(made(lambda n: Less("n² < 9", n * n, 9), over=SIZES, reproduce="exact -n {n}"))
    assert result.verdict is Verdict.FALSE
    assert (result.counterexample.case, result.counterexample.command) == ("N = 3", "exact -n 3")


def test_a_false_claim_is_as_expected_only_with_a_passing_correction():
    wrong = made(lambda: Less("wrong", 2, 1), expect=Verdict.FALSE)
    assert not check(wrong).as_expected
    assert not check(wrong, check(wrong)).as_expected
    assert check(wrong, check(made(lambda: Less("right", 1, 2)))).as_expected


def test_a_slip_is_a_misprint_only_if_it_fails_and_its_correction_passes():
    slip, right = (
        made(lambda: Less("wrong", 2, 1), misprint=True),
        made(lambda: Less("right", 1, 2)),
    )
    assert check(slip, check(right)).verdict is Verdict.MISPRINT
    assert check(slip).verdict is Verdict.FALSE
    assert check(replace(right, misprint=True), check(right)).verdict is Verdict.HOLDS


@pytest.mark.parametrize(
    "least, bound, verdict, case",
    [(3, 2, "holds-with-hypothesis", "N = 1"), (3, 0, "holds", None), (2, 2, "false", "N = 1")],
)
def test_a_missing_hypothesis_must_be_needed_and_enough(least, bound, verdict, case):
    needs = Hypothesis("N is large", lambda n: n >= least)
    result = check(made(lambda n: Less("large", bound, n), over=SIZES, needs=needs))
    assert (result.verdict, result.exception and result.exception.case) == (verdict, case)


@pytest.mark.parametrize(
    "empty",
    [
        made(lambda n: Less("true", 1, 2), over={"n": []}),
        made(lambda n: Less("true", 1, 2), over=SIZES, given=[Hypothesis("no", lambda n: n > 9)]),
        made(lambda n: Less("true", 1, 2), over=SIZES, needs=Hypothesis("no", lambda n: n > 9)),
        made(lambda n: [], over=SIZES),
        made(lambda: Argued("Clearly.")),
        Claim("test", "No checks at all."),
    ],
)
def test_a_claim_that_checked_nothing_fails(empty):
    result = check(replace(empty, expect=Verdict.UNDECIDED))
    assert result.verdict is Verdict.UNDECIDED and not result.as_expected


def test_an_empty_cross_check_fails_too():
    proved = made(lambda: Positive("2N > 0", 2 * N))
    proved.cross_check({"n": []})(lambda n: Less("true", 1, 2))
    assert check(proved).verdict is Verdict.UNDECIDED


def test_what_sympy_cannot_decide_is_undecided():
    result = check(made(lambda: Positive("Bertrand", sympy.primepi(2 * N) - sympy.primepi(N))))
    assert result.verdict is Verdict.UNDECIDED and "Bertrand" in result.reason


def test_a_proof_of_the_wrong_formula_does_not_pass():
    proved = made(lambda: Identity("the step", (N + 1) ** 2 - N**2, 2 * N + 1))
    proved.cross_check(SIZES)(lambda n: Equal("the sum is n²", sum(range(n + 1)), n * n))
    assert check(proved).verdict is Verdict.FALSE


def test_a_refutation_by_the_wrong_formula_does_not_pass():
    refuted = made(lambda: Identity("the step", N**2, N))
    refuted.cross_check(SIZES)(lambda n: Equal("the sum is n²", sum(range(n + 1)), n * n))
    assert check(refuted).verdict is Verdict.UNDECIDED


def test_the_method_is_the_weakest_that_the_statement_rests_on():
    proved = made(lambda: Positive("2N > 0", 2 * N))
    proved.cross_check(SIZES)(lambda n: Less("n > 0", 0, n))
    assert check(proved).method is Method.SYMBOLIC
    proved.also()(lambda: Sign("ER", tie_advantages("er", 2, 1, 2)[0], POSITIVE, NOISY))
    assert check(proved).method is Method.POLYNOMIAL
    proved.also(SIZES)(lambda n: Less("n > 0", 0, n))
    assert check(proved).method is Method.EXHAUSTIVE


def test_algebra_on_a_grid_is_not_a_proof_for_all_n():
    assert check(made(lambda n: Positive("N^n", N**n), over=SIZES)).method is Method.POLYNOMIAL


@pytest.mark.parametrize(
    "body, named",
    [
        (lambda: [True], "TypeError"),
        (lambda: Less("a score that ER lacks", 1, pair("er", 2, 1, 2, "4/5").odds(7, 0)), "7"),
        (lambda: Less("a measure that is gone", 1, pair("gone", 2, 1, 2, 1).odds(0, 0)), "gone"),
    ],
)
def test_an_error_inside_a_claim_leaves_it_undecided(body, named):
    result = check(made(body, expect=Verdict.UNDECIDED))
    assert result.verdict is Verdict.UNDECIDED and not result.as_expected
    assert named in result.reason and "\n" not in result.reason


@pytest.mark.parametrize("stop", [BudgetError, KeyboardInterrupt])
def test_a_spent_budget_or_an_interrupt_is_not_swallowed(stop):
    def body():
        raise stop

    with pytest.raises(stop):
        check(made(body))


def test_a_sketch_lists_its_unchecked_links():
    sketch = check(made(lambda: [Argued("Clearly."), Positive("2N > 0", 2 * N)]))
    assert sketch.is_sketch and sketch.unchecked_links == ["Clearly.", LAST_LINK]
    finite = check(made(lambda n: Less("n > 0", 0, n), over=SIZES))
    assert not finite.is_sketch and finite.unchecked_links == []


def test_only_a_false_statement_of_the_paper_has_a_flaw():
    wrong = made(lambda: Less("wrong", 2, 1))
    assert check(wrong).flaw == "error"
    assert check(replace(wrong, ours=True)).flaw is None
    assert check(made(lambda: Less("right", 1, 2), repeats="other")).flaw is None
