"""Small networks to ask about: drawn at random, written for a request, and made simpler."""

import random
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import Any

import numpy as np

from exact.data.variables import Variable
from exact.networks.network import Network
from exact.networks.structure import Structure
from exact.oracle.checking.tasks.graphs import Parents, without_node
from exact.oracle.checking.tasks.requirements import LETTERS
from exact.runtime.arrays import Array

# Every probability is a multiple of one over this, so that even single precision holds it exactly.
_DENOMINATOR = 16
# States that are named by numbers other than their places catch a mix-up of the two.
_LABELS = (("0", "1", "2"), ("1", "2", "3"), ("1", "0", "2"), ("y", "x", "z"))


def random_network(parents: Parents, lots: random.Random) -> Network:
    """Its variables have two or three states, and its tables some zeros."""
    labels = lots.choice(_LABELS)
    states = [labels[: lots.choice((2, 2, 3))] for _ in parents]
    shuffled = tuple(tuple(lots.sample(own, len(own))) for own in parents)
    tables = []
    for child, own in enumerate(shuffled):
        shape = [len(states[at]) for at in own]
        rows = [_random_row(len(states[child]), lots) for _ in range(int(np.prod(shape)))]
        tables.append(np.array(rows))
    return network_of(states, shuffled, tables)


def network_of(
    states: Sequence[Sequence[str]], parents: Parents, tables: Sequence[Array]
) -> Network:
    variables = tuple(Variable(LETTERS[at], tuple(own)) for at, own in enumerate(states))
    rows = (table.reshape(-1, table.shape[-1]).tolist() for table in tables)
    return Network(Structure(variables, parents), tuple(tuple(map(tuple, each)) for each in rows))


def label_data(label: str) -> int | str:
    """A state that is named by a number is sent as one."""
    return int(label) if label.isdigit() else label


def network_data(network: Network) -> dict[str, Any]:
    return {
        "states": [list(map(label_data, variable.states)) for variable in network.variables],
        "parents": network.structure.parents,
        "tables": [[[w / sum(row) for w in row] for row in table] for table in network.tables],
    }


def network_words(network: Network) -> str:
    def table_words(child: int) -> str:
        rows = (" ".join(str(Fraction(w, sum(row))) for w in row) for row in network.tables[child])
        states = ",".join(network.variables[child].states)
        return f"{network.structure.dag.families[child]} with states {states} ({' | '.join(rows)})"

    return "; ".join(map(table_words, range(len(network.variables))))


def network_size(network: Network) -> tuple[int, ...]:
    structure = network.structure
    return len(structure.sizes), sum(map(len, structure.parents)), sum(structure.sizes)


def without_variable(network: Network, dropped: int) -> Network:
    """Its children keep the rows for its first state."""
    states, parents, tables = _parts(network)
    for child, own in enumerate(parents):
        if dropped in own:
            tables[child] = tables[child].take(0, own.index(dropped))
    del states[dropped], tables[dropped]
    return network_of(states, without_node(parents, dropped), tables)


def simpler_networks(network: Network) -> Iterator[Network]:
    """With an edge less, a state less, or a table that is certain or even."""
    states, parents, tables = _parts(network)
    for child, own in enumerate(parents):
        for place in range(len(own)):
            fewer = (*parents[:child], own[:place] + own[place + 1 :], *parents[child + 1 :])
            yield network_of(states, fewer, _put(tables, child, tables[child].take(0, place)))
    for at, own_states in enumerate(states):
        for dropped in range(len(own_states)) if len(own_states) > 2 else ():
            kept = [state for state in range(len(own_states)) if state != dropped]
            pairs = zip(tables, parents, strict=True)
            cut = [table.take(kept, own.index(at)) if at in own else table for table, own in pairs]
            lost, cut[at] = cut[at][..., dropped], cut[at][..., kept]
            cut[at][..., 0] += lost
            yield network_of(_put(states, at, [own_states[state] for state in kept]), parents, cut)
    for child, table in enumerate(tables):
        even = np.full_like(table, _DENOMINATOR // 2)
        certain = _DENOMINATOR * np.eye(table.shape[-1], dtype=int)[table.argmax(axis=-1)]
        if not np.array_equal(table, even) and not np.array_equal(table, certain):
            for simple in [even, certain] if table.shape[-1] == 2 else [certain]:
                yield network_of(states, parents, _put(tables, child, simple))


def _parts(network: Network) -> tuple[list[tuple[str, ...]], Parents, list[Array]]:
    """Each table gets an axis for each parent."""
    structure = network.structure
    tables = [
        np.array(table).reshape([structure.sizes[at] for at in (*own, child)])
        for child, (own, table) in enumerate(zip(structure.parents, network.tables, strict=True))
    ]
    return [variable.states for variable in network.variables], structure.parents, tables


def _put(items: Sequence[Any], place: int, item: Any) -> list[Any]:
    return [*items[:place], item, *items[place + 1 :]]


def _random_row(states: int, lots: random.Random) -> list[int]:
    ends = [0, _DENOMINATOR, *range(_DENOMINATOR + 1)]
    cuts = sorted(lots.choice(ends) for _ in range(states - 1))
    return [high - low for low, high in pairwise([0, *cuts, _DENOMINATOR])]
