"""Exact inference by variable elimination, forecast before any number is touched."""

import heapq
import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

from exact.errors import BudgetError
from exact.networks.factors import Factor, multiplied
from exact.networks.structure import Structure
from exact.networks.tables import Table
from exact.runtime.budget import Cost, checkpoint, require
from exact.values import rounded_text

_MOST_ENTRIES = 1 << 40
_PASSES = 4
_SECONDS_PER_ENTRY, _SECONDS_PER_BIT = 8e-8, 2e-10
_BYTES_PER_ENTRY, _LIVE_COPIES = 40, 2.5


def marginal(
    structure: Structure,
    tables: Sequence[Table],
    kept: Collection[int],
    evidence: Mapping[int, int] | None = None,
    what: str = "the query",
) -> tuple[Factor, int]:
    """P(`kept` variables, `evidence`) under `tables`, as integers and their one denominator.

    `what` names the query in the BudgetError that refuses one too large.
    """
    evidence = evidence or {}
    # Any other variable's table sums to 1.
    relevant = sorted(structure.ancestry([*kept, *evidence]))
    factors, denominator = [], 1
    for child in relevant:
        scale = math.lcm(*map(sum, tables[child]))
        scaled = tuple(_scaled(row, scale // sum(row)) for row in tables[child])
        factors.append(Factor.of_table(structure, child, scaled).given(evidence))
        denominator *= scale

    bits = denominator.bit_length()
    require_entries(math.prod(structure.sizes[variable] for variable in kept), bits, what)
    order, entries = _plan([factor.scope for factor in factors], structure.sizes, kept)
    require_entries(entries, bits, f"variable elimination for {what}")
    # Bucket elimination (Dechter 1999): a factor waits for the first of its variables to go.
    turns = {variable: turn for turn, variable in enumerate(order)}
    buckets: list[list[Factor]] = [[] for _ in range(len(order) + 1)]

    def put(factor: Factor) -> None:
        buckets[min((turns[v] for v in factor.scope if v in turns), default=-1)].append(factor)

    for factor in factors:
        put(factor)
    for turn, variable in enumerate(order):
        joined, buckets[turn] = multiplied(buckets[turn]), []
        put(joined.onto(set(joined.scope) - {variable}))
    return multiplied(buckets[-1]), denominator


def require_entries(entries: int, bits: int, what: str) -> None:
    """Refuse to work through that many integers of that size, if the budget is too small."""
    count = f"{entries:,}" if entries < 10**12 else f"about {rounded_text(entries, 2)}"
    described = f"{what} has {count} joint states to sum, and"
    amount = min(entries, 10**100)
    seconds = amount * _PASSES * (_SECONDS_PER_ENTRY + bits * _SECONDS_PER_BIT)
    require(Cost(seconds, amount * _LIVE_COPIES * (_BYTES_PER_ENTRY + bits / 7.5)), described)
    if entries > _MOST_ENTRIES:
        raise BudgetError(f"{described} no budget allows that many")


def _scaled(row: Sequence[int], multiple: int) -> tuple[int, ...]:
    return tuple(weight * multiple for weight in row)


def _plan(
    scopes: Iterable[Sequence[int]], sizes: Sequence[int], kept: Collection[int]
) -> tuple[list[int], int]:
    """An order that always makes the smallest factor next, and the largest factor's entries."""
    joined: defaultdict[int, set[int]] = defaultdict(set)
    for scope in scopes:
        for variable in scope:
            joined[variable].update(scope)

    def entries(variable: int) -> int:
        return math.prod(sizes[member] for member in joined[variable])

    costs = {variable: entries(variable) for variable in joined if variable not in kept}
    ranks = {variable: rank for rank, variable in enumerate(costs)}
    queue = sorted((cost, ranks[variable], variable) for variable, cost in costs.items())
    order, largest = [], 1
    while costs:
        checkpoint()
        cost, _, variable = heapq.heappop(queue)
        if costs.get(variable) != cost:
            continue
        order.append(variable)
        largest = max(largest, costs.pop(variable))
        neighbours = joined.pop(variable) - {variable}
        for neighbour in neighbours:
            joined[neighbour] = (joined[neighbour] | neighbours) - {variable}
            if neighbour in costs:
                costs[neighbour] = entries(neighbour)
                heapq.heappush(queue, (costs[neighbour], ranks[neighbour], neighbour))
    return order, largest
