"""`screen` against every set on every shuffle, by the brute force's own scores."""

import math
import random
from collections import Counter
from fractions import Fraction
from itertools import combinations, permutations

import mpmath
import pytest

from exact import BudgetError, InputError, bounds, limits, plot
from exact.analysis.screening.screen import screen
from exact.engine.planner import Allowance
from exact.engine.shuffles.bounded import BinnedTails, dirichlet_bound
from exact.engine.shuffles.cells import ShuffledCells
from exact.engine.shuffles.listed import ListedTails
from exact.oracle.scoring import score
from exact.rules.subsets.ranking import is_dirichlet
from exact.scoring.merits import family_merit
from tests import cases
from tests.rules import slow

PAIRS = cases.EXAMPLES / "pairs.csv"
BY_NAME = {measure.name: measure for measure in cases.TABLE_MEASURES}


def random_table(seed, n, sizes):
    """Rows over these sizes, the child last. The second column repeats the first."""
    draw = random.Random(seed)
    rows = [[draw.randrange(size) for size in sizes] for _ in range(n)]
    for at, row in enumerate(rows):
        row[1] = row[0] % sizes[1]
        row[-1] = at if at < sizes[-1] else row[-1]
    return rows


def screened(rows, sizes, measure, **options):
    table = {str(at): [row[at] for row in rows] for at in range(len(sizes))}
    states = {str(at): range(size) for at, size in enumerate(sizes)}
    return screen(table, measure, child=len(sizes) - 1, states=states, literal=True, **options)


def merits(name, rows, sizes, size):
    merit, child = slow.scorer(name, rows, sizes), len(sizes) - 1
    return {each: merit([(child, each)]) for each in combinations(range(child), size)}


def assert_ranked(row, slow_merits, top):
    def rank(members):
        return sum(not slow.at_least(slow_merits[members], m) for m in slow_merits.values())

    ranks = {members: rank(members) for members in slow_merits}
    expected = sorted(ranks, key=lambda members: (ranks[members], members))[:top]
    assert [tuple(map(int, each.parents)) for each in row.best] == expected
    assert (row.sets, row.tied) == (len(ranks), list(ranks.values()).count(0))
    return expected


def assert_posteriors(row, slow_merits, listed):
    with mpmath.workdps(60):
        total = sum(mpmath.exp(2 * merit) for merit in slow_merits.values())
        for each, members in zip(row.best, listed, strict=True):
            if not total:
                assert each.posterior is None
                continue
            share = float(mpmath.exp(2 * slow_merits[members]) / total)
            lower, upper = bounds(each.posterior)
            assert lower * (1 - 1e-12) <= share <= upper * (1 + 1e-12) <= lower * 1.0001


def test_the_manuals_table(cli):
    found = cli(f"screen {PAIRS} -m k2 --child y --size 2 --top 1 --json").json
    (row,) = found["rows"]
    (best,) = row["best"]
    assert (row["size"], row["sets"], row["tied"], best["parents"]) == (2, 10, 1, ["b", "d"])
    names = ("value", "p_alone", "expected", "p_search", "posterior")
    assert [best[n]["exact"] for n in names] == ["1/288", "4/21", "101/126", "29/63", "105/346"]
    assert found["p_search"] == best["p_search"] and found["method"] == "exact"
    assert found["verdict"].startswith("Luck could explain")


