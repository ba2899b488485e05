"""Families and DAGs: which variable has which parents."""

import graphlib
import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, TypeAlias

from exact.errors import InputError, quoted

Dag: TypeAlias = str | Mapping[Any, Iterable[object]]
Structure: TypeAlias = dict[str, tuple[str, ...]]

_NAME = r"\s*[^][|:\s][^][|:]*"
_FAMILY = re.compile(rf"\[({_NAME})(?:\|({_NAME}(?::{_NAME})*))?\]\s*")


class Family(NamedTuple):
    """A child and its parents, by name."""

    child: str
    parents: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"[{self.child}|{':'.join(self.parents)}]" if self.parents else f"[{self.child}]"


def as_structure(child: object, parents: Iterable[object], dag: Dag | None) -> Structure:
    """One family or a whole DAG, whichever was given."""
    if (child is None) == (dag is None):
        raise InputError("give either --child (with any --parents) or --dag")
    structure = family(child, parents)
    if dag is None:
        return structure
    if any(structure.values()):
        raise InputError("--parents goes with --child; a DAG names its own parents")
    return as_dag(dag)


def family(child: object, parents: Iterable[object]) -> Structure:
    """The structure of one child. A single parent may be given as its name."""
    if isinstance(parents, str) or not isinstance(parents, Iterable):
        parents = [parents]
    name, names = str(child), tuple(map(str, parents))
    if not all(map(str.strip, (name, *names))):
        raise InputError("a column's name is empty; is there a comma too many?")
    if name in names:
        raise InputError(f"{quoted(name)} cannot be its own parent: that is a cycle")
    if len(set(names)) < len(names):
        raise InputError(f"a parent of {quoted(name)} is listed twice")
    return {name: names}


def as_dag(dag: Dag) -> Structure:
    """Read a model string, or a mapping from each node to its parents.

    >>> as_dag("[A][B][C|A:B]")
    {'A': (), 'B': (), 'C': ('A', 'B')}
    """
    if not isinstance(dag, str | Mapping) or not dag:
        raise InputError("a DAG is a text such as [A][B][C|A:B], or maps each node to its parents")
    structure: Structure = {}
    for child, parents in _parsed(dag) if isinstance(dag, str) else dag.items():
        if str(child) in structure:
            raise InputError(f"the DAG lists the node {quoted(child)} twice")
        structure |= family(child, parents)
    for parents in structure.values():
        for parent in parents:
            if parent not in structure:
                raise InputError(
                    f"the parent {quoted(parent)} is no node of the DAG; "
                    "list every node, as in [A][B][C|A:B]"
                )
    try:
        graphlib.TopologicalSorter(structure).prepare()
    except graphlib.CycleError as error:
        cycle = " -> ".join(map(quoted, error.args[1]))
        raise InputError(f"the graph has a cycle: {cycle}") from None
    return structure


def model_string(structure: Mapping[str, tuple[str, ...]]) -> str:
    return "".join(
        f"[{child}|{':'.join(parents)}]" if parents else f"[{child}]"
        for child, parents in structure.items()
    )


def _parsed(text: str) -> list[tuple[str, list[str]]]:
    families: list[tuple[str, list[str]]] = []
    text, position = text.strip(), 0
    while position < len(text) or not families:
        match = _FAMILY.match(text, position)
        if match is None:
            raise InputError(
                f"a DAG is written like [A][B][C|A:B]; cannot read {quoted(text[position:])}"
            )
        parents = match[2].split(":") if match[2] else []
        families.append((match[1].strip(), [parent.strip() for parent in parents]))
        position = match.end()
    return families
