"""`select` among all subsets, with lists of measures, and sizes that reach a target."""

import math
from collections import Counter
from fractions import Fraction
from itertools import combinations, combinations_with_replacement, product

import pytest

from exact import InputError, Model, greedy, plot, select
from exact.analysis.selection.sizes import size_for
from exact.engine.planner import Shortfall
from tests import cases
from tests.rules import slow

ONE, TWO = Model.symmetric(1, "4/5"), Model.symmetric(2, "4/5")


def by_every_dataset(name, truth, sizes, features, n):
    true = tuple(range(truth.k))
    candidates = {true, *(each for size in sizes for each in combinations(range(features), size))}
    chances = {}
    for row in product((0, 1), repeat=features + 1):
        theta = cases.thetas(truth)[int("0" + "".join(map(str, row[: truth.k])), 2)]
        chances[row] = (theta if row[-1] else 1 - theta) / 2**features
    total = Fraction(0)
    for rows in combinations_with_replacement(chances, n):
        merit = slow.scorer(name, rows, [2] * (features + 1))
        own, merits = merit([(features, true)]), [merit([(features, c)]) for c in candidates]
        if all(slow.at_least(own, other) for other in merits):
            orders = math.factorial(n) // math.prod(map(math.factorial, Counter(rows).values()))
            tied = sum(slow.at_least(other, own) for other in merits)
            total += orders * math.prod(map(chances.get, rows)) / tied
    return total, len(candidates)


@pytest.mark.parametrize(
    ("name", "truth", "sizes"),
    [
        ("bdeu", "0.9,0.2", [0, 1, 2]),
        pytest.param("er", "2", [1], marks=pytest.mark.slow),
        pytest.param("bds", "0.3,", [2], marks=pytest.mark.slow),
        pytest.param("bd0", "1,0", [1], marks=pytest.mark.slow),
    ],
)
def test_subsets_against_every_dataset(name, truth, sizes):
    truth, rivals = Model.parse(truth, "4/5"), [Model.of(["1/2"] * 2**k) for k in sizes]
    (row,) = select(cases.measure(name), truth, rivals, 3, subsets=True, features=3).rows
    assert (row.s, row.w) == by_every_dataset(name, truth, sizes, 3, 3)
    assert row.method == "exact"


def test_subsets_on_the_command_line(cli):
    asked = "select -m k2,er -n 4 --truth 0.1,0.5,0.5,0.9 --rival 2 --pr 0.8 --subsets"
    k2, er = cli(f"{asked} --features 3 --json").json["rows"]
    assert (k2["measure"], k2["n"], k2["w"], k2["s"]["exact"]) == ("k2", 4, "3", "46153/120000")
    assert er["measure"] == "er" and er["s"] != k2["s"]
    assert cli(asked).refused("needs --features")
    assert cli(f"{asked} --features 3 -w 5").refused("takes no -w")
    assert cli(f"{asked} --features 1").refused("number of features")


@pytest.mark.slow
def test_subsets_of_one_feature_are_independent_rivals():
    drawn = select("k2", ONE, ONE, 12, subsets=True, features=30, runs=20_000)
    assert drawn.method == "sampled" and drawn.rows[0].runs == 20_000
    assert drawn.s.lower < select("k2", ONE, ONE, 12, 30).s < drawn.s.upper
    assert [bar.get_width() for bar in plot(drawn).axes[0].patches] == [float(drawn.s)]


def test_a_list_of_measures_gives_what_each_gives_alone():
    both = select("bdeu,mdl", ONE, TWO, [2, 3], [2, 9], alpha=3, features=5)
    alone = [
        select("bdeu", ONE, TWO, [2, 3], [2, 9], alpha=3),
        select("mdl", ONE, TWO, [2, 3], [2, 9], features=5),
    ]
    assert both.rows == alone[0].rows + alone[1].rows
    assert both.report().columns[0] == "measure" and len(plot(both).axes[0].lines) == 4
    with pytest.raises(InputError, match="takes no alpha"):
        select(["er", "k2"], ONE, TWO, 2, 2, alpha=3)


@pytest.mark.slow
def test_a_target_among_subsets_and_in_greedy_search(cli, tmp_path):
    found = select("bic", ONE, ONE, target="0.8", subsets=True, features=20, runs=2000)
    assert found.s.lower >= 0.8 and found.rows[0].ladder
    assert 0.8 < select("bic", ONE, ONE, found.n, 20).s < 0.87
    searched = greedy(
        "bic", ONE, features=20, target="0.8", max_parents=1, method="sampled", runs=2000
    )
    assert searched.p_true.lower >= 0.8 and abs(searched.n - found.n) <= 3
    asked = "greedy -m k2 --truth 2 --pr 0.8 --features 9 --max-parents 1 --target 0.5 --max-n 4"
    run = cli(f"{asked} --json --plot {tmp_path / 'sizes.png'}")
    assert run.json["rows"][0]["n"] is None and "no N up to 4" in run.err
    assert "none" in cli(asked).out


def test_sizes_that_are_out_of_reach_lower_the_range_and_say_so():
    size = size_for(lambda n, _: Shortfall("too dear") if n > 100 else False, 1, 10_000)
    assert (size.n, size.most) == (None, 64) and "N = 128" in size.caution


@pytest.mark.slow
def test_a_target_past_sixty_rows():
    model = Model.symmetric(1, "0.75")
    assert select("bdeu", model, model, w=3000, target="0.9").n == 97
