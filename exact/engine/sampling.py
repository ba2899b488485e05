"""Sampling a rule's outcomes, on datasets drawn as counts or as rows.

Each chunk of datasets has its own random stream, so the result depends on the seed alone.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache

import numpy as np

from exact.engine.law import Law, SampledLaw
from exact.engine.planner import Accuracy, Route, sampled_route
from exact.engine.question import Question
from exact.networks.drawing import RowDrawer
from exact.networks.network import Network
from exact.rules.rule import MOST_STATES, Datasets, Outcome, Rule
from exact.runtime import rates
from exact.runtime.budget import Cost
from exact.runtime.workers import on_threads

MOST_ROWS = 10**7
_WHAT = "sampling {} datasets"
# Changing either changes every seeded result.
_NUMBERS_IN_A_CHUNK = 1 << 19
_FIRST_CHUNKS = [64 << step for step in range(8)]


def count_sampling(question: Question[Outcome], accuracy: Accuracy) -> Route[Law[Outcome]]:
    """Draws each count pattern at once, at a cost that hardly grows with N."""
    joint, rule, total = question.joint, question.rule, sum(question.joint.weights)
    chances = [weight / total for weight in joint.weights]

    def cost(n: int, runs: int) -> Cost:
        drawing = rates.work(route=0.5, binomial_draw=runs * len(chances))
        return drawing + rule.cost(n, len(chances), runs, shared_rows=True)

    def draw(random: np.random.Generator, size: int) -> Datasets:
        counts = random.multinomial(question.n, chances, size)
        return Datasets.of_counts(joint.states, counts.T, question.n)

    def sample(runs: int) -> Law[Outcome]:
        return _sampled(rule, draw, rule.width(joint.states), runs, accuracy.seed)

    route = sampled_route("sampled counts", _WHAT, sample, cost, question.n, accuracy)
    return replace(route, obstacle=_obstacle(question))


def row_sampling(question: Question[Outcome], accuracy: Accuracy) -> Route[Law[Outcome]]:
    """Draws rows from a network, however many joint states it has."""
    network, names, rule = question.joint.truth.source, question.joint.names, question.rule

    @cache
    def drawer() -> RowDrawer:
        assert isinstance(network, Network)
        return RowDrawer(network, names)

    def cost(n: int, runs: int) -> Cost:
        deciding = rule.cost(n, n, runs, shared_rows=False)
        return rates.work(route=0.25) + drawer().cost(n, runs) + deciding

    def draw(random: np.random.Generator, size: int) -> Datasets:
        return Datasets.of_rows(drawer().draw(random, size, question.n))

    def sample(runs: int) -> Law[Outcome]:
        return _sampled(rule, draw, question.n * len(names), runs, accuracy.seed)

    route = sampled_route("sampled rows", _WHAT, sample, cost, question.n, accuracy)
    if not isinstance(network, Network):
        return replace(route, obstacle="rows are drawn only from a network")
    return replace(route, obstacle=_obstacle(question))


def _obstacle(question: Question[Outcome]) -> str | None:
    if question.n > MOST_ROWS:
        return f"sampling takes at most {MOST_ROWS:,} rows"
    if max(question.joint.sizes) > MOST_STATES:
        return f"a variable may have at most {MOST_STATES:,} states"
    return None


def _sampled(
    rule: Rule[Outcome],
    draw: Callable[[np.random.Generator, int], Datasets],
    width: int,
    runs: int,
    seed: int,
) -> Law[Outcome]:
    """The rule's law on so many drawn datasets, each of which takes `width` numbers."""
    sizes = list(_chunk_sizes(runs, max(1, _NUMBERS_IN_A_CHUNK // width)))

    def decided(chunk: int) -> Counter[Outcome]:
        random = np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(chunk,)))
        labels, branches, _ = rule.decide(draw(random, sizes[chunk]), random)
        found: Counter[Outcome] = Counter()
        for label, times in zip(*np.unique(labels, return_counts=True), strict=True):
            found[branches[label].outcome] += int(times)
        return found

    hits: Counter[Outcome] = Counter()
    for more in on_threads(decided, range(len(sizes)), "sampling"):
        hits.update(more)
    # Later lots are drawn in this order, which must not depend on how the labels were given.
    return SampledLaw.of(Counter(dict(sorted(hits.items(), key=_order))), seed)


def _chunk_sizes(runs: int, largest: int) -> Iterator[int]:
    growing = iter(_FIRST_CHUNKS)
    while runs:
        size = min(runs, largest, next(growing, largest))
        yield size
        runs -= size


def _order(hit: tuple[object, int]) -> tuple[object, ...]:
    return hit[0] if isinstance(hit[0], tuple) else (str(hit[0]),)
