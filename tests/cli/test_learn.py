"""`exact learn`: its JSON, its files and its refusals."""

from pathlib import Path

import pytest

ROWS = Path(__file__).parents[2] / "docs" / "examples" / "chain-rows.csv"


def test_the_json_has_one_shape(cli):
    one = cli("learn -m bdeu --json", ROWS, "--against", "[A][B][C]").json["rows"]
    several = cli("learn -m bdeu,bic --alpha 1,5 --json", ROWS, "--against", "[A][B][C]").json[
        "rows"
    ]
    assert len(several) == 3 and one == several[:1] and several[2]["log"] is None
    row = one[0]
    scored = cli("score -m bdeu --json", ROWS, "--dag", row["structures"][0]).json
    assert (row["value"], row["log"], row["proved"]) == (scored["value"], scored["log"], True)
    assert row["against"]["shd"] == sum(map(len, row["cpdag"].values())) == len(row["edges"])
    climbed = cli("learn -m bic --search climb --ties first --json", ROWS).json["rows"][0]
    assert (climbed["proved"], climbed["dags"], climbed["classes"]) == (False, None, None)


@pytest.mark.parametrize("file", ["g.dot", "g.csv", "g.dot --cpdag", "g.csv --cpdag"])
def test_the_written_graph_is_optimal(cli, tmp_path, file):
    name, *flags = file.split()
    assert cli("learn -m bic", ROWS, "--output", tmp_path / name, *flags).status == 0
    run = cli("learn -m bic", ROWS, "--against", tmp_path / name)
    assert "The given graph is optimal." in run.out and not run.err


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--require A B --forbid A B", "is forbidden"),
        ("--require A B --require B A", "cycle"),
        ("--require A C --require B C --max-parents 1", "--max-parents"),
        ("--require A A", "itself"),
        ("--forbid A Z", "no column 'Z'"),
        ("--columns A,Z", "no column 'Z'"),
        ("--columns A,A", "same column"),
        ("--columns A,B --require A C", "not among the columns"),
        ("--against [A][Z|A]", "no column 'Z'"),
        ("--against [A|B][B|A]", "cycle"),
        ("--max-parents -1", "--max-parents"),
        ("--ties first", "climb"),
        ("--cpdag", "--output"),
        ("--output graph.png", ".dot"),
        ("-m k2 --output graph.dot", "one graph"),
        ("-m likelihood", "θ"),
    ],
)
def test_refusals(cli, flags, words):
    assert cli(f"learn -m bic {flags}", ROWS).refused(words)


@pytest.mark.parametrize("width", [31, 300])
def test_a_wide_table_is_refused_with_advice(cli, tmp_path, width):
    path = tmp_path / "wide.csv"
    rows = [[f"x{at}" for at in range(width)], *(["y"] * width, ["n"] * width) * 5]
    path.write_text("\n".join(map(",".join, rows)))
    assert cli("learn -m bic", path).refused("--columns", "--search climb")
