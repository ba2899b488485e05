"""The test vectors beyond scores, and why each exists. Their answers are always computed.

Users name cases in their lists of expected failures, so a name never changes its meaning.
"""

from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from exact.oracle.cases import Case
from exact.oracle.checking.offers import Offer
from exact.oracle.checking.tasks import climb_tables
from exact.oracle.checking.tasks.graphs import CpdagTask, PairTask, SeparationTask
from exact.oracle.checking.tasks.networks import FitTask, QueryTask
from exact.oracle.checking.tasks.searches import SearchTask
from exact.oracle.checking.tasks.small_networks import network_of
from exact.oracle.checking.tasks.task import Task
from exact.oracle.vectors import TABLES


class CheckEntry(NamedTuple):
    """`arguments` are as an adapter's function for the check `name` takes them."""

    name: str
    case: str
    arguments: list[Any]
    why: str


def task_of(name: str, arguments: list[Any]) -> Task:
    """The case of the check `name` that has these `arguments`."""
    offer, given = Offer.of(name), _frozen(arguments)
    if offer.name in ("cpdag", "equivalent", "distance", "d-separated"):
        kinds = {"cpdag": CpdagTask, "d-separated": SeparationTask}
        task: Task = kinds.get(offer.name, PairTask)(offer, *given)
    elif offer.name == "query":
        network, variable, evidence = given
        states = [list(map(str, own)) for own in network["states"]]
        tables = [np.rint(np.array(each) * 2**20).astype(int) for each in network["tables"]]
        known = tuple((at, str(state)) for at, state in evidence)
        task = QueryTask(offer, network_of(states, network["parents"], tables), known, variable)
    elif offer.name == "tree":
        task = SearchTask(offer, Case(given[0], given[1], ()))
    else:
        _, sizes, rows, *parents, alpha = given
        prior = None if alpha is None else Fraction(alpha)
        kind = FitTask if offer.name == "fit" else SearchTask
        task = kind(offer, Case(sizes, rows, parents[0] if parents else ()), prior)
    return task


def _frozen(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _frozen(each) for name, each in value.items()}
    return tuple(map(_frozen, value)) if isinstance(value, list | tuple) else value


def _digits(words: str) -> list[list[int]]:
    """A word for each row, or for each node's parents. A dash stands for none."""
    return [list(map(int, word.strip("-"))) for word in words.split()]


def _fitted(estimator: str, table: str, alpha: int | None, why: str) -> CheckEntry:
    case = next(entry.case for entry in TABLES if entry.name == table)
    arguments = [estimator, case.cardinalities, case.rows, case.parents, alpha]
    return CheckEntry(f"fit/{estimator}", table, arguments, why)


def _climbed(name: str, table: Case, why: str) -> CheckEntry:
    return CheckEntry("climb/bic", name, ["bic", table.cardinalities, table.rows, None], why)


_CHAIN, _COLLIDER = _digits("- 0 1"), _digits("- 02 -")
_PAIR = {
    "states": [[1, 2], [1, 2]],
    "parents": [[], [0]],
    "tables": [[[0.25, 0.75]], [[1, 0], [0.25, 0.75]]],
}
_APART = {**_PAIR, "parents": [[], []], "tables": [[[0.25, 0.75]], [[0.5, 0.5]]]}
_EITHER = {
    "states": [["n", "y"]] * 3,
    "parents": [[], [], [1, 0]],
    "tables": [[[0.75, 0.25]], [[0.5, 0.5]], [[1, 0], [0.25, 0.75], [0.5, 0.5], [0, 1]]],
}
_PARITY = _digits("000 011 101 110 " * 4)

# fmt: off
CHECKS = (
    CheckEntry("cpdag", "chain", [_CHAIN], "No edge of a chain has a direction."),
    CheckEntry("cpdag", "collider", [_COLLIDER],
               "Two parents that are not joined direct both edges."),
    CheckEntry("cpdag", "below-a-collider", [_digits("- - 01 2")],
               "The last edge is directed only because its reverse would make a collider."),
    CheckEntry("cpdag", "two-paths", [_digits("- 0 0 012")],
               "The edge from the first node to the last is directed by Meek's third rule."),
    CheckEntry("cpdag", "dense-without-collider", [_digits("- 0 01 012 123")],
               "Nine edges on five nodes, and none of them is directed."),
    CheckEntry("equivalent", "reversed-chain", [_CHAIN, _digits("1 2 -")],
               "Both edges are reversed, and nothing changes."),
    CheckEntry("equivalent", "chain-and-collider", [_CHAIN, _COLLIDER],
               "One skeleton has two classes."),
    CheckEntry("distance", "chain-and-collider", [_CHAIN, _COLLIDER],
               "The DAGs differ in one edge, but their CPDAGs in two."),
    CheckEntry("d-separated", "closed-collider", [_COLLIDER, 0, 2, []],
               "A collider closes a path."),
    CheckEntry("d-separated", "descendant-of-a-collider", [_digits("- - 01 2"), 0, 1, [3]],
               "Knowing a collider's descendant opens the path."),
    CheckEntry("d-separated", "loop-apart", [_digits("12 - 1 -"), 1, 3, [0]],
               "A walk can go round the loop for ever, and never reach the last node."),
    CheckEntry("best/bic", "parity", ["bic", [2, 2, 2], _PARITY, None],
               "No single edge helps, and three classes tie for the best score."),
    CheckEntry("best/k2", "unseen-cells", ["k2", [3, 2, 3], _digits("011 200 212"), None],
               "A wrong term for empty cells changes the winner."),
    CheckEntry("tree", "independent-root", [[2, 2, 2], _digits("000 011 100 111"), 0],
               "The root tells nothing of the other two columns, which are equal."),
    CheckEntry("climb/bic", "copies", ["bic", [2, 2, 2], _digits("000 111 " * 4), None],
               "Every first move ties, and a third edge only costs."),
    _climbed("deletion", climb_tables.NEED_A_DELETION[0], "An early edge must be deleted again."),
    _climbed("reversal", climb_tables.NEED_A_REVERSAL[0], "An early edge must be reversed."),
    _climbed("just-worth-it", climb_tables.JUST_WORTH_AN_EDGE,
             "The edge gains a little more than its penalty."),
    _climbed("nearly-worth-it", climb_tables.NEARLY_WORTH_AN_EDGE,
             "The edge gains a little less than its penalty."),
    CheckEntry("query", "numbered-states", [_PAIR, 0, [[1, 1]]],
               "The states are called 1 and 2, so a name is not a place."),
    CheckEntry("query", "unconnected", [_APART, 0, [[1, 2]]], "The network is in two pieces."),
    CheckEntry("query", "explaining-away", [_EITHER, 0, [[2, "y"], [1, "y"]]],
               "The evidence joins two independent causes, which are listed in reverse."),
    _fitted("ml", "second-parent-only", None, "The parent is not the first column."),
    _fitted("k2", "unseen-class", None, "A class without rows still gets its prior count."),
    _fitted("bdeu", "unseen-cell", 10, "The prior is spread over the empty cell too."),
)
# fmt: on
