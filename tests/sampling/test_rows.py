"""Rows against a network: the level holds exactly, and each kind of misfit is named."""

import json
import math
from fractions import Fraction
from itertools import combinations_with_replacement, product

import pytest

from exact import InputError, fit, read_network, sample, validate
from exact.classifiers import parse_bif

PAIR = """
variable A {{ type discrete [2] {{ {0} }}; }} variable B {{ type discrete [2] {{ u, v }}; }}
probability (A) {{ table 0.3, 0.7; }} {1}
"""
LINKED = "probability (B | A) {{ (x) {0}; (y) {1}; }}"


def pair(first, second):
    return parse_bif(PAIR.format("x, y", LINKED.format(first, second)))


def counted(counts):
    cells = list(product("xy", "uv"))
    return {"A": [a for a, _ in cells], "B": [b for _, b in cells], "n": counts}


@pytest.mark.parametrize("n", [1, 3, 7])
def test_false_alarms_stay_within_the_level_over_all_datasets(n):
    network, level, alarms = pair("0.9, 0.1", "0.02, 0.98"), Fraction(1, 4), 0
    chances = list(network.query(["A", "B"]).values())
    for rows in combinations_with_replacement(range(4), n):
        counts = list(map(rows.count, range(4)))
        if not validate(counted(counts), network, weights="n", false_alarm=level):
            ways = math.factorial(n) // math.prod(map(math.factorial, counts))
            alarms += ways * math.prod(chances[at] for at in rows)
    assert alarms <= level
    assert alarms > 0 or n < 7


def test_the_family_that_disagrees_is_named():
    rows = sample(pair("0.9, 0.1", "0.2, 0.8"), 2000)
    assert validate(rows, pair("0.9, 0.1", "0.2, 0.8")).consistent is True
    (misfit,) = validate(rows, pair("0.9, 0.1", "0.3, 0.7")).findings
    assert (str(misfit.family), misfit.given) == ("[B|A]", {"A": "y"})


def test_a_missing_edge_shows_though_every_table_fits():
    independent = parse_bif(PAIR.format("x, y", "probability (B) { table 0.3, 0.7; }"))
    (misfit,) = validate(counted([300, 0, 0, 700]), independent, weights="n").findings
    assert (str(misfit.family), list(misfit.given)) == ("[B]", ["A"])
    assert validate(counted([90, 210, 210, 490]), independent, weights="n")


def test_an_error_spread_over_many_cells_shows():
    table = {"A": [str(at) for at in range(200)] * 2, "B": ["u"] * 200 + ["v"] * 200}
    network = fit(table, "[A][B|A]", literal=True)
    (misfit,) = validate({**table, "B": ["u"] * 300 + ["v"] * 100}, network, literal=True).findings
    assert (misfit.given, misfit.rows) == ({}, 400)


def test_a_row_of_probability_0_fails_at_once():
    verdict = validate({"A": ["x"], "B": ["v"]}, pair("1, 0", "0.5, 0.5"))
    assert (verdict.consistent, verdict.p_value) == (False, 0)
    assert verdict.findings[0].event == "B = v given A = x"


def test_a_table_needs_every_variable_and_known_states():
    for table in {"A": ["x"]}, {"A": ["x"], "B": ["w"]}, {"A": [], "B": []}:
        with pytest.raises(InputError):
            validate(table, pair("1, 0", "0.5, 0.5"))


def test_the_commands_draw_rows_and_read_them_back(cli, tmp_path):
    network, rows = tmp_path / "odd.bif", tmp_path / "rows.csv"
    for states in '"=1+1", "-1"', "NA, None", '"+", "a,b"':
        network.write_text(PAIR.format(states, "probability (B) { table 0.3, 0.7; }"))
        assert (
            cli("sample", network, "-n", "300", "--seed", "1", "--csv", rows, "--force").status == 0
        )
        assert not any(line[0] in "=+" for line in rows.read_text().splitlines())
        run = cli("validate", rows, "--network", network, "--json")
        assert (run.status, json.loads(run.out)["consistent"]) == (0, True)
    lines = cli("sample example -n 5 --seed 3").out.splitlines()
    assert lines[0].split(",") == list(read_network("example").structure.names) and len(lines) == 6
    rows.write_text("A,B\n" + '"+",u\n' * 50)
    assert cli("validate", rows, "--network", network).status == 1
    assert "takes no -m" in cli("validate", rows, "--network", network, "-m", "er").err
    assert "takes no --runs" in cli("sample example -n 5 --runs 3").err
