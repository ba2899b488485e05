"""`exact choose`."""

import csv
from fractions import Fraction
from pathlib import Path

import pytest

from exact.analysis.choice.choose import choose
from exact.plots import plot

CHAIN = Path(__file__).parents[2] / "docs" / "examples" / "chain.bif"
PAIR = f"choose {CHAIN} --child C --parents A --parents A,B"


def test_the_json_follows_the_contract(cli):
    rows = cli(f"{PAIR} -m bdeu -n 1,3 --alpha 1/2,4 --json").json["rows"]
    assert [(row["n"], row["alpha"]["exact"]) for row in rows] == [
        (n, alpha) for n in (1, 3) for alpha in ("1/2", "4")
    ]
    half, none = {"exact": "1/2", "approx": "0.5"}, {"exact": "0", "approx": "0"}
    assert (rows[0]["method"], rows[0]["p_true"]) == ("exact", half)  # One row ties them.
    assert rows[0]["candidates"] == [
        {"structure": "[C|A]", "true": True, "probability": half, "alone": none},
        {"structure": "[C|A:B]", "true": False, "probability": half, "alone": none},
    ]


def test_the_csv_file_holds_the_intervals(cli, tmp_path):
    path = tmp_path / "choice.csv"
    cli(f"{PAIR} -m k2 -n 9 --method sampled --runs 500 --csv {path}")
    row, _ = csv.DictReader(path.read_text().splitlines())
    lower, value, upper = (Fraction(row[f"probability{end}"]) for end in ("_lower", "", "_upper"))
    assert lower < value < upper < lower + Fraction(1, 5)
    assert not list(tmp_path.glob("*.sweep"))


@pytest.mark.parametrize(
    ("n", "alpha", "labels"),
    [(3, 1, ["chance of being picked"]), (3, "1,4", ["α"]), ("2,3", "1,4", ["N, the rows", "α"])],
)
def test_the_picture_has_an_axis_for_each_list(n, alpha, labels):
    figure = plot(choose("bds", CHAIN, n, alpha=alpha, dags=["[A][C|A]", "[A|C][C]"]))
    for axes, label in zip(figure.axes, labels, strict=True):
        assert axes.get_xlabel().startswith(label)


def test_among_many_dags_the_likeliest_classes_are_shown_by_their_differences(cli, tmp_path):
    nodes = "".join(f"variable {name} {{ type discrete [2] {{x, y}}; }}" for name in "ABCD")
    roots = "".join(f"probability ({name}) {{ table 0.5, 0.5; }}" for name in "ACD")
    edge = "probability (B | A) { (x) 0.7, 0.3; (y) 0.3, 0.7; }"
    (tmp_path / "one.bif").write_text(f"network n {{}} {nodes} {roots} {edge}")
    lines = cli("choose -m bic -n 40 --all --runs 500", tmp_path / "one.bif").out.splitlines()
    assert len(lines) < 25 and "of 543 candidates" in lines[-2]
    assert "none: the true class" in lines[4] and "lacks A–B  " in lines[5]
