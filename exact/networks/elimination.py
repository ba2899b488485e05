"""Exact inference by variable elimination, forecast before any number is touched."""

import heapq
import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from exact.errors import BudgetError
from exact.networks.factors import Factor, multiplied
from exact.networks.structure import Structure
from exact.networks.tables import Table
from exact.runtime import rates
from exact.runtime.budget import Cost, checkpoint, require
from exact.values import rounded_text

_MOST_ENTRIES = 1 << 40
_PASSES = 2  # Each entry is multiplied, and then summed.
_BYTES_PER_ENTRY, _LIVE_COPIES = 40, 2.5


class _Plan(NamedTuple):
    """The `order` of elimination, with the entries of the `largest` factor and of all of them."""

    order: list[int]
    largest: int
    entries: int


class Eliminator:
    """Answers queries on one network. A table is brought to one denominator just once."""

    def __init__(self, structure: Structure, tables: Sequence[Table]) -> None:
        self._structure = structure
        self._tables = tables
        self._factors: dict[int, tuple[Factor, int]] = {}

    def cost(self, kept: Collection[int]) -> Cost:
        """The forecast for `marginal`."""
        factors, scales = self._relevant(kept, {})
        return self._cost(_plan(factors, self._structure.sizes, kept), scales)

    def marginal(
        self,
        kept: Collection[int],
        evidence: Mapping[int, int] | None = None,
        what: str = "the query",
    ) -> tuple[Factor, int]:
        """P(`kept` variables, `evidence`), as integers and their one denominator.

        `what` names the query in the BudgetError that refuses one too large.
        """
        sizes = self._structure.sizes
        factors, scales = self._relevant(kept, evidence or {})
        require_entries(math.prod(sizes[variable] for variable in kept), _bits(scales), what)
        plan = _plan(factors, sizes, kept)
        require_entries(plan.largest, _bits(scales), f"variable elimination for {what}")
        # In bucket elimination (Dechter 1999), a factor waits for the first of its variables to go.
        turns = {variable: turn for turn, variable in enumerate(plan.order)}
        buckets: list[list[Factor]] = [[] for _ in range(len(turns) + 1)]

        def put(factor: Factor) -> None:
            buckets[min((turns[v] for v in factor.scope if v in turns), default=-1)].append(factor)

        for factor in factors:
            put(factor)
        for turn, variable in enumerate(plan.order):
            joined, buckets[turn] = multiplied(buckets[turn]), []
            put(joined.onto(set(joined.scope) - {variable}))
        return multiplied(buckets[-1]), math.prod(scales)

    def _cost(self, plan: _Plan, scales: Sequence[int]) -> Cost:
        if plan.largest > _MOST_ENTRIES:
            return Cost(math.inf)
        # On average, a factor's numbers are half as long as the last one's.
        summing = _entries_cost(plan.entries, _bits(scales) / 2).seconds
        memory = _entries_cost(plan.largest, _bits(scales)).bytes
        return Cost(summing) + rates.work(memory, network_table=len(scales))

    def _relevant(
        self, kept: Collection[int], evidence: Mapping[int, int]
    ) -> tuple[list[Factor], list[int]]:
        """The ancestors' factors and their denominators. Any other variable's table sums to 1."""
        found = list(map(self._factor, sorted(self._structure.ancestry([*kept, *evidence]))))
        factors = [factor.given(evidence) if evidence else factor for factor, _ in found]
        return factors, [scale for _, scale in found]

    def _factor(self, child: int) -> tuple[Factor, int]:
        if child not in self._factors:
            checkpoint()
            scale = math.lcm(*set(map(sum, self._tables[child])))
            scaled = tuple(_scaled(row, scale // sum(row)) for row in self._tables[child])
            self._factors[child] = Factor.of_table(self._structure, child, scaled), scale
        return self._factors[child]


def require_entries(entries: int, bits: int, what: str) -> None:
    """Refuse to work through that many integers of that size, if the budget is too small."""
    count = f"{entries:,}" if entries < 10**12 else f"about {rounded_text(entries, 2)}"
    described = f"{what} has {count} joint states to sum, and"
    require(_entries_cost(min(entries, 10**100), bits), described)
    if entries > _MOST_ENTRIES:
        raise BudgetError(f"{described} no budget allows that many")


def _entries_cost(entries: int, bits: float) -> Cost:
    memory = entries * _LIVE_COPIES * (_BYTES_PER_ENTRY + bits / 7.5)
    return rates.work(memory, factor_entry=entries * _PASSES, factor_bit=entries * _PASSES * bits)


def _bits(scales: Iterable[int]) -> int:
    return sum(scale.bit_length() for scale in scales)


def _scaled(row: Sequence[int], multiple: int) -> tuple[int, ...]:
    return tuple(weight * multiple for weight in row)


def _plan(factors: Iterable[Factor], sizes: Sequence[int], kept: Collection[int]) -> _Plan:
    """An order that always makes the smallest factor next."""
    joined: defaultdict[int, set[int]] = defaultdict(set)
    for factor in factors:
        for variable in factor.scope:
            joined[variable].update(factor.scope)

    def entries(variable: int) -> int:
        return math.prod(sizes[member] for member in joined[variable])

    costs = {variable: entries(variable) for variable in joined if variable not in kept}
    ranks = {variable: rank for rank, variable in enumerate(costs)}
    queue = sorted((cost, ranks[variable], variable) for variable, cost in costs.items())
    order, made = [], [math.prod(sizes[variable] for variable in kept)]
    while costs:
        checkpoint()
        cost, _, variable = heapq.heappop(queue)
        if costs.get(variable) != cost:
            continue
        order.append(variable)
        made.append(costs.pop(variable))
        neighbours = joined.pop(variable) - {variable}
        for neighbour in neighbours:
            joined[neighbour] = (joined[neighbour] | neighbours) - {variable}
            if neighbour in costs:
                costs[neighbour] = entries(neighbour)
                heapq.heappush(queue, (costs[neighbour], ranks[neighbour], neighbour))
    return _Plan(order, max(made), sum(made))
