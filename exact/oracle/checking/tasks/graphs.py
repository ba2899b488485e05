"""Questions about DAGs alone. A DAG is given as each node's parents."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations, product
from typing import Any, Self, TypeAlias

from exact.graphs import Cpdag, Dag, all_dags, cpdag, d_separated, equivalent, shd
from exact.graphs.enumeration import MOST_NODES, subsets
from exact.oracle.checking.conventions import Difference
from exact.oracle.checking.offers import Offer
from exact.oracle.checking.tasks.requirements import LETTERS, Edges, Equal, OneOf, Requirement
from exact.oracle.checking.tasks.task import Task, interleaved

Parents: TypeAlias = tuple[tuple[int, ...], ...]

_EVERY_QUESTION_UP_TO = 3
_QUESTIONS_ON_FOUR_NODES = 6
_BETWEEN_DAGS = Difference("distance", "between the DAGs themselves, not their CPDAGs")
_REVERSAL_TWICE = Difference("distance", "between the DAGs, with a reversed edge counted twice")


@dataclass(frozen=True)
class CpdagTask(Task):
    parents: Parents

    def arguments(self) -> dict[str, Any]:
        return {"parents": self.parents}

    def requirement(self, answer: Any, convention: Difference | None) -> Requirement:
        return OneOf([edges_of(cpdag(lettered(self.parents)))], len(self.parents))

    def smaller(self) -> Iterator[Self]:
        fewer = (without_node(self.parents, node) for node in _droppable(self.parents))
        for parents in (*fewer, *_with_an_edge_less(self.parents)):
            yield replace(self, parents=parents)

    @property
    def size(self) -> tuple[int, ...]:
        return _size(self.parents)

    def __str__(self) -> str:
        return f"the DAG {lettered(self.parents)}"


@dataclass(frozen=True)
class PairTask(Task):
    """Whether two DAGs are equivalent, or how far apart they are."""

    first: Parents
    second: Parents

    def arguments(self) -> dict[str, Any]:
        return {"first": self.first, "second": self.second}

    @property
    def conventions(self) -> Sequence[Difference]:
        return (_BETWEEN_DAGS, _REVERSAL_TWICE) if self.offer.name == "distance" else ()

    def requirement(self, answer: Any, convention: Difference | None) -> Requirement:
        first, second = lettered(self.first), lettered(self.second)
        if self.offer.name == "equivalent":
            return Equal(equivalent(first, second))
        differing = set(first.edges) ^ set(second.edges)
        if convention == _BETWEEN_DAGS:
            return Equal(len(set(map(frozenset, differing))))
        return Equal(len(differing) if convention else shd(first, second))

    def smaller(self) -> Iterator[Self]:
        for node in _droppable(self.first):
            first, second = without_node(self.first, node), without_node(self.second, node)
            yield replace(self, first=first, second=second)
        for pair in combinations(range(len(self.first)), 2):
            first, second = _unjoined(self.first, *pair), _unjoined(self.second, *pair)
            for fewer in (first, second), (first, self.second), (self.first, second):
                if fewer != (self.first, self.second):
                    yield replace(self, first=fewer[0], second=fewer[1])

    @property
    def size(self) -> tuple[int, ...]:
        return len(self.first), sum(map(len, self.first + self.second))

    def __str__(self) -> str:
        return f"the DAGs {lettered(self.first)} and {lettered(self.second)}"


@dataclass(frozen=True)
class SeparationTask(Task):
    parents: Parents
    first: int
    second: int
    given: tuple[int, ...]

    def arguments(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("parents", "first", "second", "given")}

    def requirement(self, answer: Any, convention: Difference | None) -> Requirement:
        ends, given = (
            (LETTERS[self.first], LETTERS[self.second]),
            [LETTERS[at] for at in self.given],
        )
        return Equal(d_separated(lettered(self.parents), *ends, given))

    def smaller(self) -> Iterator[Self]:
        for node in range(len(self.parents)):
            if node not in (self.first, self.second):
                first, second, *given = renumbered((self.first, self.second, *self.given), node)
                fewer = without_node(self.parents, node)
                yield replace(self, parents=fewer, first=first, second=second, given=tuple(given))
        for parents in _with_an_edge_less(self.parents):
            yield replace(self, parents=parents)
        for node in self.given:
            yield replace(self, given=tuple(each for each in self.given if each != node))

    @property
    def size(self) -> tuple[int, ...]:
        return *_size(self.parents), len(self.given)

    def __str__(self) -> str:
        given = ", ".join(LETTERS[at] for at in self.given) or "nothing"
        ends = f"{LETTERS[self.first]} and {LETTERS[self.second]}"
        return f"{ends} given {given}, in the DAG {lettered(self.parents)}"


def cpdag_tasks(offer: Offer, seed: int) -> Iterator[Task]:
    return (CpdagTask(offer, parents) for parents in _every_dag(random.Random(seed)))


def pair_tasks(offer: Offer, seed: int) -> Iterator[Task]:
    """Every pair on up to three nodes. Each larger DAG meets one that is nearly like it."""
    lots = random.Random(seed)
    small = (product(dags_on(nodes), repeat=2) for nodes in range(2, _EVERY_QUESTION_UP_TO + 1))
    pairs = [pair for each in small for pair in each]
    lots.shuffle(pairs)
    larger = [dag for dag in _every_dag(lots) if len(dag) > _EVERY_QUESTION_UP_TO]
    for pair in interleaved(pairs, ((dag, _near(dag, lots)) for dag in larger)):
        yield PairTask(offer, *pair)


def separation_tasks(offer: Offer, seed: int) -> Iterator[Task]:
    """Every question on up to three nodes, six for each DAG on four, and one for each on five."""
    lots = random.Random(seed)
    for parents in _every_dag(lots):
        questions = _separation_questions(len(parents))
        if len(parents) > _EVERY_QUESTION_UP_TO:
            questions = lots.sample(questions, _QUESTIONS_ON_FOUR_NODES if len(parents) == 4 else 1)
        for question in questions:
            yield SeparationTask(offer, parents, *question)


@cache
def dags_on(nodes: int) -> list[Parents]:
    """Every DAG, those with fewer edges first."""
    return list(map(numbered, all_dags(LETTERS[:nodes])))


def lettered(parents: Parents) -> Dag:
    return Dag((LETTERS[at], tuple(LETTERS[p] for p in own)) for at, own in enumerate(parents))


def numbered(dag: Dag) -> Parents:
    return tuple(tuple(sorted(map(LETTERS.index, dag[name]))) for name in LETTERS[: len(dag)])


def edges_of(graph: Cpdag) -> Edges:
    pairs = [*graph.directed, *graph.undirected, *((b, a) for a, b in graph.undirected)]
    return tuple(sorted((LETTERS.index(a), LETTERS.index(b)) for a, b in pairs))


def renumbered(nodes: Sequence[int], dropped: int) -> tuple[int, ...]:
    return tuple(node - (node > dropped) for node in nodes if node != dropped)


def without_node(parents: Parents, node: int) -> Parents:
    return tuple(renumbered(own, node) for child, own in enumerate(parents) if child != node)


def neighbours(parents: Parents) -> Iterator[Parents]:
    """The DAGs that one added, deleted or reversed edge gives."""
    known = _known(len(parents))
    for pair in combinations(range(len(parents)), 2):
        apart = _unjoined(parents, *pair)
        joined = (
            (*apart[:child], tuple(sorted((*apart[child], parent))), *apart[child + 1 :])
            for parent, child in (pair, pair[::-1])
        )
        yield from (dag for dag in (apart, *joined) if dag != parents and dag in known)


@cache
def _known(nodes: int) -> frozenset[Parents]:
    return frozenset(dags_on(nodes))


def _every_dag(lots: random.Random) -> list[Parents]:
    small = [dag for nodes in range(1, _EVERY_QUESTION_UP_TO + 1) for dag in dags_on(nodes)]
    larger = map(dags_on, range(_EVERY_QUESTION_UP_TO + 1, MOST_NODES + 1))
    return small + interleaved(*(lots.sample(dags, len(dags)) for dags in larger))


def _near(parents: Parents, lots: random.Random) -> Parents:
    """A few moves away. Most keep the skeleton, where equivalence is hardest to tell."""
    for _ in range(lots.randint(1, 2)):
        moves = list(neighbours(parents))
        reversals = [dag for dag in moves if _size(dag) == _size(parents)]
        parents = lots.choice(reversals if reversals and lots.random() < 0.8 else moves)
    return parents


@cache
def _separation_questions(nodes: int) -> list[tuple[int, int, tuple[int, ...]]]:
    return [
        (first, second, tuple(map(LETTERS.index, given)))
        for first, second in combinations(range(nodes), 2)
        for given in subsets([LETTERS[at] for at in range(nodes) if at not in (first, second)])
    ]


def _unjoined(parents: Parents, first: int, second: int) -> Parents:
    changed = list(parents)
    changed[first] = tuple(parent for parent in parents[first] if parent != second)
    changed[second] = tuple(parent for parent in parents[second] if parent != first)
    return tuple(changed)


def _with_an_edge_less(parents: Parents) -> Iterator[Parents]:
    return (_unjoined(parents, p, child) for child, own in enumerate(parents) for p in own)


def _droppable(parents: Parents) -> range:
    return range(len(parents) if len(parents) > 1 else 0)


def _size(parents: Parents) -> tuple[int, int]:
    return len(parents), sum(map(len, parents))
