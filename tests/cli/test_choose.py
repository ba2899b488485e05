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
