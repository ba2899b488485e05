"""Legitimate ways to report a score that differ from ours. Arb's precision is set by the caller."""

import math
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial
from itertools import product
from typing import TypeAlias

from flint import arb

from exact.measures import named
from exact.oracle.cases import TOLERANCE, Case
from exact.oracle.checking.protocol import DECLARABLE, Question
from exact.values import Value, ball, exact_text, ln, log2

ERROR_COUNTS = ("er", "xer")
Shape: TypeAlias = tuple[int, int]


@dataclass(frozen=True)
class Difference:
    """One way in which a convention differs from ours: its `kind`, and `detail` in words."""

    kind: str
    detail: str

    def __str__(self) -> str:
        return f"{self.kind}: {self.detail}"


def _ours(question: Question) -> Value:
    return question.expected


@dataclass(frozen=True)
class Convention:
    """A program reports `shift + scale · (target + graph prior)`.

    `redefinition` is the kind of difference that changed the target, if any did.
    """

    differences: tuple[Difference, ...] = ()
    target: Callable[[Question], Value] = _ours
    scale: Callable[[Question], arb] = lambda question: arb(1)
    shift: Callable[[Question], int] = lambda question: 0
    graph_prior: Mapping[Shape, arb] = field(default_factory=dict)
    redefinition: str | None = None

    def as_declared(self, kinds: Collection[str]) -> "Convention":
        """Without the differences that can change the winner, apart from those of these kinds."""
        undeclared = set(DECLARABLE) - set(kinds)
        kept = replace(
            self, differences=tuple(d for d in self.differences if d.kind not in undeclared)
        )
        if self.redefinition in undeclared:
            kept = replace(kept, target=_ours, redefinition=None)
        if "graph prior" in undeclared:
            kept = replace(kept, graph_prior={})
        return kept

    def in_our_terms(self, question: Question, value: float) -> arb:
        """A reported value in our unit and direction, without the graph prior."""
        ours = (arb(value) - self.shift(question)) / self.scale(question)
        return ours - self.graph_prior.get(shape(question.case), 0)

    def error(self, question: Question, value: float) -> arb:
        """In nats, or in rows for an error count."""
        ours = self.in_our_terms(question, value)
        return (ours - ball(self.target(question))) * nats(question.score)

    def predicted(self, question: Question) -> arb:
        """What a correct program with this convention reports."""
        ours = ball(self.target(question)) + self.graph_prior.get(shape(question.case), 0)
        return self.shift(question) + self.scale(question) * ours

    def tolerance(self, question: Question, bound: float | None = None) -> arb:
        """The error allowed, in the program's own unit, where it declares this `bound`.

        An answer that is off by more than one nat and more than half the score approximates
        nothing, so no bound excuses it.
        """
        nat = abs(self.scale(question) / nats(question.score))
        if not bound:
            return ball(TOLERANCE) * nat
        most = nat.max(abs(ball(self.target(question)) * self.scale(question)) / 2)
        return ball(TOLERANCE) * nat + most.min(arb(bound))

    def applies_to(self, case: Case) -> bool:
        return not self.graph_prior or shape(case) in self.graph_prior


def shape(case: Case) -> Shape:
    """All that a graph prior can see of a case: the numbers of columns and of parents."""
    return len(case.cardinalities), len(case.parents)


def nats(score: str) -> arb:
    """The size of a score's unit."""
    return arb.const_log2() if named(score).unit == "bits" else arb(1)


def exceeds_tolerance(error: arb) -> bool:
    """True only where the excess is certain."""
    return bool(abs(error) > ball(TOLERANCE))


def fixed_conventions(score: str) -> list[Convention]:
    """The conventions with nothing to fit, ours first and then by how far they depart from it."""
    found = [
        replace(
            other,
            differences=unit.differences + other.differences,
            scale=unit.scale,
            shift=unit.shift,
        )
        for unit, other in product(_units(score), _definitions(score))
    ]
    return sorted(found, key=lambda convention: len(convention.differences))


