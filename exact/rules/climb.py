"""Hill climbing among DAGs: add, delete or reverse the edge that improves the score most."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from exact.data.variables import Variable
from exact.graphs.dag import Dag
from exact.measures import Measure
from exact.rules.bit_counts import RowSets, count_split, pack_entries, pack_states
from exact.rules.counting import (
    Dataset,
    Workspaces,
    load,
    more_cells,
    partition,
    refine,
    score_cells,
    score_family,
    scoring_cost,
)
from exact.rules.rule import Branch, Datasets, Decisions
from exact.runtime import rates
from exact.runtime.arrays import Integers
from exact.runtime.budget import Cost
from exact.runtime.compiling import compiled, subroutine
from exact.runtime.memo import Memo, recall
from exact.runtime.random_bits import next_random
from exact.scoring.kernels import (
    UNDECIDED,
    Terms,
    checkpoint,
    family_score,
    margin,
    rough_order,
    sign_of_difference,
)

# The kinds of move, in the order in which the first of several tied moves is taken.
_ADD, _DELETE, _REVERSE = range(3)
_FIRST_TIE, _BY_LOT, _EVERY_TIE = range(3)
_STAY = -1
_MANY_VARIABLES = 100
_LONGEST_TIED_PATH = 64  # The odds of a longer one are refused first.


class Climb:
    """Starts from the `required` edges, and moves while that strictly improves the score.

    No move gives a node over `max_parents` parents, takes a required edge away or makes a
    `forbidden` one. Of tied moves one is taken by lot, or with `first_tie` the first: additions,
    then deletions, then reversals, each by the parent's place in `variables` and then the child's.
    `is_listed` tells the forecast that there will be no lots, so that every tie is followed.
    """

    def __init__(
        self,
        measure: Measure,
        variables: Sequence[Variable],
        max_parents: int | None = None,
        first_tie: bool = False,
        required: Iterable[tuple[str, str]] = (),
        forbidden: Iterable[tuple[str, str]] = (),
        is_listed: bool = False,
    ) -> None:
        self.measure = measure
        self.variables = tuple(variables)
        self._names = [variable.name for variable in variables]
        self.children = set(self._names)
        self._first_tie = first_tie
        self._is_listed = is_listed
        size = len(variables)
        self._limits = _Limits(
            self._matrix(required),
            self._matrix(forbidden) | np.eye(size, dtype=np.bool_),
            size if max_parents is None else min(max_parents, size),
        )
        sizes = [len(variable.states) for variable in variables]
        self._workspaces = Workspaces(measure, sizes, 8, self._branch, size * size + 1)

    def cost(self, n: int, rows: int, datasets: float, shared_rows: bool) -> Cost:
        size = len(self.variables)
        if self._is_listed and not self._first_tie:
            # Each edge of a tree may start in either direction. On few rows all the columns may
            # agree, and then every order of every tree's edges ties.
            datasets *= 2 ** (size - 1) + math.factorial(size - 1) * (size / n) ** (size - 1)
        # A climb takes about as many steps as there are variables, and each rescores one child.
        families = datasets * 2.5 * size * size
        states = sum(len(variable.states) for variable in self.variables) / size
        cells = families * min(rows, n, states**2)
        # Bit sets count drawn rows more quickly, the fewer states there are.
        counted = families * min(rows, n) * (1 if shared_rows else min(1, states**3 / 100))
        # Each step also rescores the families of its tied moves, to prove the tie.
        rescored = datasets * 40 * size
        counting = rates.work(
            family=2 * families + rescored, counted_row=counted, move=datasets * size**3
        )
        return counting + scoring_cost(self.measure, n, cells, min(cells, size * (n + 1) ** 2))

    def width(self, rows: NDArray[np.uint16]) -> int:
        return len(self.variables) ** 2 * int(rows.shape[1])

    def decide(self, datasets: Datasets, lots: np.random.Generator | None) -> Decisions[Dag]:
        ties = _FIRST_TIE if self._first_tie else _EVERY_TIE if lots is None else _BY_LOT
        seeds = (lots or np.random.default_rng(0)).integers(2**64, size=datasets.size, dtype="u8")
        with self._workspaces.borrowed(datasets) as space:
            is_unweighted = bool((datasets.counts == 1).all())
            graph = _Graph.empty(space.dataset, is_unweighted)
            found = space.run(_climb_all, graph, self._limits, datasets, ties, seeds)
            taken, labels = np.array(found, np.int64).reshape(-1, 2).T
            return Decisions(labels, space.branches, taken if ties == _EVERY_TIE else None)

    def _matrix(self, edges: Iterable[tuple[str, str]]) -> NDArray[np.bool_]:
        marks = np.zeros((len(self._names), len(self._names)), np.bool_)
        for parent, child in edges:
            marks[self._names.index(parent), self._names.index(child)] = True
        return marks

    def _branch(self, description: list[int]) -> Branch[Dag]:
        odds, *edges = description
        parents: dict[str, tuple[str, ...]] = dict.fromkeys(self._names, ())
        for edge in edges:
            parent, child = divmod(edge, len(self._names))
            parents[self._names[child]] += (self._names[parent],)
        return Branch(Dag(parents), odds)


class _Limits(NamedTuple):
    """Matrices by [parent, child], and the most parents of a node."""

    required: NDArray[np.bool_]
    forbidden: NDArray[np.bool_]
    max_parents: int


class _Graph(NamedTuple):
    """The state of a climb. Matrices are by [parent, child].

    `merits` holds the child's merit with that edge added or deleted, and on its diagonal the
    child's present merit. `weights` are those of `family_score`, and `hopes` are upper bounds on
    the gains of those changes. `heads` lists the edges' children, and a parent's edges start at
    its place in `firsts`. The rest is scratch.
    """

    edges: NDArray[np.bool_]
    merits: NDArray[np.float64]
    weights: NDArray[np.float64]
    hopes: NDArray[np.float64]
    heads: Integers
    firsts: Integers
    sets: RowSets
    degrees: Integers
    reaches: NDArray[np.bool_]
    nodes: Integers
    waiting: Integers
    cells: NDArray[np.uint32]
    moves: Integers
    gains: NDArray[np.float64]
    errors: NDArray[np.float64]

    @staticmethod
    def empty(dataset: Dataset, is_unweighted: bool) -> "_Graph":
        size, rows = dataset.rows.shape
        moves = 2 * size * size
        return _Graph(
            edges=np.empty((size, size), np.bool_),
            merits=np.empty((size, size)),
            weights=np.empty((size, size)),
            hopes=np.empty((size, size)),
            heads=np.empty(size * size, np.int64),
            firsts=np.empty(size + 1, np.int64),
            sets=RowSets.empty(dataset.sizes, rows if is_unweighted else 0),
            degrees=np.empty(size, np.int64),
            reaches=np.empty((size, size), np.bool_),
            nodes=np.empty(size, np.int64),
            waiting=np.empty(size, np.int64),
            cells=np.empty(rows, np.uint32),
            moves=np.empty(moves, np.int64),
            gains=np.empty(moves),
            errors=np.empty(moves),
        )


@compiled()
def _climb_all(
    terms: Terms,
    dataset: Dataset,
    labeller: Memo,
    graph: _Graph,
    limits: _Limits,
    datasets: Datasets,
    ties: int,
    seeds: NDArray[np.uint64],
) -> list[int]:
    """A dataset's number and a label, for each branch. Every tie is followed like an odometer."""
    found = [0 for _ in range(0)]
    choices, widths = np.empty((2, _LONGEST_TIED_PATH), np.int64)
    for at in range(datasets.size):
        load(dataset, datasets, at)
        pack_states(graph.sets, dataset.rows)
        forks = 0
        while True:
            odds, forks = _climb(
                terms, dataset, graph, limits, ties, seeds[at], choices, widths, forks
            )
            found.append(at)
            found.append(_label(labeller, graph, odds))
            while forks and choices[forks - 1] + 1 == widths[forks - 1]:
                forks -= 1
            if not forks:
                break
            choices[forks - 1] += 1
    return found


