"""The routes to what is asked about Helman's models: S(W), a score's law, searches and luck.

A route that needs NumPy imports it only when it is weighed, which keeps small questions quick.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from exact.engine.helman import ALWAYS_EXACT, ExactRanks, RankLaw, Ranks, chance, reaches
from exact.engine.law import CONFIDENCE, SampledLaw
from exact.engine.planner import (
    Accuracy,
    Allowance,
    Patience,
    Route,
    Shortfall,
    affordable_runs,
    answer,
)
from exact.errors import InputError, argument
from exact.problems import GreedyProblem, ModelProblem, Problem
from exact.results import Method
from exact.runtime import rates
from exact.runtime.budget import Cost, forecast_at
from exact.runtime.progress import track
from exact.values import Chance, Enclosure, Estimate, Tiny

if TYPE_CHECKING:
    from exact.engine.certified.distributions import ScoreBounds as ScoreBounds
    from exact.engine.shuffles.luck import Luck
    from exact.rules.rule import Datasets
    from exact.rules.subsets.ranking import Ranking
    from exact.rules.subsets.search import SubsetSearch

Figure: TypeAlias = Chance | Tiny

_MISS_DIGITS = 40
_QUICK_SECONDS = 2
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
            asked = self.problem, self.ws, accuracy
            samplers = [
                each(*asked).then(self._scaled) for each in (_SampledTruth, _SampledSelection)
            ]
            return answer(samplers, self.problem.n, accuracy, allowance)
        digits = self.digits + _MISS_DIGITS * self.miss
        small = [w for w in self.ws if w <= ALWAYS_EXACT]
        need = Ranks(small, [4 * digits] * (len(self.ws) - len(small)))
        # A rough forecast is far too high, so it must not use up a budget that rows share.
        quick = (allowance or Allowance()).seconds / 20
        exact = ExactRanks(self.problem, need, quick).then(
            lambda ranks: self._from_ranks(ranks, digits)
        )
        enough = accuracy.tolerance if accuracy.binding_tolerance else _WIDEST_UNASKED
        bounded = BoundedSelection(self.problem, self.ws, accuracy.tolerance, enough, self.miss)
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


class BoundedSelection(Route[list[Enclosure]]):
    """Proved bounds on S(W), or with `of_miss` on 1 − S(W), to 5% of itself.

    They aim at `tolerance`, but may be as wide as `enough`.
    """

    name = "bounded selection"
    method = Method.CERTIFIED

    def __init__(
        self,
        problem: ModelProblem,
        ws: Sequence[int],
        tolerance: Fraction,
        enough: Fraction,
        of_miss: bool = False,
    ) -> None:
        self.what = f"the certified answer at N = {problem.n}"
        self._asked = problem, ws, tolerance, enough
        self._of_miss = of_miss

    def run(self, allowance: Allowance) -> list[Enclosure] | Shortfall:
        from exact.engine.certified.selection import miss_bounds, selection_bounds

        if self._of_miss:
            return miss_bounds(*self._asked[:2], allowance)
        return selection_bounds(*self._asked, allowance)


def has_exact_ranks(problem: ModelProblem, seconds: float) -> bool:
    """Whether S(W) can be had exactly in so many `seconds`."""
    return (
        Allowance().part(seconds).allows(forecast_at(ExactRanks(problem, Ranks()).cost, problem.n))
    )


def reaches_target(
    problem: ModelProblem, w: int, target: Fraction, accuracy: Accuracy, allowance: Allowance
) -> bool | Shortfall:
    """Whether S(W) is known to reach `target`, by the quickest route that can tell."""
    exact = ExactRanks(problem, Ranks(), _QUICK_SECONDS).then(lambda law: reaches(law, w, target))
    routes = [exact, _NarrowingBounds(problem, w, target, accuracy.tolerance)]
    found = answer(routes, problem.n, accuracy, allowance, Patience(exact=_QUICK_SECONDS))
    return False if isinstance(found, Shortfall) and found.width == 0 else found


class _NarrowingBounds(Route[bool]):
    """Narrows S(W) until the target lies outside. If it never does, the Shortfall's width is 0."""

    name = "narrowing bounds"
    method = Method.CERTIFIED

    def __init__(self, problem: ModelProblem, w: int, target: Fraction, finest: Fraction) -> None:
        self.what = f"the certified answer at N = {problem.n}"
        self._problem = problem
        self._w = w
        self._target = target
        self._finest = finest

    def run(self, allowance: Allowance) -> bool | Shortfall:
        width = first = max(_FIRST_WIDTH, self._finest)
        while True:
            # Bounds that ties keep wider than this may still leave the target outside.
            found = BoundedSelection(self._problem, [self._w], width, 10 * width).run(allowance)
            if isinstance(found, Shortfall):
                return found if width == first else found._replace(width=0)
            if not found[0].lower < self._target <= found[0].upper:
                return found[0].lower >= self._target
            if width <= self._finest:
                return Shortfall("the target lies within the bounds", 0)
            width = max(width / 10, self._finest)