def with_prior_size(convention: Convention, alpha: Fraction) -> Convention:
    """`convention` for a program that uses `alpha` whatever it is asked for."""
    detail = f"the equivalent sample size is always {exact_text(alpha)}"
    return replace(
        convention,
        differences=(*convention.differences, Difference("prior size", detail)),
        target=lambda question: question.case.expected(question.score, alpha),
        redefinition="prior size",
    )


def _units(score: str) -> list[Convention]:
    if score in ERROR_COUNTS:
        return _error_units()
    ours = "2" if named(score).unit == "bits" else "e"
    bases = {"e": ("nats", arb(1)), "2": ("bits", arb.const_log2()), "10": ("", arb.const_log10())}
    signs = {1: (), -1: (Difference("sign", "negated"),)}
    if score in ("ll", "aic", "bic"):
        signs[-2] = (Difference("sign", "times −2, as a deviance"),)
    units = []
    for (sign, differences), (base, (name, size)) in product(signs.items(), bases.items()):
        rebased = [Difference("log base", f"{base} ({name})" if name else base)] * (base != ours)
        scale = partial(_constant, sign * nats(score) / size if rebased else arb(sign))
        units.append(Convention((*differences, *rebased), scale=scale))
    return units


def _constant(value: arb, question: Question) -> arb:
    return value


def _error_units() -> list[Convention]:
    rate = Difference("unit", "a share of the rows")
    correct = Difference("sign", "counts the rows classified correctly")

    def rows(question: Question) -> int:
        return len(question.case.rows)

    return [
        Convention(),
        Convention((Difference("sign", "negated"),), scale=lambda _: arb(-1)),
        Convention((correct,), scale=lambda _: arb(-1), shift=rows),
        Convention((rate,), scale=lambda q: 1 / arb(rows(q))),
        Convention((rate, correct), scale=lambda q: -1 / arb(rows(q)), shift=lambda _: 1),
    ]


def _definitions(score: str) -> list[Convention]:
    others: dict[Difference, Callable[[Question], Value]] = {}
    if score == "aic":
        others[Difference("penalty unit", "one bit for each parameter")] = _aic_in_bits
    elif score == "mdl":
        others[Difference("graph prior", "no bits for naming the parents")] = _mdl_without_graph
    elif score == "xer":
        for detail, wins in _TIE_RULES.items():
            others[Difference("tie rule", detail)] = partial(_leave_one_out, wins)
    redefined = [
        Convention((how,), target, redefinition=how.kind) for how, target in others.items()
    ]
    return [Convention(), *redefined]


def _aic_in_bits(question: Question) -> Value:
    parameters = question.case.counts.q * (question.case.cardinalities[-1] - 1)
    return question.expected + parameters - parameters * ln(2)


def _mdl_without_graph(question: Question) -> Value:
    features, k = question.case.child, len(question.case.parents)
    return question.expected - log2(features * math.comb(features, k))


_TIE_RULES: dict[str, Callable[[int, list[int]], bool]] = {
    "a tie goes to the first class": lambda held_out, leaders: held_out == leaders[0],
    "a tie goes to the last class": lambda held_out, leaders: held_out == leaders[-1],
    "a tie counts as correct": lambda held_out, leaders: held_out in leaders,
    "a tie counts as an error": lambda held_out, leaders: [held_out] == leaders,
}


def _leave_one_out(wins: Callable[[int, list[int]], bool], question: Question) -> Value:
    errors = 0
    for counts in question.case.counts.cells:
        for held_out, times in enumerate(counts):
            if times and not wins(held_out, _leaders_without(counts, held_out)):
                errors += times
    return Fraction(errors)


def _leaders_without(counts: tuple[int, ...], held_out: int) -> list[int]:
    rest = [count - (state == held_out) for state, count in enumerate(counts)]
    most = max(rest)
    return [state for state, count in enumerate(rest) if count == most]
