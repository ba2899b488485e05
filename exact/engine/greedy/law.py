"""The chance of each outcome at a given number of features, exactly or between proved bounds.

With e features in a fixed order and M others placed at random among them, the chance that all
the others lose is M!/(M + e)! times the divided difference of x^(M + e) at the gaps' chances
(the formula of Hermite and Genocchi).
"""

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any, TypeAlias

from flint import arb, fmpz

from exact.engine.greedy.paths import Terms, search_terms
from exact.engine.helman.pattern_counts import pattern_count
from exact.engine.helman.ranks.chances import Chance
from exact.engine.helman.tables.weights import WeightScale
from exact.problems import GreedyProblem
from exact.runtime.budget import Cost, checkpoint
from exact.runtime.rates import work
from exact.values import Enclosure, Tiny, ball_ends, precisions, quotient, working_precision

Outcomes: TypeAlias = dict[tuple[int, int], Chance]

_LEAST_EXPONENT = -1000
_DEEPEST = 6  # Past this, not even two rows are within any budget's reach.


def outcome_chances(problem: GreedyProblem, digits: int | None) -> Outcomes:
    """By (true parents, false parents), without the impossible. No `digits` means fractions."""
    # The terms see the number of features only through whether false ones can run out.
    enough = min(problem.features, problem.truth.k + problem.depth)
    found: Outcomes = {}
    for outcome, terms in sorted(_cached_terms(replace(problem, features=enough)).items()):
        others = problem.features - problem.truth.k - outcome[1]
        if possible := Counter({x: weight for x, weight in terms.items() if x[-1] or not others}):
            chance = _Chance(problem, outcome[1], possible)
            found[outcome] = chance.fraction() if digits is None else chance.enclosure(digits)
    return found


def search_cost(problem: GreedyProblem, n: int, exactly: bool) -> Cost:
    """At n rows. tests/benchmarks/bench_greedy.py checks this."""
    k, depth = problem.truth.k, problem.depth
    if depth > _DEEPEST or k > 2 * _DEEPEST:
        return Cost(math.inf, math.inf)
    scored = pattern_count(((Fraction(0), 1 << depth),), n)
    sorting = scored * math.log2(scored + 2) / 3
    cost, largest, terms = work(table_merit=sorting, factor=sorting * n), 0.0, 0.0
    for steps in range(depth):
        entries, splits = 2 << steps, _splits(n, 2 << steps, 1)
        tables = math.comb(n + entries - 1, n)
        for true in range(min(k, steps) + 1):
            if steps - true > problem.features - k:
                continue
            orders = math.perm(k, true) if problem.truth.pr is None else 1
            kinds = math.comb(steps, true) * orders
            taken = kinds / 2**steps
            cost += work(
                greedy_table=kinds * tables * (1 + steps) ** 2,
                greedy_step=taken * tables,
                split=taken * (splits * (3 + steps) + _splits(n, entries, k - true) * 4 / 3),
            )
            largest = max(largest, (n / entries + 1) ** (entries * max(k - true, 1)))
            terms += taken * splits / 4 * math.factorial(k - true)
    bits, powers = n * problem.features if exactly else 1000, min(terms, 2.0**n)
    held = scored * (600 + 30 * n) + min(largest, 2.0 ** (n * max(k, 1))) * (200 + 30 * k)
    return cost + work(
        held + terms * 200 + powers * bits / 2,
        divided_difference=terms,
        divided_difference_bit=terms * bits * depth**2 + powers * bits**1.3,
    )


def _splits(n: int, entries: int, features: int) -> float:
    """About how many (table, splits by so many features) there are."""
    degree, middle = entries * (features + 1) - 1, n + entries * (features + 3) / 2 - 1
    if middle <= degree:
        return float(entries << features) ** n
    binomial = math.lgamma(middle + 1) - math.lgamma(degree + 1) - math.lgamma(middle - degree + 1)
    return math.exp(binomial + entries * math.lgamma(features + 1))


_cached_terms: Callable[[GreedyProblem], Terms] = lru_cache(maxsize=2)(search_terms)


class _Chance:
    def __init__(self, problem: GreedyProblem, false: int, terms: Counter[tuple[int, ...]]) -> None:
        k, self._n, self._terms = problem.truth.k, problem.n, terms
        self._others = problem.features - k - false
        self._ways = math.perm(problem.features - k, false)
        self._whole = (WeightScale.of(problem.truth, 1).scale << k + false) ** problem.n
        self._longest = max(map(len, terms)) - 1

    def fraction(self) -> Fraction:
        total = self._sum(fmpz, lambda a, b: a // b)
        return quotient(total, fmpz(self._denominator()) << self._n * self._others)

    def enclosure(self, digits: int) -> Chance:
        lost = (self._n + self._others.bit_length()) * (self._longest + 1)
        ladder = precisions(4 * digits + 64 + lost)
        while True:
            with working_precision(next(ladder)):
                total = self._sum(arb, lambda a, b: a / b)
                value = total / self._denominator() / arb(2) ** (self._n * self._others)
                if value > 0 and value.rel_accuracy_bits() > 4 * digits + 16:
                    exponent = math.floor(ball_ends(value.log() / arb.const_log10())[1])
                    if exponent < _LEAST_EXPONENT:
                        return Tiny(
                            Enclosure(*ball_ends(value / arb(10) ** exponent), digits), exponent
                        )
                    lower, upper = ball_ends(value)
                    return Enclosure(lower, min(upper, Fraction(1)), digits)

    def _denominator(self) -> int:
        return int(self._whole * math.perm(self._others + self._longest, self._longest))

    def _sum(self, number: Callable[[int], Any], divided: Callable[[Any, int], Any]) -> Any:
        """The terms over the common denominator. Integers divide without remainder."""
        others, totals = self._others, [number(0)] * (self._longest + 1)
        power = cache(lambda node: number(node) ** others)
        for nodes, weight in self._terms.items():
            checkpoint()
            size = len(nodes) - 1
            row = [power(node) * node**size for node in nodes]
            for width in range(1, size + 1):
                for at, (low, high) in enumerate(zip(nodes, nodes[width:], strict=False)):
                    if low == high:  # A repeated node takes the derivative.
                        row[at] = power(low) * (
                            math.comb(others + size, width) * low ** (size - width)
                        )
                    else:
                        row[at] = divided(row[at + 1] - row[at], high - low)
            totals[size] += row[0] * weight
        longest = self._longest
        scaled = (t * math.perm(others + longest, longest - size) for size, t in enumerate(totals))
        return sum(scaled) * self._ways
