"""Section 4.2: the cross-validated error."""

from collections.abc import Iterator
from fractions import Fraction

import sympy

from exact import Model, patterns
from exact.values import Value
from proofs.checking.claims import Verdict, claim
from proofs.checking.obligations import (
    Argued,
    AtMost,
    Equal,
    Exceeds,
    Expression,
    Identity,
    Less,
    Obligation,
    Positive,
    Printed,
    Some,
)
from proofs.datasets import score_of_counts
from proofs.lemmas import HALF, h, m
from proofs.setting import RATIO_COMMAND, chance, chances, larger, pair, rows_of, value_of
from proofs.simulations import Simulation

EXAMPLE = Simulation("xer", n=10, k=1, k2=2, pr="0.8", runs=10**9)
ZEROS, HALVES, REVERSAL = ("0", "0"), ("1/2", "1/2"), ("1/2", "0")
BEST_TIES = {
    "n": range(2, 11),
    "measure": ("xer",),
    "k": (1,),
    "k2": lambda k: larger(k, 3),
    "pr": (Fraction(4, 5),),
    "scores": [(Fraction(0), Fraction(0))],
}


def held_out_errors(first: Expression, second: Expression) -> Expression:
    """In a cell with these class counts, each row voted on by the others."""

    def cost(lead: Expression) -> Expression:
        return sympy.Piecewise((0, lead > 0), (1, lead < 0), (HALF, True))

    return first * cost(first - 1 - second) + second * cost(second - 1 - first)


@claim(
    "def-4.2",
    "A cell with class counts n ≤ m has leave-one-out error n if m > n + 1, n + m/2 if m = n + 1 "
    "and n + m if m = n. In the last two cases an occupied cell's XER exceeds its ER.",
)
def cases_are_leave_one_out() -> Iterator[Obligation]:
    yield Argued("Each row is voted on by the others in its cell, and a tied vote costs 1/2.")
    yield Identity("counts that differ by 2 or more", held_out_errors(h, h + 2 + m), h)
    yield Identity("counts that differ by 1", held_out_errors(h, h + 1), h + (h + 1) / 2)
    yield Identity("equal counts", held_out_errors(h, h), 2 * h)
    yield Positive("XER − ER where they differ by 1", held_out_errors(h, h + 1) - h)
    yield Positive("XER − ER where they are equal", held_out_errors(h + 1, h + 1) - (h + 1))


@cases_are_leave_one_out.cross_check({"zeros": range(12), "ones": range(12)})
def _(zeros: int, ones: int) -> Obligation:
    formula = value_of(held_out_errors(sympy.Integer(zeros), sympy.Integer(ones)), {})
    return Equal("the engine's score of the cell", score_of_counts("xer", (zeros, ones)), formula)


@claim(
    "ex-4.2",
    "For N = 10, pr = 0.8, k = 1 and k′ = 2, six estimates of R and R′ at the two best XER scores.",
    expect=Verdict.WITHIN_SAMPLING_ERROR,
)
def estimates() -> Iterator[Obligation]:
    return EXAMPLE.estimates(
        {
            ZEROS: ("6.569512", "5.110326"),
            HALVES: ("7.629853", "0.516692"),
            REVERSAL: ("9.418634", "0.606764"),
        }
    )


@claim(
    "ex-4.2-order",
    "In Example 4.2 the best scores are 0 and 1/2; (0, 0), (1/2, 1/2) and (1/2, 0) all favour M.",
)
def simpler_model_is_favoured() -> Iterator[Obligation]:
    for model in (0, 1):
        scores = sorted({each[model] for each in rows_of("xer", 10, 1, 2, "0.8")})
        yield Equal("the two best scores of each model", scores[:2], [0, Fraction(1, 2)])
    for each in (ZEROS, HALVES, REVERSAL):
        yield Less(f"1 < the odds at ({', '.join(each)})", 1, EXAMPLE.odds(each))


@claim(
    "ex-4.2-odds",
    "In Example 4.2 the odds at XER = (1/2, 0) exceed 16.",
    expect=Verdict.FALSE,
    reproduce=EXAMPLE.command(REVERSAL),
    correction="ex-4.2-odds-corrected",
    note="The paper's own estimates give 15.52. Its conclusion stands.",
)
def odds_exceed_sixteen() -> Obligation:
    return Exceeds("odds at (1/2, 0)", EXAMPLE.odds(REVERSAL), "16")


