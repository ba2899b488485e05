"""`recover` against a plain climb on every dataset, and its sampling against that."""

import csv
import math
import sqlite3
from collections import Counter
from contextlib import closing
from fractions import Fraction
from itertools import product
from pathlib import Path

import pytest

from exact import BudgetError, InputError, bounds, plot
from exact.analysis.recovery.recover import recover
from exact.engine.law import CONFIDENCE
from exact.networks.reading import read_network
from exact.sampling.intervals import proportion
from tests import brute_force
from tests.rules import slow

CHAIN = Path(__file__).parents[2] / "docs" / "examples" / "chain.bif"
# C is nearly the sum of A and B, which are its parents.
COLLIDER = {
    "A": "0000111111",
    "B": "0011001111",
    "C": "0101010112",
    "n": [9, 1, 1, 9, 1, 9, 0, 0, 1, 9],
}


def marks(edges):
    """Each adjacent pair of a DAG on three nodes, with its direction only in a collider."""
    is_collider = len(edges) == 2 and len({child for _, child in edges}) == 1
    return {frozenset(edge): edge if is_collider else None for edge in edges}


@pytest.mark.parametrize(("measure", "ties"), [("bic", "lot"), ("k2", "lot"), ("bdeu", "first")])
def test_every_figure_agrees_with_a_plain_climb(measure, ties):
    network = read_network(CHAIN)
    chances, names = brute_force.row_chances(network), network.structure.names
    true = marks([tuple(map(names.index, edge)) for edge in network.structure.dag.edges])
    datasets, law, sums = Counter(), Counter(), Counter()
    for rows in product(chances, repeat=3):
        datasets[tuple(sorted(rows))] += math.prod(chances[row] for row in rows)
    for rows, weight in datasets.items():
        merit = slow.scorer(measure, rows, [2, 2, 2])
        for edges, share in slow.climb(merit, 3, ties == "first").items():
            found, chance = marks(edges), weight * share
            wrong = {pair for pair in {*found, *true} if found.get(pair, 0) != true.get(pair, 0)}
            law[len(wrong)] += chance
            sums["skeleton"] += chance * (found.keys() == true.keys())
            sums["missing"] += chance * len(true.keys() - found.keys())
            sums["extra"] += chance * len(found.keys() - true.keys())
            sums["misdirected"] += chance * len(wrong & found.keys() & true.keys())
            sums.update({(pair, "adjacent"): chance for pair in found})
            sums.update({(pair, "wrong"): chance for pair in wrong})
    [row] = recover(measure, CHAIN, 3, ties=ties).rows
    assert (dict(row.shd), row.method) == (law, "exact")
    assert (row.p_true, row.p_skeleton) == (law[0], sums["skeleton"])
    assert row.mean_shd == sum(distance * chance for distance, chance in law.items())
    means = row.mean_missing, row.mean_extra, row.mean_misdirected
    assert means == (sums["missing"], sums["extra"], sums["misdirected"])
    assert len(row.pairs) == 3
    for first, second, _, adjacent, right in row.pairs:
        pair = frozenset(map(names.index, (first, second)))
        assert (adjacent, 1 - right) == (sums[pair, "adjacent"], sums[pair, "wrong"])


@pytest.mark.parametrize(
    ("flags", "chance"),
    [
        ("", "685890159/3125000000"),
        ("--search best", "2711495841/12500000000"),
        ("--ties first", "177873813/1953125000"),
    ],
)
def test_five_rows_of_the_chain(cli, flags, chance):
    [row] = cli(f"recover -m bic -n 5 --json {flags}", CHAIN).json["rows"]
    assert (row["measure"], row["n"], row["method"]) == ("bic", 5, "exact")
    assert row["p_true"]["exact"] == chance
    assert row["shd"][0] == {"distance": 0, "probability": row["p_true"]}


def test_samples_hold_the_exact_values_and_their_paired_differences():
    exact, sampled = (
        recover("bic,k2", CHAIN, 6, method=method, runs=4000) for method in ("exact", "sampled")
    )

    def figures(row):
        chances = [chance for pair in sorted(row.pairs) for chance in pair[3:]]
        return [row.p_true, row.p_skeleton, row.mean_shd, *(row.difference or ()), *chances]

    for known, drawn in zip(exact.rows, sampled.rows, strict=True):
        for value, estimate in zip(figures(known), figures(drawn), strict=True):
            assert estimate.lower <= value <= estimate.upper < estimate.lower + 0.15
    assert exact.rows[1].difference.mean_shd == exact.rows[1].mean_shd - exact.rows[0].mean_shd


