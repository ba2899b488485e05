"""Section 3.1: violations of complexity coherence."""

from collections.abc import Iterator
from fractions import Fraction

from exact.measures import HIGHER, named
from proofs.checking.claims import Flaw, Hypothesis, Verdict, claim
from proofs.checking.obligations import AtMost, Equal, Identity, Less, Not, Obligation, Positive
from proofs.helman.s3_1_coherence import (
    BAYES,
    BOTH_POSSIBLE,
    J2,
    POSTERIOR,
    POSTERIOR2,
    R2,
    SCORE_PAIRS,
    J,
    R,
    Scores,
)
from proofs.lemmas import t
from proofs.setting import RATIO_COMMAND, chances, order, pair, rows_of


def _preference(measure: str, scores: Scores) -> int | None:
    """1 where the first score is the better, and −1 where it is the worse."""
    return order(*scores) if named(measure).better is HIGHER else order(*scores[::-1])


VIOLATION = Hypothesis(
    "coherence fails at (v, v′), and v is no better than v′",
    lambda measure, n, k, k2, pr, scores: (
        _preference(measure, scores) != 1 and not rows_of(measure, n, k, k2, pr)[scores].coherent
    ),
)
FIRST_RATIO_LARGER = Hypothesis(
    "the violation is the one that the paper displays, R > R′",
    lambda measure, n, k, k2, pr, scores: (
        order(*rows_of(measure, n, k, k2, pr)[scores].ratios) == 1
    ),
)


def _simpler_is_likelier(
    measure: str, n: int, k: int, k2: int, pr: Fraction, scores: Scores
) -> Obligation:
    own, other = chances(measure, n, k, k2, pr, *scores).together
    return Less(
        "the posterior of M′ is below that of M", other / (own + other), own / (own + other)
    )


@claim(
    "cor-3.2",
    "Where homomorphic models break complexity coherence, with v no better than v′, M has the "
    "higher posterior.",
    expect=Verdict.HOLDS_WITH_HYPOTHESIS,
    given=[BOTH_POSSIBLE, VIOLATION],
    needs=FIRST_RATIO_LARGER,
    note="The paper shows R > R′ just before the corollary, so this is the fair reading.",
)
def displayed_violation_favours_first() -> Iterator[Obligation]:
    yield Identity("R/R′ = 1 + t is J = (1 + t)·J′", R / R2 - 1, (J - J2) / J2)
    yield BAYES
    yield Positive("then M leads", (POSTERIOR - POSTERIOR2).subs(J, (1 + t) * J2))


displayed_violation_favours_first.cross_check(SCORE_PAIRS, RATIO_COMMAND)(_simpler_is_likelier)

every_violation_favours_simpler = claim(
    "cor-3.2-broad",
    "For k < k′, every violation of complexity coherence with v no better than v′ gives the "
    "simpler model the higher posterior.",
    expect=Verdict.FALSE,
    over=SCORE_PAIRS,
    given=[BOTH_POSSIBLE, VIOLATION],
    reproduce=RATIO_COMMAND,
    correction="cor-3.2-corrected",
    flaw=Flaw.BROAD_READING,
    note="This is the corollary read to the letter; cor-3.2 is the charitable reading.",
)(_simpler_is_likelier)


@claim(
    "cor-3.2-corrected",
    "A violation has R ≥ R′ where v is strictly worse than v′. At a tie it has R ≠ R′, and either "
    "model may be the likelier.",
    over=SCORE_PAIRS,
    given=[BOTH_POSSIBLE, VIOLATION],
    ours=True,
)
def violations_by_kind(
    measure: str, n: int, k: int, k2: int, pr: Fraction, scores: Scores
) -> Obligation:
    first, second = rows_of(measure, n, k, k2, pr)[scores].ratios
    if scores[0] == scores[1]:
        return Not("at a tie the ratios differ", Equal("R = R′", first, second))
    return AtMost("otherwise R′ ≤ R", second, first)


@violations_by_kind.also()
def _() -> Iterator[Obligation]:
    yield Less("an ER tie favours the simpler model", 1, pair("er", 2, 1, 2, "4/5").odds(0, 0))
    yield Less("a BD tie favours the other", pair("bd0", 3, 1, 2, 1).odds("1/4", "1/4"), 1)