class BoundedScores(Route["ScoreBounds"]):
    """Proved bounds on the distribution function of a score."""

    name = "bounded scores"
    method = Method.CERTIFIED

    def __init__(
        self, problem: Problem | ModelProblem, tolerance: Fraction, of_rival: bool
    ) -> None:
        self.what = f"the certified answer at N = {problem.n}"
        self._asked = problem, tolerance, of_rival

    def run(self, allowance: Allowance) -> "ScoreBounds | Shortfall":
        from exact.engine.certified.distributions import score_bounds

        found = score_bounds(*self._asked)
        return found._replace(error=InputError) if isinstance(found, Shortfall) else found


class _SampledSelection(Route[list[Estimate]]):
    """The row sampler, which paces itself."""

    name = "sampled selection"
    method = Method.SAMPLED
    what = "sampling"

    def __init__(self, problem: ModelProblem, ws: Sequence[int], accuracy: Accuracy) -> None:
        self._problem = problem
        self._ws = ws
        self._accuracy = accuracy

    def obstacle(self) -> str | None:
        if self._problem.shared or len(self._problem.rivals) > 1:
            return "S(W) is sampled only for one kind of rival, without shared parents"
        return None

    def cost(self, n: int) -> Cost:
        """At worst, since a dataset's rivals are drawn only until one wins."""
        return rates.work(state_draw=float(self._accuracy.runs * n * sum(self._ws)))

    def least_cost(self, n: int) -> Cost:
        return rates.work(route=1)

    def run(self, allowance: Allowance) -> list[Estimate]:
        from exact.sampling.simulation.samples import sample_selection

        problem, runs, seed = self._problem, self._accuracy.runs, self._accuracy.seed
        asked = problem.measure, problem.truth, problem.rival, problem.n, self._ws
        found = sample_selection(*asked, runs=runs, seed=seed, confidence=CONFIDENCE)
        return [row.s for row in found.rows]


class _SampledTruth(_SampledSelection):
    """Draws only the truth's counts, and sums over the rivals, at one cost for any W."""

    name = "sampled truth"

    def obstacle(self) -> str | None:
        from exact.engine.certified.selection import tail_obstacle

        return tail_obstacle(self._problem)

    def cost(self, n: int) -> Cost:
        return rates.work(numba_import=2)

    def run(self, allowance: Allowance) -> list[Estimate]:
        from exact.engine.certified.selection import sampled_selection

        return sampled_selection(self._problem, self._ws, self._accuracy, allowance)


class Endings(NamedTuple):
    """The chance of each (true parents, false parents) that occurs, and of any that does not."""

    method: Method
    chances: Mapping[tuple[int, int], Figure]
    unseen: Figure
    runs: int | None = None


def greedy_routes(problem: GreedyProblem, digits: int, accuracy: Accuracy) -> list[Route[Endings]]:
    return [
        _SummedSearch(problem, None, is_asked_for=accuracy.method is not None),
        _SummedSearch(problem, digits, is_asked_for=True),
        _SampledSearch(problem, accuracy),
    ]


class _SummedSearch(Route[Endings]):
    """Sums over all datasets: to so many certified `digits`, or with None as fractions."""

    name = "summed search"

    def __init__(self, problem: GreedyProblem, digits: int | None, is_asked_for: bool) -> None:
        self.method = Method.EXACT if digits is None else Method.CERTIFIED
        self.what = f"a search of up to {problem.depth:.6g} steps at N = {problem.n}"
        self._problem = problem
        self._digits = digits
        self._is_asked_for = is_asked_for

    def obstacle(self) -> str | None:
        features, n = self._problem.features, self._problem.n
        if self._problem.beam > 1:
            return f"a {argument('beam')} above 1 can only be sampled"
        is_short = features <= _ALWAYS_EXACT_FEATURES or n * features <= _MOST_QUICK_BITS
        return None if is_short or self._is_asked_for else "the fractions would be very long"

    def cost(self, n: int) -> Cost:
        from exact.engine.greedy.law import search_cost

        return search_cost(self._problem, n, exactly=self._digits is None)

    def run(self, allowance: Allowance) -> Endings:
        from exact.engine.greedy.law import outcome_chances

        return Endings(self.method, outcome_chances(self._problem, self._digits), Fraction(0))


class _SampledSearch(Route[Endings]):
    name = "sampled search"
    method = Method.SAMPLED

    def __init__(self, problem: GreedyProblem, accuracy: Accuracy) -> None:
        self.what = (
            f"sampling {accuracy.fewest_runs:,} searches among {problem.features:.6g} features"
        )
        self.advice = f"or lower {argument('max_parents')}"
        self._problem = problem
        self._accuracy = accuracy

    def cost(self, n: int) -> Cost:
        return self._cost(n, self._accuracy.runs)

    def least_cost(self, n: int) -> Cost:
        return self._cost(n, self._accuracy.fewest_runs)

    def run(self, allowance: Allowance) -> Endings:
        from exact.engine.greedy.sampling import sampled_endings

        problem, seed = self._problem, self._accuracy.seed
        runs = affordable_runs(
            lambda count: self._cost(problem.n, count), self._accuracy, allowance
        )
        law = SampledLaw.of(sampled_endings(problem, runs, seed), seed)
        chances = {ending: law.chance(ending) for ending in law.chances}
        return Endings(self.method, chances, law.probability(lambda _: False), runs)

    def _cost(self, n: int, runs: int) -> Cost:
        from exact.engine.greedy.sampling import sampling_cost

        return sampling_cost(self._problem, n, runs)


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
