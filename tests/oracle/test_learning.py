"""`learn` against the scores of every DAG, and against published results."""

from fractions import Fraction
from itertools import permutations

import numpy as np
import pytest

from exact import BudgetError, InputError, plot, score
from exact.graphs import all_dags, cpdag, shd
from exact.oracle.learning import searches
from exact.oracle.learning.learn import learn
from exact.results import Method
from tests.rules import slow


def noisy_chain(seed, n=25, names="ABC"):
    random = np.random.default_rng(seed)
    column, data = np.arange(n) % 2, {}
    for name in names:
        data[name] = list(map(str, column))
        column = column ^ (random.random(n) < 0.2)
    return data


def edges_of(dag):
    return frozenset(("ABC".index(parent), "ABC".index(child)) for parent, child in dag.edges)


def merits(name, data):
    merit = slow.scorer(
        name, [tuple(map(int, row)) for row in zip(*data.values(), strict=True)], [2] * 3
    )
    return merit, {edges: merit(families) for edges, families in slow.dags(3)}


@pytest.mark.parametrize("name", ["bic", "k2", "er", "bd0"])
def test_every_dag_is_judged_as_its_own_score_says(name):
    data = noisy_chain(1)
    merit, of = merits(name, data)
    best = slow.best(merit, 3)
    scale = 2 if name == "k2" else 1  # The plain merit of a product is half its logarithm.
    classes = {cpdag(dag) for dag in all_dags("ABC") if edges_of(dag) in best}
    for dag in all_dags("ABC")[::2]:
        found, own = learn(data, name, against=dag), edges_of(dag)
        assert (found.proved, found.dags, found.classes) == (True, len(best), len(classes))
        assert set(map(cpdag, found.structures)) == classes
        assert found.value == score(data, name, dag=found.dag).value
        standing = found.against
        assert standing.optimal == (own in best) == (standing.gap == 0)
        assert standing.shd == shd(dag, found.dag) == min(shd(dag, each) for each in classes)
        if not standing.optimal:
            assert float(standing.gap) == pytest.approx(scale * float(max(of.values()) - of[own]))
        near = [own ^ {pair} for pair in permutations(range(3), 2)]
        near += [own ^ {pair, pair[::-1]} for pair in own]
        top = max(of[each] for each in near if each in of)
        assert standing.local_optimum == slow.at_least(of[own], top)
        if standing.move:
            assert slow.at_least(of[edges_of(standing.move.made_on(dag))], top)
            assert float(standing.gain) == pytest.approx(scale * float(top - of[own]))


@pytest.mark.parametrize("name", ["bdeu", "mdl"])
def test_an_edge_is_worth_what_its_deletion_loses(name):
    found = learn(noisy_chain(2, 60), name)
    assert len(found.edges) >= 2
    for parent, child, _, worth in found.edges:
        less = {**found.dag, child: [each for each in found.dag[child] if each != parent]}
        loss = found.score.compare(score(noisy_chain(2, 60), name, dag=less)).difference
        assert worth == (loss if name == "bdeu" else -loss) and worth > 0


def test_a_cpdag_stands_for_its_best_dag():
    data = noisy_chain(3)
    _, of = merits("k2", data)
    chains = [frozenset(each) for each in ({(0, 1), (1, 2)}, {(1, 0), (1, 2)}, {(2, 1), (1, 0)})]
    for graph in ("pdag { A -- B -- C }", cpdag({"A": [], "B": ["A"], "C": ["B"]})):
        standing = learn(data, "k2", against=graph).against
        assert slow.at_least(of[edges_of(standing.structure)], max(map(of.get, chains)))
    forced = learn(data, "k2", against="pdag { A -> B -- C }").against
    assert str(forced.structure) == "[A][B|A][C|B]"


def test_a_climb_proves_nothing_and_can_lose_to_the_given_graph():
    data = {"A": "0011" * 9, "B": "0101" * 9, "C": "0110" * 9}
    found = learn(data, "bic", search="climb", against="[A][B][C|A:B]")
    assert (str(found.dag), found.proved, found.dags, found.classes) == (
        "[A][B][C]",
        False,
        None,
        None,
    )
    assert (found.against.optimal, found.against.verdict, found.against.gap) == (None, "better", 0)
    assert learn(data, "bic").classes == 3


