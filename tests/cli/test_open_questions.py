from fractions import Fraction

import pytest


def test_oversearch(cli):
    found = cli("oversearch -m er -n 10 --truth 1 --rival 3 --pr 4/5 -q 100 --digits 6 --json").json
    rows = [(s["start"], s["stop"], s["trend"], s["gain"]["approx"]) for s in found["stretches"]]
    assert rows == [("1", "2", "falls", "0.960956"), ("2", "100", "rises", "1.78491")]
    assert (found["oversearch"], found["best"]) == (True, "100")


def test_penalties_take_features_with_any_measure(cli):
    er, mdl = (
        cli(f"penalties -m {name} -n 6 --models 1 2 --pr 4/5 --features 9 --json").json
        for name in ("er", "mdl")
    )
    assert er["criteria"][2] == {"measure": "mdl (features = 9)", "chance": mdl["raw"]}


def test_thresholds_give_the_minimal_polynomial(cli):
    (part,) = cli("thresholds -m er -n 6 --models 1 3 --json").json["unreversed"]
    end = part["lower"]
    lower, upper = (
        sum(int(c) * Fraction(end[side]) ** power for power, c in enumerate(end["polynomial"]))
        for side in ("lower", "upper")
    )
    assert lower * upper < 0
    assert part["upper"]["exact"] == "1"


def test_search_with_a_users_measure(cli, tmp_path):
    (tmp_path / "mine.py").write_text(
        "from exact.measures import LOWER, additive\n"
        "@additive('minority', better=LOWER)\n"
        "def minority(cell):\n"
        "    return min(cell.counts)\n"
    )
    ours = cli("counterexample --json -m", f"{tmp_path / 'mine.py'}:minority").json
    assert ours["found"]
    assert ours == cli("counterexample --json -m er").json


def test_a_search_that_finds_nothing(cli):
    result = cli("counterexample -m likelihood --max-n 2 --json").json
    assert result["smallest"] is None
    assert "every pr" in result["method"]


@pytest.mark.parametrize(
    "words",
    [
        "oversearch -m bic -n 10 --truth 5 --rival 1 --pr 4/5",
        "oversearch -m er -n 4 --truth 1 --rival 2 --pr 4/5 -q 1",
        "penalties -m bd0 -n 5 --models 1 2 --pr 1",
        "thresholds -m bic -n 4 --models 1 0.9,0.2",
    ],
)
def test_pictures(cli, tmp_path, words):
    assert cli(words, "--plot", tmp_path / "p.png").status == 0
    assert (tmp_path / "p.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("oversearch -m er -n 4 --truth 1 --rival 2 --pr 4/5 -q 0", "Q must be"),
        ("penalties -m mdl -n 4 --models 1 2 --pr 4/5", "--features"),
        ("penalties -m er -n 4 --models 1 2 --pr 4/5 --beside nope", "unknown measure"),
        ("penalties -m ml -n 90 --models 4 5 --pr 4/5", "would fit"),
        ("thresholds -m er -n 4 --models 0.9,0.1 0.8,0.3", "one symbol"),
        ("thresholds -m k2 -n 90 --models 4 5", "would fit"),
        ("counterexample -m er --for bias", "unknown fault"),
    ],
)
def test_bad_input(cli, words, message):
    assert cli(words).refused(message)
