"""A DAG from any form in which a user may give one."""

from collections.abc import Iterable

from exact.errors import InputError, argument, caution, quoted
from exact.formats.families import family
from exact.formats.graph_files import read_graph
from exact.formats.mixed import MixedGraph
from exact.graphs import Cpdag, Dag, cpdag, extension


def family_or_dag(child: object, parents: Iterable[object], dag: object) -> Dag:
    """`child` with its `parents`, or the whole `dag`, whichever was given."""
    one, given, whole = map(argument, ("child", "parents", "dag"))
    if (child is None) == (dag is None):
        raise InputError(f"give either {one} (with any {given}) or {whole}")
    found = family(child, parents)
    if dag is None:
        return found
    if any(found.values()):
        raise InputError(f"{given} goes with {one}; a DAG names its own parents")
    return as_dag(dag)


def read_dag(graph: object) -> Dag:
    """The DAG that `graph` stands for, in any form that `score` takes as its `dag`.

    >>> read_dag("[A][B|A]").edges
    (('A', 'B'),)
    """
    return Dag(as_dag(graph))


def as_dag(dag: object) -> Dag:
    """Each node's parents, in the order given.

    `dag` is a model string; a mapping from each node to its parents; (parent, child) pairs; an
    adjacency matrix whose rows are the parents; a structure or a network; a graph of networkx,
    pgmpy, pyAgrum or causal-learn; or a file in a format of docs/graph-files.md. Anything else, an
    edge without one direction, a cycle, or a parent that is not itself a node, is an InputError.

    >>> as_dag([("A", "B")])
    {'A': (), 'B': ('A',)}
    >>> as_dag("[A][B][C|A:B]")
    {'A': (), 'B': (), 'C': ('A', 'B')}
    """
    found = families_of(dag)
    if not found:
        raise InputError("the DAG has no nodes; write it like [A][B][C|A:B]")
    for parents in found.values():
        for parent in parents:
            if parent not in found:
                raise InputError(
                    f"the parent {quoted(parent)} is no node of the DAG; "
                    "list every node, as in [A][B][C|A:B]"
                )
    found.require_acyclic()
    return found


def families_of(dag: object) -> Dag:
    """Like `as_dag`, but a parent need not be a node, and cycles are not looked for."""
    graph = read_graph(dag)
    found = graph.only_directed()
    caution(graph.notes)
    return found


def read_cpdag(graph: object) -> Cpdag:
    """The equivalence class of a `graph`, in any form that `score` takes. Edges may be undirected.

    Raises InputError if no DAG fits it.

    >>> sorted(read_cpdag("pdag { A -- B -> C }").undirected)
    [('A', 'B'), ('B', 'C')]
    """
    return cpdag(extension(partly_directed(read_graph(graph))))


def partly_directed(graph: MixedGraph) -> Cpdag:
    """The edges of `graph`. A bidirected edge, or a cycle, is an InputError."""
    for first, second in graph.bidirected:
        edge = f"the edge between {quoted(first)} and {quoted(second)}"
        raise InputError(f"a DAG or a CPDAG is needed, but {edge} is bidirected")
    graph.directed.require_acyclic()
    caution(graph.notes)
    return Cpdag(frozenset(graph.directed.edges), frozenset(graph.undirected))
