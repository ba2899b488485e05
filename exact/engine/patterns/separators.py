"""Parent sets that are independent given the child and the parents that they all share.

Given the counts of that separator, each block of overlapping sets scores independently of the
others: P(v₁ … vₘ) = Σ P(s) ∏ P(vᵢ | s). So each block's patterns are listed on their own.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from fractions import Fraction
from functools import cache, partial
from itertools import chain
from typing import TypeAlias

import numpy as np

from exact.engine.law import Law
from exact.engine.patterns.walk import pattern_count, weighted_batches
from exact.engine.planner import Allowance, Route
from exact.graphs.dag import Family
from exact.measures import Measure
from exact.networks.joints import JointStates
from exact.results import Method
from exact.rules.best import BestOf, Winners
from exact.runtime import budget, rates
from exact.runtime.budget import Cost
from exact.scoring.merits import family_merit
from exact.scoring.quotients import Quotient
from exact.values import Value, quotient

# For one pattern of the separator: the weight of each best score and those who reach it.
_Law: TypeAlias = dict[int, Counter[Winners]]

_BATCH = 4096
_BYTES_PER_TABLE = 3000


def are_independent(weights: np.ndarray) -> bool:
    """Whether the later axes of these joint `weights` are mutually independent, given the first."""
    rest = weights
    for size in weights.shape[1:-1]:
        table = rest.reshape(len(rest), size, -1)
        own, rest = table.sum(axis=2, keepdims=True), table.sum(axis=1, keepdims=True)
        if (table * own.sum(axis=1, keepdims=True) != own * rest).any():
            return False
    return True


def separation(joint: JointStates, rule: BestOf, n: int) -> Route[Law[Winners]]:
    """Applies if the rule's candidates, by their numbers, fall into independent blocks."""
    families = [family for each in rule.candidates for family in each.families]
    common = [name for name in families[0].parents if all(name in f.parents for f in families)]
    separator = (*common, families[0].child)
    blocks: dict[Winners, JointStates] = {}
    obstacle: str | None = None
    if len(rule.children) > 1 or len(families) > len(rule.candidates) or rule.measure.divisor:
        obstacle = "the candidates are no parent sets of one child, scored by a sum or a product"
    elif not (blocks := _blocks(joint, families, separator)):
        obstacle = "no separator makes the parent sets independent"

    def run(_: Allowance) -> Law[Winners]:
        levels = _Levels(rule.measure)
        laws = [
            _laws({at: families[at] for at in members}, block, separator, n, levels)
            for members, block in blocks.items()
        ]
        whole = sum(next(iter(blocks.values())).weights) ** n
        chances: defaultdict[Winners, Fraction] = defaultdict(Fraction)
        for counts in laws[0]:
            given = [each[counts] for each in laws]
            others = math.prod(sum(map(Counter.total, law.values())) for law in given[1:])
            for winners, weight in _winners(given, levels).items():
                chances[winners] += quotient(weight, whole * others)
        return Law(dict(chances))

    what = f"the exact answer at N = {n}"
    return Route("separation", Method.EXACT, what, run, partial(_cost, blocks), obstacle)


def _blocks(
    joint: JointStates, families: Sequence[Family], separator: Sequence[str]
) -> dict[Winners, JointStates]:
    """The overlapping families with their variables' joint law, if such blocks are independent."""
    blocks: dict[Winners, set[str]] = {}
    for at, family in enumerate(families):
        own = set(family.parents) - set(separator)
        touched = [members for members, names in blocks.items() if names & own]
        blocks[(*chain.from_iterable(touched), at)] = own.union(*map(blocks.pop, touched))
    apart = [sorted(names) for names in blocks.values() if names]
    shape = map(joint.size, [separator, *apart])
    names = [*separator, *chain.from_iterable(apart)]
    if len(apart) < 2 or not are_independent(joint.array(names).reshape(*shape)):
        return {}
    return {
        members: JointStates(joint.truth, tuple(n for n in joint.names if n in {*own, *separator}))
        for members, own in blocks.items()
    }


def _cost(blocks: dict[Winners, JointStates], n: int) -> Cost:
    patterns = [pattern_count(joint.weights, n) for joint in blocks.values()]
    looks = sum(len(block) * count for block, count in zip(blocks, patterns, strict=True))
    # Blocks of one shape share their tables, and the order of a table's cells is nothing.
    tables = max(patterns) / 2 * len({joint.sizes for joint in blocks.values()})
    return rates.work(
        (tables + looks / 5) * _BYTES_PER_TABLE,
        table_merit=tables,
        table_merit_row=tables * n,
        table_lookup=looks,
        product_of_weights=2.0 ** min(len(blocks), 100) * max(patterns),
    )


def _laws(
    families: dict[int, Family],
    joint: JointStates,
    separator: Sequence[str],
    n: int,
    levels: "_Levels",
) -> dict[bytes, _Law]:
    """One block's law for each pattern of the separator."""
    laws: defaultdict[bytes, _Law] = defaultdict(lambda: defaultdict(Counter))
    for counts, ways in weighted_batches(joint.weights, n, _BATCH):
        scores = zip(*(levels.of(joint, each, counts) for each in families.values()), strict=True)
        for given, own, weight in zip(_margin(joint, separator, counts), scores, ways, strict=True):
            best = max(own, key=levels.merits.__getitem__)
            winners = tuple(at for at, level in zip(families, own, strict=True) if level == best)
            laws[given.tobytes()][best][winners] += weight
    return laws


class _Levels:
    """Numbers the distinct scores. `merits[level]` is exact, and higher if better."""

    def __init__(self, measure: Measure) -> None:
        self.merits: list[Value | float] = []
        self._measure, self._numbers = measure, dict[Value | float, int]()
        self._level = cache(self._scored)

    def of(self, joint: JointStates, family: Family, counts: np.ndarray) -> list[int]:
        k, q = len(family.parents), joint.size(family.parents)
        tables = _margin(joint, (*family.parents, family.child), counts).reshape(len(counts), q, -1)
        return [self._level(tuple(sorted(map(tuple, table))), k, q) for table in tables.tolist()]

    def _scored(self, cells: tuple[tuple[int, ...], ...], k: int, q: int) -> int:
        budget.checkpoint()
        merit = family_merit(self._measure, cells, k, q)
        assert not isinstance(merit, Quotient)
        if self._numbers.setdefault(merit, len(self.merits)) == len(self.merits):
            self.merits.append(merit)
        return self._numbers[merit]


def _margin(joint: JointStates, names: Sequence[str], counts: np.ndarray) -> np.ndarray:
    margin = np.zeros((len(counts), joint.size(names)), np.int64)
    np.add.at(margin.T, joint.cells(names), counts.T)
    return margin


def _winners(laws: Sequence[_Law], levels: _Levels) -> Counter[Winners]:
    """From the worst score up: at each, every block either reaches it or stays below."""
    found, below = Counter[Winners](), [0] * len(laws)
    for level in sorted(set().union(*laws), key=levels.merits.__getitem__):
        budget.checkpoint()
        ways: dict[Winners, int] = {(): 1}
        for block, law in enumerate(laws):
            options = {(): below[block], **law.get(level, {})}
            ways = {a + b: x * y for a, x in ways.items() for b, y in options.items() if y}
            below[block] = sum(options.values())
        found.update({tuple(sorted(winners)): way for winners, way in ways.items() if winners})
    return found
