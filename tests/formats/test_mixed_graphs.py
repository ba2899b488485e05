"""Each reader keeps undirected and bidirected edges, and only a DAG refuses them."""

from itertools import combinations

import networkx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exact.errors import InputError
from exact.formats.dags import as_dag
from exact.formats.graph_files import read_graph

MIXED = [
    "pag { a -> b; b -- c; d <-> c }",
    'dag { bb="0,0,1,1" b [outcome, pos="1,2"] b <- a; c -- b; c<->d }',
    "digraph { a -> b; b -> c [dir=none]; c -> d [dir=both] }",
    "A log\n\nGraph Nodes:\na,b,c,(d)\n\nGraph Edges:\n1. a --> b dd nl\n2. c --- b\n"
    "3. c <-> d [c <-> d]:0.9;[no edge]:0.1;\n\nGraph Attributes:\nBIC: -1.5\n",
    "ID,Variable 1,Dependency,Variable 2\n1,a,->,b\n2,b,-,c\n3,c,<->,d\n",
    "Source,Target,Type,Id,Weight\na,b,Directed,0,1\nb,c,Undirected,1,1.0\nc,d,Bidirected,2,1\n",
    "b <- a\nb -- c <-> d\n",
    "a,b,c,d\n0,-1,0,0\n1,0,-1,0\n0,-1,0,1\n0,0,1,0\n",
]


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "graph").write_text(text)
        return tmp_path / "graph"

    return save


def parts(graph):
    return set(graph.directed.edges), set(graph.undirected), set(graph.bidirected)


@pytest.mark.parametrize("text", MIXED)
def test_three_kinds_of_edge(saved, text):
    assert parts(read_graph(saved(text))) == ({("a", "b")}, {("b", "c")}, {("c", "d")})
    with pytest.raises(InputError, match=r"graph', .*'b' and 'c' is undirected"):
        as_dag(saved(text))


@pytest.mark.parametrize(
    "text",
    [
        "from,to\na,b\nb,c\nc,b\nb,c\n",
        "from,to,directed\na,b,TRUE\nb,c,FALSE\n",
        "a,b,c\n0,1,0\n0,0,1\n0,1,0\n",
    ],
)
def test_other_ways_to_write_an_undirected_edge(saved, text):
    assert parts(read_graph(saved(text))) == ({("a", "b")}, {("b", "c")}, set())


def test_a_bidirected_edge_beside_a_directed_one_is_no_dag():
    with pytest.raises(InputError, match="'a' and 'b' is bidirected"):
        as_dag("dag { a -> b; a <-> b }")


@pytest.mark.parametrize("text", ["pag { a @-> b }", "Graph Edges:\n1. a o-o b", "a o-> b"])
def test_a_circle_is_refused(saved, text):
    with pytest.raises(InputError, match="'a' and 'b' ends in a circle"):
        read_graph(saved(text))


def test_causal_learns_graphs(saved):
    general = pytest.importorskip("causallearn.graph.GeneralGraph")
    from causallearn.graph.Edge import Edge
    from causallearn.graph.Endpoint import Endpoint
    from causallearn.graph.GraphNode import GraphNode

    a, b, c, d = nodes = list(map(GraphNode, "abcd"))
    graph = general.GeneralGraph(nodes)
    graph.add_edge(Edge(a, b, Endpoint.TAIL, Endpoint.ARROW))
    graph.add_edge(Edge(b, c, Endpoint.TAIL, Endpoint.TAIL))
    graph.add_edge(Edge(c, d, Endpoint.ARROW, Endpoint.ARROW))
    for form in (graph, saved(str(graph))):
        assert parts(read_graph(form)) == ({("a", "b")}, {("b", "c")}, {("c", "d")})


def test_pyagrums_essential_graph(saved):
    gum = pytest.importorskip("pyagrum")
    model = gum.fastBN("a{x|y}->b->c<-d")
    essential = gum.EssentialGraph(model)
    for form in (essential, saved(essential.toDot())):
        assert parts(read_graph(form)) == ({("b", "c"), ("d", "c")}, {("a", "b")}, set())
    assert as_dag(model).states["a"] == ("x", "y")


@settings(max_examples=25)
@given(
    st.lists(st.text("aé#1 ,", min_size=1, max_size=4).map("n{}x".format), min_size=3, unique=True),
    st.randoms(use_true_random=False),
)
def test_what_networkx_writes_is_read_back(tmp_path_factory, names, chooser):
    file = tmp_path_factory.getbasetemp() / "written"
    graph = networkx.DiGraph([pair for pair in combinations(names, 2) if chooser.random() < 0.5])
    graph.add_nodes_from(names)
    writers = [
        networkx.write_gml,
        networkx.write_graphml,
        lambda graph, file: networkx.to_pandas_adjacency(graph).to_csv(file),
    ]
    for write in writers:
        write(graph, file)
        dag = as_dag(file)
        assert (set(dag), set(dag.edges)) == (set(names), set(graph.edges))
    networkx.write_gml(graph.to_undirected(), file)
    assert set(read_graph(file).undirected) == {tuple(sorted(edge)) for edge in graph.edges}