def test_a_measures_sample_owes_nothing_to_its_company_or_the_cores(monkeypatch):
    asked = {"method": "sampled", "runs": 300, "seed": 3}
    together = recover(["k2", "bdeu", "bic"], "example", 40, alpha=[1, 5], **asked).rows
    assert [row[:2] for row in together] == [("k2", None), ("bdeu", 1), ("bdeu", 5), ("bic", None)]
    monkeypatch.setattr("exact.runtime.workers.usable_cores", lambda: 1)
    assert recover("bic", "example", 40, **asked).rows == (together[3]._replace(difference=None),)


def test_the_ties_of_two_rows_are_too_many_to_follow_on_many_variables():
    table = dict.fromkeys("ABCDEFGHI", "xy")
    dag = "[A]" + "".join(f"[{name}|A]" for name in "BCDEFGHI")
    assert recover("bic", table, 2, dag=dag, runs=20).method == "sampled"


def test_a_target_is_reached_where_one_row_fewer_is_not():
    asked = {"method": "sampled", "runs": 200}
    [row] = recover("bic", CHAIN, target="0.7", within=1, max_n=100, **asked).rows
    before, at = recover("bic", CHAIN, [row.n - 1, row.n], **asked).rows
    assert (at.shd, row.ladder[-1]) == (row.shd, 100)
    hits = [sum(chance.value for d, chance in each.shd if d <= 1) * 200 for each in (before, at)]
    lows = [proportion(int(each), 200, CONFIDENCE).lower for each in hits]
    assert lows[0] < Fraction(7, 10) <= lows[1] == bounds(row.p_within)[0]
    [short] = recover("bic", CHAIN, target="0.9", max_n=10, runs=200).rows
    assert (short.n, short.at, short.p_outscored) == (None, 10, None)


@pytest.mark.slow
def test_a_target_passes_over_sizes_on_which_too_many_dags_tie():
    with pytest.raises(BudgetError, match="DAGs tie"):
        recover("bic", "example", 1, search="best")
    found = recover("bic", "example", target="1/2", search="best", runs=100, max_n=1000)
    assert found.n > 20
    assert bounds(found.p_true)[0] >= Fraction(1, 2)


def test_the_search_is_named_as_the_limit():
    asked = {"dag": "[A][B][C|A:B]", "weights": "n", "runs": 100}
    found = recover("bic", COLLIDER, target="0.9", max_n=5000, **asked)
    [row] = found.rows
    assert row.n is None and abs(float(row.p_outscored) + float(row.p_true) - 1) < 0.2
    assert "the search is the limit" in repr(found)


def test_a_store_of_version_1_is_read_back(tmp_path, monkeypatch):
    path, asked = tmp_path / "sizes.sweep", {"n": [2, 500], "runs": 6}
    with closing(sqlite3.connect(path)) as store:
        store.executescript(Path(__file__).with_name("recovery-v1.sql").read_text())
    monkeypatch.setattr("exact.sweeps.runner._executor", None)
    stored = recover("bic,k2", CHAIN, store=path, **asked)
    assert stored.rows == recover("bic,k2", CHAIN, **asked).rows
    for other in {"weaken": "0.1"}, {"ties": "first"}, {"max_parents": 1}, {"seed": 1}:
        with pytest.raises(TypeError, match="NoneType"):  # It is not in the store.
            recover("bic,k2", CHAIN, store=path, **asked, **other)


@pytest.mark.slow
def test_workers_give_the_same_rows(cli, tmp_path):
    path = tmp_path / "mine.py"
    path.write_text("def learn(rows, sizes):\n    return [(0, 2)] if rows.any() else []\n")
    for search in "-m bic,k2", f"--learner {path}:learn":
        command = f"recover {CHAIN} -n 2,40 --runs 50 --json {search}"
        spread = cli(f"{command} --workers 1 --store", tmp_path / "sizes.sweep").json
        assert spread["rows"] == cli(command).json["rows"]
        assert bool(spread["cautions"]) == ("learner" in search)


def agreeing(rows, sizes):
    assert rows.dtype.kind == "i" and sizes == [2, 2, 2]
    print("learning")
    return [(0, 2), (2, 1)] if (rows[:, 0] == rows[:, 2]).all() else [(0, 2), (2, 0)]