@subroutine
def _climb(
    terms: Terms,
    dataset: Dataset,
    graph: _Graph,
    limits: _Limits,
    ties: int,
    seed: np.uint64,
    choices: Integers,
    widths: Integers,
    fixed: int,
) -> tuple[int, int]:
    """One climb. To follow every tie, it takes the `fixed` first `choices`, and then records more.

    Gives the odds against the path, and the number of forks on it, whose `widths` are recorded too.
    """
    _start(terms, dataset, graph, limits)
    odds, forks = 1, 0
    while True:
        tied, choice = _best_moves(terms, dataset, graph, limits), 0
        if not tied:
            return odds, forks
        if ties == _BY_LOT:
            seed, bits = next_random(seed)
            choice = np.int64(bits >> np.uint64(1)) % tied  # type: ignore[assignment]
        elif ties == _EVERY_TIE and tied > 1:
            odds = more_cells(odds, tied)
            if forks >= fixed:
                choices[forks], widths[forks] = 0, tied
            choice = choices[forks]
            forks += 1
        _make(terms, dataset, graph, limits, graph.moves[choice])


@subroutine
def _label(labeller: Memo, graph: _Graph, odds: int) -> int:
    size, length = len(graph.edges), 1
    labeller.question[0] = odds
    for parent in range(size):
        for child in range(size):
            if graph.edges[parent, child]:
                labeller.question[length] = parent * size + child
                length += 1
    recall(labeller, length)
    return labeller.answer[0]  # type: ignore[no-any-return]


