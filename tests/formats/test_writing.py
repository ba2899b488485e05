"""Written graphs are read back, by us and by other programs, and graphs show as pictures."""

import shutil
import subprocess

import pytest

from exact import InputError
from exact.classifiers import example_network
from exact.formats.dags import read_cpdag, read_dag
from exact.formats.writing import write_graph
from exact.graphs import Dag, cpdag

DAG = Dag.of(
    {
        "a b": [],
        'say "x"': ["a b"],
        "é,1": ['say "x"'],
        "#2": ["é,1", "node"],
        "node": [],
        "alone": [],
    }
)


@pytest.mark.parametrize("name", ["g.dot", "g.csv"])
def test_a_graph_comes_back_whole(tmp_path, name):
    write_graph(DAG, tmp_path / name)
    assert read_dag(tmp_path / name).sorted() == DAG.sorted()
    write_graph(cpdag(DAG), tmp_path / name)
    assert read_cpdag(tmp_path / name) == cpdag(DAG)


@pytest.mark.parametrize(("name", "node"), [("g.dot", "ends in \\"), ("g.csv", "=1+1")])
def test_a_name_that_the_file_cannot_hold_is_refused(tmp_path, name, node):
    with pytest.raises(InputError):
        write_graph({node: [], "B": [node]}, tmp_path / name)
    assert not (tmp_path / name).exists()


@pytest.mark.slow
def test_graphs_and_networks_show_themselves():
    for graph in (DAG, cpdag(DAG), Dag(A=())):
        assert graph._repr_png_().startswith(b"\x89PNG")
    assert Dag()._repr_png_() is None
    assert example_network()._repr_html_().startswith('<img src="data:image/png')


@pytest.mark.slow
def test_pgmpy_reads_the_edges(tmp_path):
    pandas, base = pytest.importorskip("pandas"), pytest.importorskip("pgmpy.base")
    write_graph(DAG, tmp_path / "g.csv")
    read = base.DAG(pandas.read_csv(tmp_path / "g.csv", dtype=str).dropna().values.tolist())
    assert set(read.edges) == set(DAG.edges)


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is absent")
def test_graphviz_keeps_the_class(tmp_path):
    write_graph(cpdag(DAG), tmp_path / "g.dot")
    subprocess.run(["dot", "-Tcanon", "g.dot", "-o", "again.dot"], cwd=tmp_path, check=True)
    assert read_cpdag(tmp_path / "again.dot") == cpdag(DAG)
