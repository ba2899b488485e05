"""Hypothesis strategies for tables, models, DAGs and networks. They shrink towards small ones."""

from fractions import Fraction

from exact.data.variables import Variable
from exact.errors import MissingExtraError
from exact.graphs import Dag
from exact.models import Model
from exact.networks.network import Network
from exact.networks.structure import Structure
from exact.oracle.cases import Case
from exact.values import as_integer

try:
    from hypothesis import strategies as st
except ImportError:
    raise MissingExtraError.of("hypothesis", "testing") from None

__all__ = ["dags", "models", "networks", "probabilities", "tables"]


def tables(
    *, max_parents: int = 3, max_states: int = 4, max_rows: int = 30, unseen_states: bool = True
) -> st.SearchStrategy[Case]:
    """Cases of two or more columns, in which a column need not be a parent.

    A case has at most `max_parents` parents, `max_states` states in a column and `max_rows` rows.
    With `unseen_states=False` every declared state occurs, for libraries that cannot declare any.
    A limit that no case can meet is an InputError.

    >>> from hypothesis import given
    >>> @given(tables(max_rows=5))
    ... def test_errors(case):
    ...     assert case.expected("er") < 5
    """
    max_parents = as_integer(max_parents, "max_parents")
    max_states = as_integer(max_states, "max_states", 2)
    max_rows = as_integer(max_rows, "max_rows", 1 if unseen_states else max_states)
    widest, size = max(1, max_parents), st.integers(2, max_states)
    wide_row = st.tuples(*[st.integers(0, max_states - 1)] * (widest + 1))

    @st.composite
    def table(draw: st.DrawFn) -> Case:
        # Rows have a fixed width and are cut to size, so that shrinking can drop a row or a column.
        others = draw(st.lists(size, min_size=1, max_size=widest))
        sizes = (*others, draw(size))
        drawn = draw(
            st.lists(wide_row, min_size=1 if unseen_states else max(sizes), max_size=max_rows)
        )
        rows = [tuple(state % top for state, top in zip(row, sizes, strict=False)) for row in drawn]
        if not unseen_states:
            orders = [draw(st.permutations(range(top))) for top in sizes]
            for place in range(max(sizes)):
                rows[place] = tuple(order[place % len(order)] for order in orders)
        chosen = st.lists(st.integers(0, len(others) - 1), unique=True, max_size=max_parents)
        return Case(sizes, tuple(rows), tuple(draw(chosen)))

    return table()


def probabilities(*, max_denominator: int = 20) -> st.SearchStrategy[Fraction]:
    """Fractions from 0 to 1, both included, with denominators up to `max_denominator`.

    >>> from hypothesis import given
    >>> @given(probabilities(max_denominator=4))
    ... def test_complement(chance):
    ...     assert 0 <= 1 - chance <= 1
    """
    return st.fractions(0, 1, max_denominator=as_integer(max_denominator, "max_denominator", 1))


def models(*, max_parents: int = 3, max_denominator: int = 20) -> st.SearchStrategy[Model]:
    """Models that list a θ for each cell, and symmetric ones.

    A model has at most `max_parents` parents, which may be up to 10, and each θ is drawn from
    `probabilities` with `max_denominator`.

    >>> from hypothesis import given
    >>> @given(models(max_parents=2))
    ... def test_cells(model):
    ...     assert model.cells <= 4
    """
    most = as_integer(max_parents, "max_parents", 0, 10)
    theta = probabilities(max_denominator=max_denominator)
    lists = st.integers(0, most).flatmap(lambda k: st.lists(theta, min_size=2**k, max_size=2**k))
    listed = lists.map(Model.of)
    return listed | st.builds(Model.symmetric, st.integers(1, most), theta) if most else listed


def dags(*, min_nodes: int = 1, max_nodes: int = 6, max_parents: int = 5) -> st.SearchStrategy[Dag]:
    """DAGs of `min_nodes` to `max_nodes` nodes, with at most `max_parents` parents for each.

    The nodes are called X0, X1 and so on, and an edge may run against that order.

    >>> from hypothesis import given
    >>> @given(dags(max_nodes=3))
    ... def test_edges(dag):
    ...     assert len(dag.edges) <= 3
    """
    least = as_integer(min_nodes, "min_nodes", 1)
    most = as_integer(max_nodes, "max_nodes", least)
    widest = as_integer(max_parents, "max_parents")

    @st.composite
    def dag(draw: st.DrawFn) -> Dag:
        names = [f"X{at}" for at in range(draw(st.integers(least, most)))]
        order, edges = draw(st.permutations(names)), []
        for at, child in enumerate(order[1:], 1):
            parents = st.lists(st.sampled_from(order[:at]), unique=True, max_size=widest)
            edges += [(parent, child) for parent in draw(parents)]
        return Dag.of_edges(names, edges)

    return dag()


def networks(
    *, max_nodes: int = 4, max_parents: int = 2, max_states: int = 3, zeros: bool = True
) -> st.SearchStrategy[Network]:
    """Networks on the `dags` of `max_nodes` and `max_parents`, with simple fractions as chances.

    A variable has 2 to `max_states` states, called s0, s1 and so on. Without `zeros`, every state
    is possible in every row of a table.

    >>> from hypothesis import given
    >>> @given(networks())
    ... def test_law(network):
    ...     assert sum(network.query("X0").values()) == 1
    """
    graphs = dags(max_nodes=max_nodes, max_parents=max_parents)
    size = st.integers(2, as_integer(max_states, "max_states", 2))

    def rows(states: int) -> st.SearchStrategy[tuple[int, ...]]:
        weights = st.tuples(*[st.integers(0 if zeros else 1, 9)] * states)
        return weights.map(lambda row: row if any(row) else (1,) * states)

    @st.composite
    def network(draw: st.DrawFn) -> Network:
        dag = draw(graphs)
        states = (tuple(f"s{at}" for at in range(draw(size))) for _ in dag)
        structure = Structure(tuple(map(Variable, dag, states)), ((),) * len(dag)).with_parents(dag)
        tables = (
            draw(st.tuples(*[rows(width)] * structure.row_count(child)))
            for child, width in enumerate(structure.sizes)
        )
        return Network(structure, tuple(tables))

    return network()
