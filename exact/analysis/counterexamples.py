"""The smallest case in which a measure is not coherent, or in which it oversearches."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from exact.analysis.coherence.comparisons import EQUAL_PRIOR, compare
from exact.analysis.coherence.thresholds import thresholds
from exact.analysis.selection.oversearch import trends
from exact.engine.helman import Ranks, ranks_of
from exact.errors import BudgetError, InputError, quoted
from exact.measures import LIKELIHOOD, Measure, named
from exact.models import MAX_PARENTS, Model
from exact.problems import MAX_ROWS, ModelProblem
from exact.results import Result, readable
from exact.runtime.budget import job
from exact.runtime.progress import track
from exact.values import Number, Value, as_fraction, as_integer, as_probability
from exact.values.algebra.algebraic import Point
from exact.values.algebra.polynomial_signs import STRENGTHS, Interval, pieces

FAULTS = ("incoherence", "reversal", "oversearch")
_USUAL_STRENGTHS = "0.6,0.7,0.8,0.9,1"


class Counterexample(NamedTuple):
    """Symmetric models with `parents` parents, the first being the truth in an oversearch.

    The fault shows at the score pair `scores`, or as PSelect(w + 1) < PSelect(w).
    """

    n: int
    parents: tuple[int, int]
    pr: Point
    scores: tuple[Value, Value] | None = None
    w: int | None = None


@dataclass(frozen=True, repr=False)
class Search(Result):
    """Made by `counterexample`. `found` is None if the range in `method` holds no example."""

    title: str
    found: Counterexample | None
    method: str

    def __bool__(self) -> bool:
        return self.found is not None


@job()
def counterexample(
    measure: Measure | str,
    fault: str = "incoherence",
    *,
    alpha: Number | None = None,
    max_n: Number = 8,
    max_k: Number = 3,
    pr: Number | Iterable[Number] | None = None,
    shared: Number = 0,
    prior: Number = EQUAL_PRIOR,
) -> Search:
    """The first pair of symmetric models with a fault: by N, then by the larger k, then the other.

    The `fault` of `measure` is "incoherence", in which the scores and the posterior do not order
    the models alike; a "reversal", in which the strictly worse score has the strictly higher
    posterior; or "oversearch", in which scoring one more model lowers the chance of finding the
    truth. The models have up to `max_k` parents, the first `shared` of them in common, and up to
    `max_n` rows. `prior` is the first model's chance of being true.

    `pr` is a value or a list. Without it, the first two faults are sought at every pr in (1/2, 1]
    where the measure allows it; all else is tried at 0.6, 0.7, 0.8, 0.9 and 1.

    `alpha` is the prior's equivalent sample size, for a measure that has one.

    The result's `found` is the counterexample, or None if the range holds none. Raises InputError
    for a bad argument, and BudgetError, with the N that was cleared, if the budget runs out.

    >>> counterexample("er").found[:2], counterexample("likelihood", max_n=4).found
    ((2, (1, 2)), None)
    """
    measure = named(measure, alpha)
    chosen, fault = named(measure), str(fault)
    if fault not in FAULTS:
        raise InputError(f"unknown fault {quoted(fault)}; choose from {', '.join(FAULTS)}")
    rows = as_integer(max_n, "the largest N", 1, MAX_ROWS)
    parents = as_integer(max_k, "the largest k", 1, MAX_PARENTS)
    common = as_integer(shared, "the number of shared parents", 0, parents - 1)
    chance = as_fraction(prior, "the prior")
    if fault == "oversearch" and chance != EQUAL_PRIOR:
        raise InputError("oversearch does not depend on a prior")
    symbolic = not chosen.uses_theta or (chosen == LIKELIHOOD and not common)
    every_pr = pr is None and symbolic and fault != "oversearch"
    search_space = _Search(chosen, fault, None if every_pr else _strengths(pr), common, chance)
    found = None
    for n in track(range(1, rows + 1), "values of N"):
        try:
            found = next(
                (case for ks in search_space.sizes(parents) for case in search_space.cases(n, ks)),
                None,
            )
        except BudgetError as error:
            cleared = f"no {fault} below N = {n}, and then " if n > 1 else ""
            raise BudgetError(f"{cleared}{error}") from None
        if found:
            break
    return Search(
        search_space.title,
        found,
        f"exhaustive over N ≤ {rows}, k ≤ {parents} and {search_space.reach}",
    )


@dataclass(frozen=True)
class _Search:
    measure: Measure
    fault: str
    strengths: Sequence[Fraction] | None
    shared: int
    prior: Fraction

    @property
    def title(self) -> str:
        shared = [f"{self.shared} shared"] * bool(self.shared)
        prior = [f"first's prior {readable(self.prior)}"] * (self.prior != EQUAL_PRIOR)
        settings = ", ".join(shared + prior)
        return f"{self.fault} of {self.measure}" + (f" ({settings})" if settings else "")

    @property
    def reach(self) -> str:
        if self.strengths is None:
            return f"every pr in {STRENGTHS}"
        listed = f"pr in {{{', '.join(map(readable, self.strengths))}}}"
        return listed + (", for every W" if self.fault == "oversearch" else "")

    def sizes(self, most: int) -> Iterator[tuple[int, int]]:
        """Two models that share all their parents are one model, and are left out."""
        order_matters = self.fault == "oversearch" or self.prior != EQUAL_PRIOR
        for larger in range(self.shared + 1, most + 1):
            for smaller in range(max(self.shared, 1), larger + 1):
                yield smaller, larger
                if order_matters and smaller < larger:
                    yield larger, smaller

    def cases(self, n: int, ks: tuple[int, int]) -> Iterator[Counterexample]:
        if self.strengths is None:
            yield from self._at_every_pr(n, ks)
        for pr in self.strengths or ():
            yield from self._at(n, ks, pr)

    def _at(self, n: int, ks: tuple[int, int], pr: Fraction) -> Iterator[Counterexample]:
        first, second = (Model.symmetric(k, pr) for k in ks)
        if self.fault == "oversearch":
            ranks = ranks_of(ModelProblem.of(self.measure, first, second, n, self.shared), Ranks())
            falls = (w for w, sign in trends(ranks, None) if sign < 0)
            yield from (Counterexample(n, ks, pr, w=w) for w in falls)
            return
        pair = compare(self.measure, first, second, n, shared=self.shared, prior=self.prior)
        if pair.coherence():
            return
        for row in pair.rows():
            is_strict = row.scores[0] != row.scores[1] and row.posterior != EQUAL_PRIOR
            if not row.coherent and (is_strict or self.fault == "incoherence"):
                yield Counterexample(n, ks, pr, row.scores)

    def _at_every_pr(self, n: int, ks: tuple[int, int]) -> Iterator[Counterexample]:
        for row in thresholds(self.measure, *ks, n, shared=self.shared, prior=self.prior).violating:
            sound = row.coherent if self.fault == "incoherence" else row.unreversed
            if (pr := _point_outside(sound)) is not None:
                if isinstance(pr, Fraction):  # Likelihood's scores are values again, not hits.
                    yield from self._at(n, ks, pr)
                else:
                    yield Counterexample(n, ks, pr, row.scores)


def _point_outside(parts: Sequence[Interval]) -> Point | None:
    """Rational if it can be."""
    cuts = [end for part in parts for end in (part.lower, part.upper)]
    samples = (piece.sample() for piece in pieces(STRENGTHS, cuts))
    outside = [point for point in samples if not any(point in part for part in parts)]
    return min(outside, key=lambda point: not isinstance(point, Fraction), default=None)


def _strengths(pr: Number | Iterable[Number] | None) -> list[Fraction]:
    typed = _USUAL_STRENGTHS if pr is None else pr
    listed = typed.split(",") if isinstance(typed, str) else typed
    strengths = [
        as_probability(p, "pr") for p in (listed if isinstance(listed, Iterable) else [listed])
    ]
    if not strengths:
        raise InputError("give at least one pr")
    return strengths