@subroutine
def _start(terms: Terms, dataset: Dataset, graph: _Graph, limits: _Limits) -> None:
    for parent in range(len(graph.edges)):
        for child in range(len(graph.edges)):
            graph.edges[parent, child] = limits.required[parent, child]
    for child in range(len(graph.edges)):
        _rescore(terms, dataset, graph, limits, child)


@subroutine
def _make(terms: Terms, dataset: Dataset, graph: _Graph, limits: _Limits, move: int) -> None:
    kind, parent, child = _parts(move, len(graph.edges))
    graph.edges[parent, child] = kind == _ADD
    _rescore(terms, dataset, graph, limits, child)
    if kind == _REVERSE:
        graph.edges[child, parent] = True
        _rescore(terms, dataset, graph, limits, parent)


@subroutine
def _parts(move: int, size: int) -> tuple[int, int, int]:
    return move // (size * size), move // size % size, move % size


@compiled(inline="always")
def _parents(graph: _Graph, child: int, toggled: int) -> Integers:
    """The child's parents, with the edge from `toggled` added or deleted unless it is the child."""
    count = 0
    for parent in range(len(graph.edges)):
        if parent != child and graph.edges[parent, child] != (parent == toggled):
            graph.nodes[count] = parent
            count += 1
    return graph.nodes[:count]


@subroutine
def _rescore(terms: Terms, dataset: Dataset, graph: _Graph, limits: _Limits, child: int) -> None:
    """Fill the child's column of `merits`. Its cells are found once, for all the additions."""
    if len(graph.edges) >= _MANY_VARIABLES:  # Counting by bit sets has no checkpoints of its own.
        checkpoint(terms)
    parents = _parents(graph, child, child)
    k = graph.degrees[child] = len(parents)
    count, q = partition(dataset, parents)
    for row in range(len(graph.cells)):
        graph.cells[row] = dataset.cells[row]
    found = score_cells(terms, dataset, child, count, k, q, 0)
    graph.merits[child, child], graph.weights[child, child] = found
    r, counts = dataset.sizes[child], dataset.counts
    is_packed = pack_entries(graph.sets, graph.cells, count, dataset.rows[child], r)
    for other in range(len(graph.edges)):
        graph.hopes[other, child] = -np.inf
        if graph.edges[other, child]:
            found = score_family(terms, dataset, child, _parents(graph, child, other), 0)
        elif k < limits.max_parents and not limits.forbidden[other, child]:
            size = dataset.sizes[other]
            more = more_cells(q, size)
            if is_packed and count_split(graph.sets, count, r, other, size, counts):
                found = family_score(terms, counts, count * size, k + 1, more, r, 0)
            else:
                finer = refine(dataset, graph.cells, count, other)
                found = score_cells(terms, dataset, child, finer, k + 1, more, 0)
        else:
            continue
        graph.merits[other, child], graph.weights[other, child] = found
        gain, weight, _ = _change(graph, other, child)
        graph.hopes[other, child] = gain + _error(terms, gain, weight)


@subroutine
def _list_edges(graph: _Graph) -> None:
    size, listed = len(graph.edges), 0
    for parent in range(size):
        graph.firsts[parent] = listed
        for child in range(size):
            if graph.edges[parent, child]:
                graph.heads[listed] = child
                listed += 1
    graph.firsts[size] = listed


@subroutine
def _find_paths(graph: _Graph) -> None:
    """reaches[a, b] says whether a path of two or more edges leads from a to b."""
    size, ready = len(graph.edges), 0
    for node in range(size):
        graph.waiting[node] = graph.degrees[node]
        if not graph.waiting[node]:
            graph.nodes[ready] = node
            ready += 1
    for done in range(size):  # A node is put in order once all its parents are.
        parent = graph.nodes[done]
        for at in range(graph.firsts[parent], graph.firsts[parent + 1]):
            child = graph.heads[at]
            graph.waiting[child] -= 1
            if not graph.waiting[child]:
                graph.nodes[ready] = child
                ready += 1
    for done in range(size - 1, -1, -1):
        parent = graph.nodes[done]
        reached = graph.reaches[parent]
        for below in range(size):
            reached[below] = False
        for at in range(graph.firsts[parent], graph.firsts[parent + 1]):
            child = graph.heads[at]
            further, next_to = graph.reaches[child], graph.edges[child]
            for below in range(size):
                reached[below] |= further[below] | next_to[below]


@subroutine
def _is_allowed(graph: _Graph, limits: _Limits, kind: int, parent: int, child: int) -> bool:
    if graph.edges[parent, child] == (kind == _ADD) or limits.required[parent, child]:
        return False
    if kind == _DELETE:
        return True
    tail, head = (parent, child) if kind == _ADD else (child, parent)
    if limits.forbidden[tail, head] or graph.degrees[head] >= limits.max_parents:
        return False
    return not (graph.reaches[head, tail] or (kind == _ADD and graph.edges[head, tail]))


