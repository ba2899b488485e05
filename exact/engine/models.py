"""The routes to what is asked about Helman's models: S(W), a score's law, searches and luck.

A route that needs NumPy imports it only when it is weighed, which keeps small questions quick.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from exact.engine.helman import ALWAYS_EXACT, RankLaw, Ranks, chance, exact_ranks, reaches
from exact.engine.law import CONFIDENCE, SampledLaw
from exact.engine.planner import (
    Accuracy,
    Allowance,
    Patience,
    Route,
    Shortfall,
    answer,
    certified_route,
    nominal,
    sampled_route,
)
from exact.errors import argument
from exact.problems import GreedyProblem, ModelProblem, Problem
from exact.results import Method
from exact.runtime import rates
from exact.runtime.budget import Cost
from exact.runtime.progress import track
from exact.values import Chance, Enclosure, Estimate, Tiny

if TYPE_CHECKING:
    from exact.engine.certified.fourier.chances import ScoreBounds as ScoreBounds
    from exact.engine.shuffles.luck import Luck
    from exact.rules.rule import Datasets
    from exact.rules.subsets.ranking import Ranking
    from exact.rules.subsets.search import SubsetSearch

Figure: TypeAlias = Chance | Tiny

_MISS_DIGITS = 40
_QUICK_SECONDS = 2
_CERTIFIED = Accuracy(Method.CERTIFIED)
_PATIENCE = Patience(exact=math.inf)
_WIDEST_UNASKED = Fraction(1, 1000)  # Among many rivals, ties may keep the bounds this far apart.
_FIRST_WIDTH = Fraction(1, 100)
_ALWAYS_EXACT_FEATURES = 100
_MOST_QUICK_BITS = 20_000  # Of all the features in all the rows.


class Selected(NamedTuple):
    """S(W), PSelect(W) if the space of models has a size, and 1 − S(W) if that was asked for."""

    s: Figure
    p_select: Figure | None
    miss: Figure | None
    method: Method
    runs: int | None = None


@dataclass(frozen=True)
class Selection:
    """S(W) at each of `ws`, to so many `digits` where it is no fraction, in a `space` of models."""

    problem: ModelProblem
    ws: Sequence[int]
    digits: int
    space: int | None = None
    miss: bool = False

    def answer(
        self, accuracy: Accuracy, allowance: Allowance | None = None, patience: Patience = _PATIENCE
    ) -> list[Selected] | Shortfall:
        """Exact if that fits the allowance, and else certified. It is sampled only on request."""
        if accuracy.method is Method.SAMPLED:
            samplers = [
                each.then(self._scaled) for each in _samplers(self.problem, self.ws, accuracy)
            ]
            return answer(samplers, self.problem.n, accuracy, allowance)
        digits = self.digits + _MISS_DIGITS * self.miss
        small = [w for w in self.ws if w <= ALWAYS_EXACT]
        need = Ranks(small, [4 * digits] * (len(self.ws) - len(small)))
        # A rough forecast is far too high, so it must not use up a budget that rows share.
        quick = (allowance or Allowance()).seconds / 20
        exact = exact_ranks(self.problem, need, quick).then(
            lambda ranks: self._from_ranks(ranks, digits)
        )
        enough = accuracy.tolerance if accuracy.binding_tolerance else _WIDEST_UNASKED
        bounded = _bounded_selection(self.problem, self.ws, accuracy.tolerance, enough, self.miss)
        routes = [exact, bounded.then(self._from_misses if self.miss else self._scaled)]
        return answer(routes, self.problem.n, accuracy, allowance, patience)

    def _from_ranks(self, ranks: RankLaw, digits: int) -> list[Selected]:
        rows = []
        for w in track(self.ws, "values of W"):
            s, part = chance(ranks, w, digits), Fraction(w, self.space or w)
            p_select = None
            if self.space:
                p_select = s * part if isinstance(s, Fraction) else chance(ranks, w, digits, part)
            miss = 1 - s if self.miss else None
            if isinstance(miss, Enclosure):
                miss = Enclosure(miss.lower, miss.upper, 4)
            rows.append(Selected(s, p_select, miss, _method_of(s)))
        return rows

    def _scaled(self, chances: Sequence[Enclosure | Estimate]) -> list[Selected]:
        return [
            Selected(s, s * Fraction(w, self.space) if self.space else None, None, _method_of(s))
            for w, s in zip(self.ws, chances, strict=True)
        ]

    def _from_misses(self, misses: Sequence[Enclosure]) -> list[Selected]:
        digits = self.digits + _MISS_DIGITS
        rows = self._scaled([Enclosure(1 - each.upper, 1 - each.lower, digits) for each in misses])
        return [row._replace(miss=miss) for row, miss in zip(rows, misses, strict=True)]


def _method_of(s: Figure) -> Method:
    if isinstance(s, Fraction):
        return Method.EXACT
    return Method.SAMPLED if isinstance(s, Estimate) else Method.CERTIFIED


def _bounded_selection(
    problem: ModelProblem,
    ws: Sequence[int],
    tolerance: Fraction,
    enough: Fraction,
    of_miss: bool = False,
) -> Route[list[Enclosure]]:
    """Proved bounds on S(W), or with `of_miss` on 1 − S(W). They may be as wide as `enough`."""

    def run(allowance: Allowance) -> list[Enclosure] | Shortfall:
        from exact.engine.certified.selection import miss_routes, selection_routes

        if of_miss:
            return answer(miss_routes(problem, ws), problem.n, _CERTIFIED, allowance)
        routes = selection_routes(problem, ws, tolerance, enough)
        return answer(routes, problem.n, _CERTIFIED, allowance)

    return certified_route("bounded selection", problem.n, run)


def has_exact_ranks(problem: ModelProblem, seconds: float) -> bool:
    """Whether S(W) can be had exactly in so many `seconds`."""
    return Allowance().part(seconds).allows(exact_ranks(problem, Ranks()).least(problem.n))


def reaches_target(
    problem: ModelProblem, w: int, target: Fraction, accuracy: Accuracy, allowance: Allowance
) -> bool | Shortfall:
    """Whether S(W) is known to reach `target`, by the quickest route that can tell."""

    def narrowed(allowance: Allowance) -> bool | Shortfall:
        """Narrows S(W) until the target lies outside, or it can narrow no more."""
        width = first = max(_FIRST_WIDTH, accuracy.tolerance)
        while True:
            # Bounds that ties keep wider than this may still leave the target outside.
            found = _bounded_selection(problem, [w], width, 10 * width).run(allowance)
            if isinstance(found, Shortfall):
                return found if width == first else found._replace(width=0)
            if not found[0].lower < target <= found[0].upper:
                return found[0].lower >= target
            if width <= accuracy.tolerance:
                return Shortfall("the target lies within the bounds", 0)
            width = max(width / 10, accuracy.tolerance)

    exact = exact_ranks(problem, Ranks(), _QUICK_SECONDS).then(lambda law: reaches(law, w, target))
    routes = [exact, certified_route("narrowing bounds", problem.n, narrowed)]
    found = answer(routes, problem.n, accuracy, allowance, Patience(exact=_QUICK_SECONDS))
    return False if isinstance(found, Shortfall) and found.width == 0 else found


def bounded_scores(
    problem: Problem | ModelProblem, tolerance: Fraction, of_rival: bool
) -> Route["ScoreBounds"]:
    """Proved bounds on the distribution function of a score."""

    def run(_: Allowance) -> "ScoreBounds | Shortfall":
        from exact.engine.certified.pairs import score_bounds

        return score_bounds(problem, tolerance, of_rival)

    return certified_route("bounded scores", problem.n, run)


def _samplers(
    problem: ModelProblem, ws: Sequence[int], accuracy: Accuracy
) -> list[Route[list[Estimate]]]:
    """One draws only the truth's counts, at one cost for any W. The other draws every row."""
    from exact.engine.certified.selection import sampled_selection, tail_obstacle
    from exact.sampling.simulation.samples import sample_selection

    def by_rows(_: Allowance) -> list[Estimate]:
        asked = problem.measure, problem.truth, problem.rival, problem.n, ws
        found = sample_selection(
            *asked, runs=accuracy.runs, seed=accuracy.seed, confidence=CONFIDENCE
        )
        return [row.s for row in found.rows]

    def rows_cost(n: int) -> Cost:
        """At worst, since a dataset's rivals are drawn only until one wins."""
        return rates.work(state_draw=float(accuracy.runs * n * sum(ws)))

    obstacle = None
    if problem.shared or len(problem.rivals) > 1:
        obstacle = "S(W) is sampled only for one kind of rival, without shared parents"
    rows = Route(
        "sampled rows", Method.SAMPLED, "sampling", by_rows, rows_cost, obstacle, nominal(1)
    )
    truth = replace(
        rows,
        name="sampled truth",
        run=partial(sampled_selection, problem, ws, accuracy),
        cost=lambda _: rates.work(numba_import=2),
        obstacle=tail_obstacle(problem),
    )
    return [truth, rows]


