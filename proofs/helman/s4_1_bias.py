"""Section 4.1: the apparent error's bias, and Example 4.1."""

from collections.abc import Iterator
from fractions import Fraction

from exact import Model, compare
from exact.values.algebra.polynomial_signs import POSITIVE, STRENGTHS
from proofs.checking.claims import Hypothesis, Verdict, claim
from proofs.checking.obligations import Exceeds, Less, Obligation, Sign
from proofs.setting import NOISY, TWO_ROWS, larger, tie_advantages
from proofs.simulations import Simulation

EXAMPLE = Simulation("er", n=10, k=1, k2=5, pr="0.8", runs=10**8)
ALL_TENTHS = tuple(Fraction(tenths, 10) for tenths in range(11))


@claim(
    "thm-4.1-odds",
    "At an equal, low ER the simpler model has the higher posterior.",
    expect=Verdict.HOLDS_WITH_HYPOTHESIS,
    over={"n": range(2, 13), "k": range(1, 5), "k2": larger, "ER": lambda n: range(n // 2 + 1)},
    needs=Hypothesis("“low” means below ⌊N/2⌋", lambda n, ER: n // 2 > ER),
    reproduce="exact ratio -m er -n {n} --models {k} {k2} --pr 3/4 --scores {ER} {ER}",
    note="Checked for every pr above 1/2 at which the tie can occur. At ⌊N/2⌋ the odds are 1.",
)
def ties_favour_the_simpler(n: int, k: int, k2: int, ER: int) -> Obligation:
    advantage = tie_advantages("er", n, k, k2)[Fraction(ER)]
    return Sign("J − J′ > 0", advantage, POSITIVE, NOISY if ER else STRENGTHS)


@claim(
    "thm-4.1-any-theta",
    "The simpler model is the likelier at ER = (0, 0) without symmetry too, for homomorphic θ.",
    expect=Verdict.HOLDS_WITH_HYPOTHESIS,
    over={
        "n": range(1, 11),
        "k2": (2, 3, 5),
        # Exchanging the cells or the classes changes nothing, so these stand for all pairs.
        "theta": [(a, b) for a in ALL_TENTHS for b in ALL_TENTHS if a <= b <= 1 - a],
    },
    given=[Hypothesis("θ depends on the parents", lambda theta: theta[0] != theta[1])],
    needs=TWO_ROWS,
    note="Checked for k = 1 and every pair of tenths; there is no general proof here.",
)
def bias_needs_no_symmetry(n: int, k2: int, theta: tuple[Fraction, Fraction]) -> Obligation:
    models = Model.of(theta), Model.of(theta * 2 ** (k2 - 1))
    return Less("1 < the odds", 1, compare("er", *models, n).odds(0, 0))


@claim(
    "ex-4.1",
    "For N = 10, pr = 0.8, k = 1 and k′ = 5, ten estimates of R and R′ at ER ties from 0 to 4.",
    expect=Verdict.WITHIN_SAMPLING_ERROR,
)
def tied_estimates() -> Iterator[Obligation]:
    return EXAMPLE.estimates(
        {
            ("0", "0"): ("22.082228", "1.296588"),
            ("1", "1"): ("9.461787", "0.770556"),
            ("2", "2"): ("2.682664", "0.460982"),
            ("3", "3"): ("0.647048", "0.257815"),
            ("4", "4"): ("0.133671", "0.118234"),
        }
    )


@claim(
    "ex-4.1-unequal",
    "In Example 4.1, the estimates of R and R′ at ER = (1, 0).",
    expect=Verdict.WITHIN_SAMPLING_ERROR,
    note="In our copy the two displays look like quotients of quotients; the numbers are R and R′.",
)
def unequal_estimates() -> Iterator[Obligation]:
    return EXAMPLE.estimates({("1", "0"): ("6.347174", "1.291417")})


@claim("ex-4.1-odds", "In Example 4.1 the odds at ER = (0, 0) exceed 16.")
def tied_odds() -> Obligation:
    return Exceeds("odds at (0, 0)", EXAMPLE.odds(("0", "0")), "16")


@claim("ex-4.1-reversal", "In Example 4.1 the odds at ER = (1, 0) exceed 4, though M scores worse.")
def reversed_odds() -> Obligation:
    return Exceeds("odds at (1, 0)", EXAMPLE.odds(("1", "0")), "4")