def test_a_learner_runs_on_every_pattern_or_on_samples(capsys):
    chances = brute_force.row_chances(read_network(CHAIN))
    agree = sum(chance for row, chance in chances.items() if row[0] == row[2]) ** 3
    found = recover(None, CHAIN, 3, learner=agreeing)
    assert (dict(found.shd), found.method) == ({0: agree, 1: 1 - agree}, "exact")
    drawn = recover(None, CHAIN, 3, learner=agreeing, method="sampled").p_true
    assert drawn.lower < agree < drawn.upper
    assert not capsys.readouterr().out


def test_a_learner_that_reads_the_order_of_the_rows_is_sampled():
    def first_row(rows, sizes):
        return [] if rows[0, 0] else [(0, 2), (2, 1)]

    found = recover(None, CHAIN, 3, learner=first_row)
    chances = brute_force.row_chances(read_network(CHAIN))
    expected = sum(chance for row, chance in chances.items() if not row[0])
    assert found.method == "sampled" and found.p_true.lower < expected < found.p_true.upper


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("return 1 / 0", "failed at line 2: ZeroDivisionError"),
        ("raise SystemExit", "failed at line 2: SystemExit"),
        ("return None", "not (parent, child) pairs"),
        ("return [(0, 3)]", "from 0 to 2"),
        ("return [(0, -1)]", "from 0 to 2"),
        ("return [('A', 'B')]", "column numbers"),
        ("return [(0, 1), (1, 2), (2, 0)]", "cycle"),
    ],
)
def test_a_learners_fault_names_its_table(cli, tmp_path, body, words):
    path = tmp_path / "mine.py"
    path.write_text(f"def learn(rows, sizes):\n    {body}\n")
    assert cli(f"recover -n 2 --learner {path}:learn", CHAIN).refused(words, "given the table [[")


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("-m bic", "either -n or --target"),
        ("-n 5", "either --measure or --learner"),
        ("-m bic -n 5 --within 1", "--within goes with --target"),
        ("-m bic,k2 -n 5 --alpha 2", "takes no --alpha"),
        ("-m likelihood -n 5", "θ"),
        ("-m bic -n 5 --max-parents -1", "--max-parents"),
        ("-m bic -n 5 --dag [humid][spots]", "goes with a table"),
        ("-m bic -n 500 --method exact", "would fit"),
        ("-m bic -n 5 --search best --ties first", "applies to the climb"),
        ("-m bic --target 0.5 --workers 2", "--workers goes with -n"),
        ("-n 5 --learner mine", "FILE.py:NAME"),
        ("-n 5 --learner mine.py:learn --ties first", "--ties does not apply"),
    ],
)
def test_bad_input_is_named(cli, flags, words):
    assert cli(f"recover example {flags}").refused(words)


def test_too_many_variables_for_the_best_dag_are_named():
    table = {f"V{at}": "xyx" for at in range(40)}
    with pytest.raises(InputError, match="at most 32 variables, not 40"):
        recover("bic", table, 5, dag=dict.fromkeys(table, ()), search="best")


def test_one_of_several_rows_does_not_answer_for_all():
    with pytest.raises(InputError, match="2 rows"):
        _ = recover("bic", CHAIN, [2, 3]).p_true


def test_the_files_and_pictures(cli, tmp_path):
    path = tmp_path / "recovery.csv"
    printed = cli(f"recover {CHAIN} -m bic -n 200 --runs 50 --csv", path).out
    assert printed.startswith("On 200 rows, the climb by bic finds the true class with chance")
    [row] = csv.DictReader(path.open())
    assert float(row["p_true_lower"]) < float(row["p_true"]) <= float(row["p_true_upper"])
    assert "undirected" in cli(f"recover {CHAIN} -m bic -n 3 --pairs").out
    found = recover("bic", CHAIN, [2, 4])
    [curve] = plot(found).axes[-1].lines
    assert list(curve.get_ydata()) == [float(each.mean_shd) for each in found.rows]
    one = recover("bic", CHAIN, 4)
    heights = [bar.get_height() for bar in plot(one).axes[-1].patches]
    labels = {text.get_text() for text in plot(one).axes[0].texts}
    assert {"A", "B", "C", f"{float(one.pairs[0].p_right):.2f}"} <= labels
    assert heights == [float(chance) for _, chance in one.shd]