@compiled(inline="always")
def _change(graph: _Graph, toggled: int, child: int) -> tuple[float, float, int]:
    """The gain and the weight of toggling one parent, and 1 if the child now scores 0."""
    merit, weight = graph.merits[toggled, child], graph.weights[toggled, child]
    if np.isinf(graph.merits[child, child]):
        return merit, weight, 1
    return merit - graph.merits[child, child], weight + graph.weights[child, child], 0


@subroutine
def _error(terms: Terms, gain: float, weight: float) -> float:
    return 0.0 if np.isinf(gain) else margin(terms, weight, 4)


@subroutine
def _consider(
    terms: Terms,
    graph: _Graph,
    limits: _Limits,
    kind: int,
    parent: int,
    child: int,
    zeros: int,
    listed: int,
    least_best: float,
) -> tuple[int, float]:
    """List a move if it may be the best. Gives the new `listed` and `least_best`."""
    if not _is_allowed(graph, limits, kind, parent, child):
        return listed, least_best
    gain, weight, replaced = _change(graph, parent, child)
    if kind == _REVERSE:
        more_gain, more_weight, more_replaced = _change(graph, child, parent)
        gain += more_gain
        weight += more_weight
        replaced += more_replaced
    error, size = _error(terms, gain, weight), len(graph.edges)
    if replaced == zeros and gain > -np.inf and gain + error >= least_best:
        graph.moves[listed] = (kind * size + parent) * size + child
        graph.gains[listed], graph.errors[listed] = gain, error
        return listed + 1, max(least_best, gain - error)
    return listed, least_best


@subroutine
def _best_moves(terms: Terms, dataset: Dataset, graph: _Graph, limits: _Limits) -> int:
    """Put the moves that improve the score most first in `graph.moves`, and count them.

    A product is 0 while any family's factor is, so a move must then replace all such factors.
    """
    size, zeros = len(graph.edges), 0
    for child in range(size):
        if graph.merits[child, child] == np.inf:
            return 0
        zeros += graph.merits[child, child] == -np.inf
    _list_edges(graph)
    _find_paths(graph)
    listed, least_best = 0, -np.inf if zeros else 0.0
    hopes, reaches, edges = graph.hopes, graph.reaches, graph.edges
    for parent in range(size):
        for child in range(size):
            if hopes[parent, child] < least_best or reaches[child, parent] or edges[child, parent]:
                continue
            listed, least_best = _consider(
                terms, graph, limits, _ADD, parent, child, zeros, listed, least_best
            )
    for kind in range(_DELETE, _REVERSE + 1):
        for parent in range(size):
            for at in range(graph.firsts[parent], graph.firsts[parent + 1]):
                child = graph.heads[at]
                hope = hopes[parent, child] + (hopes[child, parent] if kind == _REVERSE else 0.0)
                if hope < least_best:
                    continue
                listed, least_best = _consider(
                    terms, graph, limits, kind, parent, child, zeros, listed, least_best
                )
    tied = 0
    for at in range(listed):
        if graph.gains[at] + graph.errors[at] < least_best:
            continue
        if tied:
            order = _order(terms, dataset, graph, at, 0)
        else:
            order = 1 if zeros or _order(terms, dataset, graph, at, _STAY) > 0 else -1
        if order >= 0:
            tied = 0 if order else tied
            graph.moves[tied] = graph.moves[at]
            graph.gains[tied], graph.errors[tied] = graph.gains[at], graph.errors[at]
            tied += 1
    return tied


@subroutine
def _order(terms: Terms, dataset: Dataset, graph: _Graph, first: int, second: int) -> int:
    """The exact order of two listed moves. The second may be to stay."""
    gain, error = 0.0, graph.errors[first]
    if second != _STAY:
        gain = graph.gains[second]
        error += graph.errors[second]
    order = rough_order(graph.gains[first], gain, error)
    if order != UNDECIDED:
        return order
    _add_gain(terms, dataset, graph, graph.moves[first], 1)
    if second != _STAY:
        _add_gain(terms, dataset, graph, graph.moves[second], -1)
    return sign_of_difference(terms)


@subroutine
def _add_gain(terms: Terms, dataset: Dataset, graph: _Graph, move: int, times: int) -> None:
    kind, toggled, child = _parts(move, len(graph.edges))
    for _ in range(2 if kind == _REVERSE else 1):
        score_family(terms, dataset, child, _parents(graph, child, toggled), times)
        if not np.isinf(graph.merits[child, child]):
            score_family(terms, dataset, child, _parents(graph, child, child), -times)
        toggled, child = child, toggled