class Endings(NamedTuple):
    """The chance of each (true parents, false parents) that occurs, and of any that does not."""

    method: Method
    chances: Mapping[tuple[int, int], Figure]
    unseen: Figure
    runs: int | None = None


def greedy_routes(problem: GreedyProblem, digits: int, accuracy: Accuracy) -> list[Route[Endings]]:
    """Sums over all datasets, as fractions or to so many certified `digits`; and sampling."""
    from exact.engine.greedy.law import outcome_chances, search_cost

    n, features = problem.n, problem.features
    is_short = features <= _ALWAYS_EXACT_FEATURES or n * features <= _MOST_QUICK_BITS

    def summed(method: Method) -> Route[Endings]:
        is_exact = method is Method.EXACT

        def run(_: Allowance) -> Endings:
            chances = outcome_chances(problem, None if is_exact else digits)
            return Endings(method, chances, Fraction(0))

        obstacle = None
        if problem.beam > 1:
            obstacle = f"a {argument('beam')} above 1 can only be sampled"
        elif is_exact and not is_short and not accuracy.method:
            obstacle = "the fractions would be very long"
        what = f"a search of up to {problem.depth:.6g} steps at N = {n}"
        cost = partial(search_cost, problem, exactly=is_exact)
        return Route("summed search", method, what, run, cost, obstacle)

    def cost(rows: int, runs: int) -> Cost:
        from exact.engine.greedy.sampling import sampling_cost  # It loads numba.

        return sampling_cost(problem, rows, runs)

    def sample(runs: int) -> Endings:
        from exact.engine.greedy.sampling import sampled_endings

        law = SampledLaw.of(sampled_endings(problem, runs, accuracy.seed), accuracy.seed)
        chances = {ending: law.chance(ending) for ending in law.chances}
        return Endings(Method.SAMPLED, chances, law.probability(lambda _: False), runs)

    what = f"sampling {{}} searches among {features:.6g} features"
    advice = f"or lower {argument('max_parents')}"
    sampled = sampled_route("sampled search", what, sample, cost, n, accuracy, advice)
    return [summed(Method.EXACT), summed(Method.CERTIFIED), sampled]


def luck_of(
    searches: Sequence["SubsetSearch"],
    rankings: Sequence["Ranking"],
    table: "Datasets",
    accuracy: Accuracy,
    allowance: Allowance,
) -> "Luck":
    """The chances of a table's best sets when its child is shuffled. No runs ask for none."""
    from exact.engine.shuffles.luck import Luck

    return Luck(searches, rankings, table, accuracy, allowance)