@pytest.mark.parametrize(
    ("name", "classes"),
    [
        pytest.param(name, classes, marks=() if name in ("k2", "er") else pytest.mark.slow)
        for name in BY_NAME
        for classes in (2, 3)
    ],
)
def test_against_every_shuffle(name, classes):
    sizes = [2, 2, 3, 2, classes]
    rows = random_table(f"{name}{classes}", 9 - classes, sizes)
    result = screened(rows, sizes, BY_NAME[name], top=4)
    columns = set(permutations(row[-1] for row in rows))
    tables = [[[*row[:-1], y] for row, y in zip(rows, each, strict=True)] for each in columns]
    shuffles = [{size: merits(name, each, sizes, size) for size in (1, 2)} for each in tables]

    def share(counts):
        return Fraction(sum(counts), len(shuffles))

    for row in result.rows:
        own = merits(name, rows, sizes, row.size)
        listed = assert_ranked(row, own, 4)
        for each, members in zip(row.best, listed, strict=True):
            reach = [
                {other for other, m in one[row.size].items() if slow.at_least(m, own[members])}
                for one in shuffles
            ]
            assert each.p_search == share(map(bool, reach))
            if BY_NAME[name].divisor:
                assert (each.p_alone, each.expected) == (None, None) and result.cautions
                continue
            assert each.p_alone == share(members in sets for sets in reach)
            assert each.expected == share(map(len, reach))
        if is_dirichlet(BY_NAME[name]):
            assert_posteriors(row, own, listed)
    best = max(m for size in (1, 2) for m in merits(name, rows, sizes, size).values())
    assert result.p_search == share(
        any(slow.at_least(m, best) for own in one.values() for m in own.values())
        for one in shuffles
    )


@pytest.mark.parametrize(
    ("name", "n", "sizes", "size"),
    [
        ("bdeu", 20, [2] * 13, 2),
        ("er", 14, [3, 2, 9, 1, *[2] * 7, 3], 3),
        *(
            pytest.param(*case, marks=pytest.mark.slow)
            for case in [
                ("bdeu", 20, [2] * 34, 2),
                ("k2", 64, [2] * 18, 3),
                ("bdj", 450, [3, 2, *[3] * 8, 2], 2),
                ("bic", 130, [*[2, 3] * 5, 4], 2),
                ("mdl", 65, [2] * 11, 4),
                ("xer", 12, [2] * 13, 2),
                ("bds", 20, [2] * 34, 2),
                ("bd0", 7, [2] * 34, 2),
            ]
        ),
    ],
)
def test_the_filter_and_the_threads_lose_no_set(name, n, sizes, size, monkeypatch):
    monkeypatch.setattr("exact.rules.subsets.search._SECONDS_PER_PART", 1e-5)
    rows = random_table(n, n, sizes)
    (row,) = screened(rows, sizes, BY_NAME[name], size=size, top=12, runs=0).rows
    own = merits(name, rows, sizes, size)
    listed = assert_ranked(row, own, 12)
    assert {(each.p_alone, each.expected, each.p_search) for each in row.best} == {(None,) * 3}
    if is_dirichlet(BY_NAME[name]):
        assert_posteriors(row, own, listed)


@pytest.mark.parametrize("name", ["bdeu", "er", "bd0", "mdl"])
@pytest.mark.parametrize("table", [[(9, 0), (0, 8), (3, 0)], [(5, 1, 0), (1, 5, 1), (0, 1, 6)]])
def test_binned_tails_hold_the_listed_ones(name, table):
    measure, totals = BY_NAME[name], list(map(sum, zip(*table, strict=True)))
    merit = family_merit(measure, table, 2, 4)
    if isinstance(merit, float):
        merit = family_merit(measure, [(6, 0, 0), (0, 7, 0), (0, 0, 7)], 2, 4)
    cells, shape = ShuffledCells(measure, 2, totals), (4, *sorted(map(sum, table)))
    asked = cells, Counter({shape: 2, (4, 20): 1, (6, 2, 3, 7, 8): 3}), [merit]
    (exact,), (binned,) = (
        way(*asked).route().run(Allowance(0.5)) for way in (ListedTails, BinnedTails)
    )
    assert 0 < exact / 10 < binned.upper / 10 < exact and binned.lower <= exact
    if name == "er":
        assert binned.upper < binned.lower * (1 + 1e-9)
    if is_dirichlet(measure):
        assert exact <= dirichlet_bound(totals, 6, merit).upper


@pytest.mark.slow
def test_sampled_shuffles_depend_on_the_seed_alone_and_are_drawn():
    sizes = [2] * 13
    rows = random_table(1, 40, sizes)
    first, again = (screened(rows, sizes, "bdeu", top=2, runs=200, seed=3) for _ in range(2))
    assert first.rows == again.rows and (first.runs, first.method) == (200, "sampled")
    for each in (each for row in first.rows for each in row.best):
        assert each.p_alone <= each.p_search.upper and each.p_search.lower <= each.expected
    top, bottom = plot(first).axes
    assert math.isclose(sum(bar.get_height() for bar in top.patches), 1)
    assert bottom.lines[0].get_xdata()[0] == float(first.rows[1].best[0].log)