@claim("ex-4.2-odds-corrected", "In Example 4.2 the odds at XER = (1/2, 0) exceed 15.", ours=True)
def odds_exceed_fifteen() -> Obligation:
    return Less("15 < the odds", 15, EXAMPLE.odds(REVERSAL))


@claim(
    "ex-4.2-footnote-pattern",
    "The class counts (2, 1), (7, 0) of footnote 3 have XER = 1/2.",
    expect=Verdict.FALSE,
    reproduce="exact patterns -m xer -n 10 --truth 1 --pr 4/5 --score 2",
    correction="ex-4.2-footnote-pattern-corrected",
)
def footnote_pattern() -> Obligation:
    return Printed("XER of (2, 1), (7, 0)", score_of_counts("xer", (2, 1), (7, 0)), "1/2")


@claim(
    "ex-4.2-footnote-pattern-corrected",
    "At N = 10 and k = 1, XER = 1/2 means a lone row and a pure cell of nine: (1, 0), (9, 0), say.",
    over={"pattern": lambda: (p.cells for p in patterns(Model.symmetric(1, "4/5"), 10))},
    ours=True,
)
def patterns_of_one_half(pattern: tuple[tuple[Fraction, int, int], ...]) -> Obligation:
    counts = [cell[1:] for cell in pattern]
    described = sorted(map(sorted, counts)) == [[0, 1], [0, 9]]
    scores_half = score_of_counts("xer", *counts) == Fraction(1, 2)
    return Equal("a pattern scores 1/2 just if it is of that kind", scores_half, described)


@claim(
    "ex-4.2-footnote-skew",
    "R′ < 1 at (1/2, 1/2) because XER = 1/2 for M skews the classes, which helps a random M′.",
)
def skew_helps_the_rival() -> Iterator[Obligation]:
    halves = (p for p in patterns(Model.symmetric(1, "4/5"), 10) if p.score("xer") * 2 == 1)
    ones = {sum(cell.ones for cell in pattern.cells) for pattern in halves}
    yield Equal("the number of class-1 rows is then 0, 1, 9 or 10", ones, {0, 1, 9, 10})
    found = chances("xer", 10, 1, 2, "4/5", *HALVES)
    unaided = chance("xer", 10, 2, "4/5", "1/2", true=False)
    yield Less("that raises a random M′'s chance of 1/2", unaided, found.denominators[1])
    yield Less("beyond a true one's", found.alone[1], found.denominators[1])


@claim(
    "sec-4.2-direction",
    "In general, at an equal and good XER the more complex model is the less likely one.",
    expect=Verdict.FALSE,
    over=BEST_TIES,
    reproduce=RATIO_COMMAND,
    correction="sec-4.2-direction-corrected",
    note="Odds of exactly 1 are let pass. Read as a report on Example 4.2 alone, it is true "
    "(ex-4.2-order).",
)
def ties_favour_the_simpler(
    n: int, k2: int, pr: Fraction, scores: tuple[Value, Value]
) -> Obligation:
    return AtMost("1 ≤ the odds", 1, pair("xer", n, 1, k2, pr).odds(*scores))


@claim(
    "sec-4.2-direction-corrected",
    "XER is not complexity coherent, and which model a tie at 0 favours depends on N and on k′.",
    ours=True,
)
def direction_varies() -> Iterator[Obligation]:
    sizes = {f"N = {n}, k′ = 2": (n, 2) for n in range(2, 11)}
    complexities = {f"N = 10, k′ = {k2}": (10, k2) for k2 in (2, 3, 4)}
    for name, cases in (("N", sizes), ("k′", complexities)):
        odds = {at: pair("xer", n, 1, k2, "4/5").odds(0, 0) for at, (n, k2) in cases.items()}
        yield Some(f"some {name} favours M", [Less(at, 1, each) for at, each in odds.items()])
        yield Some(f"another {name} favours M′", [Less(at, each, 1) for at, each in odds.items()])
