"""A file past a limit is refused, and the message says so."""

import pytest

from exact.classifiers import parse_bif, read_network
from exact.errors import InputError
from exact.formats.dags import as_dag


def wide_bif(tables, parents=19):
    names = [f"p{at}" for at in range(parents)]
    children = [f"c{at}" for at in range(tables)]
    blocks = [f"variable {name} {{ type discrete [2] {{ x, y }}; }}" for name in names + children]
    blocks += [f"probability ({name}) {{ table 0.5, 0.5; }}" for name in names]
    given = ", ".join(names)
    blocks += [f"probability ({name} | {given}) {{ default 0.25, 0.75; }}" for name in children]
    return "\n".join(blocks)


SIDES = [" ".join(f"{side}{at}" for at in range(1001)) for side in "ab"]
GRAPHS = {
    "1,000,000 edges": f"digraph {{ {{ {SIDES[0]} }} -> {{ {SIDES[1]} }} }}",
    "2,000,000 lines": "a b" + "\n" * 2_000_001,
    "subgraphs are nested too deeply": "dag " + "{" * 102,
    "GML is nested too deeply": "graph [ " + "a [ " * 5000,
    "XML is nested too deeply": "<graphml>" + "<a>" * 5000,
    "1,000,000 XML elements": "<graphml>" + "<a/>" * 1_000_001,
    "entities are not expanded": '<!DOCTYPE graphml [<!ENTITY e "x">]><graphml/>',
    "a name is too long": "A " + "B" * 200_000,
    "100,000 cells in a line": "A B" + " {" * 100_000,
}


@pytest.mark.parametrize("words", GRAPHS)
def test_a_graph_past_a_limit(tmp_path, words):
    (tmp_path / "graph").write_text(GRAPHS[words])
    with pytest.raises(InputError, match=words):
        as_dag(tmp_path / "graph")


def test_the_tables_together_have_a_limit_that_the_graph_ignores(tmp_path):
    (tmp_path / "wide").write_text(wide_bif(10))
    with pytest.raises(InputError, match="over 10,000,000 entries"):
        read_network(tmp_path / "wide")
    assert len(as_dag(tmp_path / "wide").edges) == 190


def test_the_rows_of_a_default_are_one_object():
    table = parse_bif(wide_bif(1)).tables[-1]
    assert len(table) == 2**19 and table[0] == (1, 3) and table[0] is table[-1]


def test_a_uai_file_cannot_declare_states_that_it_has_no_table_for(tmp_path):
    (tmp_path / "model").write_text("BAYES 2 2 1000000 2 1 0 1 0 2 .5 .5 2 .5 .5")
    with pytest.raises(InputError, match="the variable 1 comes last in no table's scope"):
        read_network(tmp_path / "model")