@pytest.mark.parametrize("name", ["bdeu", "xer"])
def test_the_pairs_of_many_binary_features_are_those_of_scoring_row_by_row(name, monkeypatch):
    sizes = [2] * 201
    rows = random_table(5, 64, sizes)
    quick = screened(rows, sizes, name, size=2, top=40, runs=0)
    monkeypatch.setattr("exact.rules.subsets.search._LEAST_SETS_PER_FEATURE", math.inf)
    plain = screened(rows, sizes, name, size=2, top=40, runs=0)
    assert [each[:3] for each in quick.best] == [each[:3] for each in plain.best]
    assert quick.tied == plain.tied
    assert float(quick.winner.posterior or 0) == pytest.approx(float(plain.winner.posterior or 0))


def test_weights_count_as_rows_and_scores_are_those_of_score():
    table = {"a": "xxyyz", "b": "uvuvu", "y": "pqqpp"}
    times = [2, 1, 0, 3, 1]
    repeated = {k: "".join(map(str.__mul__, column, times)) for k, column in table.items()}
    weighted = screen(table | {"n": times}, "mdl", child="y", weights="n")
    assert weighted.rows == screen(repeated, "mdl", child="y").rows
    best = weighted.winner
    assert best.value == score(repeated, "mdl", child="y", parents=best.parents).value


def test_gaps_cost_only_their_features(cli, tmp_path):
    path = tmp_path / "gaps.csv"
    path.write_text(PAIRS.read_text().replace("1,0,1,0,0,0", "1,0,NA,0,0,0"))
    asked = f"screen {path} -m k2 --child y --runs 0 --json"
    assert cli(asked).refused("1 of 5 features", "--complete-columns", "--drop-incomplete")
    kept = cli(asked, "--complete-columns")
    assert kept.json["rows"] == cli(asked, "--columns", "e,a,b,d").json["rows"]
    assert kept.json["n"] == 9 and "Left out 1 of 5" in kept.err
    assert cli(asked, "--drop-incomplete").json["n"] == 8


def test_a_search_past_the_budget_says_what_fits_and_luck_never_costs_the_ranking():
    sizes = [2] * 201
    rows = random_table(0, 30, sizes)
    with pytest.raises(BudgetError, match=r"size \d, or \d+ features in columns would fit"):
        screened(rows, sizes, "k2", size=9)
    with limits(seconds=60):
        found = screened(rows, sizes, "k2", size=1, runs=10**9)
    assert found.p_search is None and "p_search is out of reach" in found.cautions[-1]
    assert found.best[0].p_alone <= found.best[0].expected


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"measure": "likelihood"}, "own θ"),
        ({"size": 6}, "only 5"),
        ({"size": 0}, "size must be"),
        ({"top": 0}, "top must be"),
        ({"child": "z"}, "no column"),
        ({"columns": ["a", "y"]}, "cannot be among"),
        ({"columns": "ab"}, "list of names"),
        ({"data": {"a": "xyx", "y": "uuu"}}, "only one class"),
        ({"data": {"y": "uvu"}}, "no feature"),
    ],
)
def test_bad_arguments(change, words):
    with pytest.raises(InputError, match=words):
        screen(**{"data": PAIRS, "measure": "k2", "child": "y"} | change)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "parents", "figures", "p_search"),
    [
        ("found", ("g7", "g31"), (2.24998e-8, 0.0904292, 0.590824), 0.044),
        ("lucky", ("g1537", "g2392"), (7.97683e-7, 3.55198, 0.0878401), 0.764),
    ],
)
def test_the_gene_tables(shared, name, parents, figures, p_search):
    path = shared / "data" / "tables" / f"genes-{name}.csv.gz"
    best = screen(path, "bdeu", child="y", size=2, runs=300).winner
    assert best.parents == parents and best.p_search.lower < p_search < best.p_search.upper
    found = [float(each) for each in (best.p_alone, best.expected, best.posterior)]
    assert found == pytest.approx(figures, rel=1e-5)
