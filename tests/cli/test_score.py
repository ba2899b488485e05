import io
from pathlib import Path

import pytest

COOPER = Path(__file__).parents[2] / "docs" / "examples" / "cooper-herskovits.csv"


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        (tmp_path / "data.csv").write_bytes(text.encode(encoding))
        return tmp_path / "data.csv"

    return save


def test_the_contract_fields(cli):
    found = cli("score -m k2 --dag [x1][x2|x1][x3|x2] --json", COOPER).json
    assert found["value"] == {"exact": "1/449064000", "approx": "2.2268540787059306e-9"}
    assert found["log"]["approx"].startswith("-19.92267597")
    assert [f["value"]["exact"] for f in found["families"]] == ["1/2772", "1/900", "1/180"]
    assert (found["unit"], found["better"], found["method"]) == ("probability", "higher", "exact")
    errors = cli("score -m er --child x3 --parents x1,x2 --json", COOPER).json
    assert (errors["value"]["exact"], errors["log"]) == ("1", None)


def test_comparing_reads_standard_input_once(cli, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(COOPER.read_bytes())))
    found = cli("score - -m k2 --child x3 --parents x2 --against x1 --json").json
    assert (found["verdict"], found["difference"]["exact"]) == ("better", "1*ln(2) + 1*ln(5)")


def test_a_tie_in_words(cli):
    run = cli("score -m bdeu --dag [x1][x2|x1] --against [x2][x1|x2]", COOPER)
    assert "[x1][x2|x1] is exactly tied with [x2][x1|x2]" in run.out


def test_literal_labels_stay_text(cli, saved):
    found = cli("score -m k2 --child C --json --literal", saved("C\nNA\nNone\n01\n1\n1.0\n")).json
    assert found["states"] == {"C": ["NA", "None", "01", "1", "1.0"]}
    assert found["value"]["exact"] == f"1/{5 * 6 * 7 * 8 * 9}"


def test_a_networks_states_are_used_where_the_labels_fit(cli, saved):
    text, run = "A,B,C\na0,b0,c0\na0,b1,c1\na0,b0,c0\na0,b1,c0\n", "score -m bic --json --dag"
    found = cli(run, COOPER.with_name("chain.bif"), saved(text)).json
    assert (found["value"]["approx"][:7], found["cautions"]) == ("-7.6246", [])
    found = cli(run, COOPER.with_name("chain.bif"), saved(text.replace("a0", "0"))).json
    assert found["value"]["approx"][:7] == "-6.2383" and "'A'" in found["cautions"][0]


def test_two_networks_must_agree_on_the_states(cli, tmp_path):
    chain, rows = COOPER.with_name("chain.bif"), COOPER.with_name("chain-rows.csv")
    (tmp_path / "other.bif").write_text(chain.read_text().replace("a1", "a2"))
    run = "score -m bic", rows, "--dag", chain, "--against", tmp_path / "other.bif"
    assert cli(*run).refused("'A'", "--states")
    assert "exactly tied" in cli(*run, "--states", "A=a0,a1").out


def test_the_result_names_the_columns_that_a_graph_leaves_out(cli):
    assert "\nDAG without 'x3'  1/2494800" in cli("score -m k2 --dag [x1][x2|x1]", COOPER).out
    assert cli("score -m k2 --dag [x1] --json", COOPER).json["left_out"] == ["x2", "x3"]
    assert "without" not in cli("score -m k2 --child x1", COOPER).out


def test_declared_states_may_be_quoted_and_spaced(cli, saved):
    file = saved('A,C\nx,"a,b"\n')
    found = cli("score -m k2 --child C --json --states", 'C="a,b" , c , d', file).json
    assert (found["states"]["C"], found["value"]["exact"]) == (["a,b", "c", "d"], "1/3")


def test_a_spreadsheets_file_gives_the_same_score_and_says_what_was_left_out(cli, saved):
    text = "Survey 2024\r\n\r\n" + COOPER.read_text().replace(",", ";").replace("\n", "\r\n")
    found = cli("score -m k2 --child x2 --parents x1 --json", saved(text, "utf-16")).json
    assert found["value"]["exact"] == "1/900"
    assert "line 3" in found["cautions"][0]


def test_a_long_product_is_enclosed(cli, saved):
    found = cli("score -m ml --child C --digits 30 --json", saved("C\n" + "a\nb\nb\n" * 8000)).json
    assert (found["value"]["exact"], found["method"]) == (None, "certified")
    assert found["value"]["lower"][:25] == found["value"]["upper"][:25]
    assert found["log"]["exact"] == "16000*ln(2) - 24000*ln(3)"


@pytest.mark.parametrize(
    ("text", "flags", "words"),
    [
        ("A,C\nx,a\ny,\n", "--child C", ["line 3", "missing value"]),
        ("A,C\nx,yes\ny,Yes\n", "--child C", ["line 2", "line 3", "--states"]),
        ("A,C\n", "--child C", ["no rows"]),
        ("A,C\nx,a\n", "--dag [A][D|A]", ["the graph has the node 'D'", "no column 'D'"]),
        ("A,C\nx,a\n", "--child D", ["no column 'D'"]),
        ("A,C\nx,a\n", "--child C --parents c", ["same column"]),
        ("A,C\nx,a\n", "--child C --parents A,", ["empty"]),
        ("A,C\nx,a\n", "--dag [A|C][C|A]", ["cycle"]),
        ("A,C\nx,a\n", "--child C --states a,b", ["C=a,b,c"]),
        ("A,C\nx,a\n", "--child C --states C=a --states C=b", ["twice"]),
        ("A,C\nx,a\n", "--child C --states C=b,c", ["line 2", "'a'"]),
        ("A,C\nx,a\n", "--dag [A][C] --against [C]", ["same nodes"]),
        ("A,C\nx,a\n", "--child C -m likelihood", ["θ"]),
        ("C\na\n", "--child C -m mdl", ["--features"]),
    ],
)
def test_bad_input(cli, saved, text, flags, words):
    assert cli(f"score {flags if '-m' in flags else f'-m k2 {flags}'}", saved(text)).refused(*words)


def test_an_output_file_never_replaces_the_input(cli, tmp_path):
    data = tmp_path / "rows.csv"
    data.write_text("C\na\nb\n")
    assert cli("score -m k2 --child C", data, "--csv", data).refused("also an input")
    assert data.read_text() == "C\na\nb\n"