@pytest.mark.parametrize("search", ["best", "climb"])
def test_constraints_and_weights(search):
    data = noisy_chain(4, 40, "ABCD")
    limits = {"require": [("D", "A")], "forbid": [("B", "D"), ("D", "B")], "max_parents": 1}
    found = learn(data, "bic", search=search, columns=["d", "B", "A"], **limits)
    assert str(found.dag) == "[A|D][B|A][D]"
    doubled = {name: column * 2 for name, column in data.items()}
    weighted = learn(data | {"w": [2] * 40}, "k2", search=search, weights="w")
    assert weighted.log == learn(doubled, "k2", search=search).log


def test_a_constant_column_changes_no_score():
    data = noisy_chain(5, 80, "ABCDEFGHIJ")
    plain, wide = learn(data, "bic"), learn(data | {"K": "k" * 80}, "bic")
    assert (wide.value, wide.proved, wide.dags, wide.dag["K"]) == (plain.value, True, None, ())
    small = learn({"A": "xy", "K": "kk"}, "bic")
    assert (small.dags, small.classes, str(small.dag)) == (3, 2, "[A][K]")
    assert learn({"K": "kk"}, "bdeu").value == 1


def test_a_wide_table_on_which_every_dag_scores_zero():
    found = learn(noisy_chain(5, 30, "ABCDEFGHIJKLMNOP"), "bd0", require=[("B", "A")])
    assert (found.value, found.proved, found.dags, found.dag.edges) == (
        0,
        True,
        None,
        (("B", "A"),),
    )


def test_rows_that_the_budget_stops_leave_the_others(monkeypatch):
    run = searches.Exhaustive.run

    def stopping(self, measure, near):
        if measure.alpha == 3:
            raise BudgetError("stopped")
        return run(self, measure, near)

    monkeypatch.setattr(searches.Exhaustive, "run", stopping)
    found = learn(noisy_chain(1), ["bic", "bdeu"], alpha="1..4")
    assert [row.alpha for row in found.rows] == [None, 1, 2]
    assert found.method is Method.UNFINISHED and len(found.unfinished) == 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"require": ("A", "B")}, "pairs"),
        ({"search": "tabu"}, "best or climb"),
        ({"columns": []}, "no column"),
        ({"alpha": 2}, "takes no alpha"),
        ({"against": "[A][B|A]", "forbid": [("A", "B")]}, "breaks a constraint"),
        ({"against": "dag { A <-> B }"}, "bidirected"),
    ],
)
def test_bad_arguments_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        learn(noisy_chain(1), "bic", **options)


@pytest.mark.slow
def test_the_pictures_show_the_edges():
    data = noisy_chain(2, 60)
    found = learn(data, "bic", against="[A][B|A][C|A]")
    lines = sorted(patch.get_linestyle() for patch in plot(found).axes[0].patches)
    assert lines == ["-", "-", ":"]
    by_alpha = learn(data, "bdeu", alpha=[Fraction(1, 1000), 1, 1000])
    points = sum(len(line.get_xdata()) for line in plot(by_alpha).axes[0].lines)
    assert points == sum(len(row.edges) for row in by_alpha.rows)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("table", "name", "search", "published"),
    [
        ("ecoli", "bic", "best", "-1778.743"),
        ("ecoli", "aic", "best", "-1599.910"),
        ("ecoli", "bdeu", "best", "-1715.923"),
        ("ecoli", "fnml", "best", "-1643.643"),
        ("ecoli", "qnml", "best", "-1672.799"),
        ("sachs-1000", "bic", "best", "-7713.047999"),
        ("sachs-1000", "bdeu", "best", "-7612.605"),
        ("child-5000", "bic", "best", "-61937.578769"),
        ("sachs-1000", "bic", "climb", "-7750.191966"),
        ("child-5000", "bic", "climb", "-62202.497830"),
        ("alarm-1000", "bic", "climb", "-12007.294105"),
    ],
)
def test_other_solvers_scores(shared, table, name, search, published):
    path = shared / "data" / "tables" / f"{table}.csv.gz"
    found = learn(path, name, search=search, ties="first" if search == "climb" else "lot")
    places = len(published.partition(".")[2])
    assert f"{float(found.value if found.log is None else found.log):.{places}f}" == published
