"""The networks of pgmpy and pyAgrum, neither of which is imported."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

import numpy as np

from exact.errors import InputError, quoted
from exact.formats.declarations import Declarations, Node, Numbers, Potential
from exact.formats.scanner import Items


def model_declarations(model: Any) -> Declarations | None:
    """A pgmpy or pyAgrum `model` as a network, or None. A float counts as the decimal it prints."""
    if hasattr(model, "get_cpds") and hasattr(model, "predecessors"):
        found = [_pgmpy_node(model, node) for node in model.nodes]
    elif hasattr(model, "cpt") and hasattr(model, "variable"):
        _refuse_influence_diagram(model)
        found = [_pyagrum_node(model, node) for node in sorted(model.nodes())]
    else:
        return None
    return Declarations([node for node, _ in found], [potential for _, potential in found])


def _refuse_influence_diagram(model: Any) -> None:
    if hasattr(model, "isChanceNode"):
        for node in model.nodes():
            if not model.isChanceNode(node):
                raise InputError(
                    f"this is an influence diagram, not a Bayesian network: "
                    f"{quoted(model.variable(node).name())} is a decision or a utility"
                )


def _pgmpy_node(model: Any, node: object) -> tuple[Node, Potential]:
    table = model.get_cpds(node)
    if not hasattr(table, "get_values"):
        raise InputError(f"{quoted(node)} has no table of probabilities")
    if set(table.variables[1:]) != set(model.predecessors(node)):
        raise InputError(f"the table of {quoted(node)} does not match its parents in the graph")
    states = {name: table.state_names[name] for name in table.variables}
    return _declared(states, np.asarray(table.get_values()).T)


def _pyagrum_node(model: Any, node: int) -> tuple[Node, Potential]:
    table = model.cpt(node)
    states = {name: model.variable(name).labels() for name in table.names}
    # pyAgrum's axes run from the last parent to the child. For a computed node, such as a
    # noisy OR, its `toarray` returns memory that it never filled.
    values = np.moveaxis(np.array(table.tolist()).T, 0, -1)
    return _declared(states, values.reshape(-1, values.shape[-1]))


def _declared(states: Mapping[Any, Sequence[object]], rows: Any) -> tuple[Node, Potential]:
    """`states` lists the child and then its parents, whose last one varies fastest in `rows`."""
    (child, *parents), (own, *given) = map(str, states), states.values()
    labels = (Items(0, tuple((str(state),) for state in label)) for label in product(*given))
    numbers = (Numbers(0, list(map(str, row))) for row in rows)
    potential = Potential(0, child, tuple(parents), list(zip(labels, numbers, strict=True)))
    return Node(0, child, tuple(map(str, own))), potential
