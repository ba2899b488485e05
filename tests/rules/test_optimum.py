"""The recurrence over subsets against the scores of every DAG."""

from collections import Counter
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

from exact import BudgetError, measures
from exact.data.variables import Variable
from exact.engine.planner import Accuracy
from exact.engine.question import Question
from exact.engine.routes import law_of
from exact.graphs import Dag, all_dags, cpdag
from exact.networks.truths import as_truth
from exact.rules.optimum import Optimum, recurrence
from exact.rules.rule import Datasets
from exact.rules.scorer import Scorer, bits, imset
from exact.runtime.workers import on_threads
from tests import cases
from tests.rules import slow


def table(seed, size):
    """Columns that follow earlier ones, often exactly, and at times a constant one."""
    random = np.random.default_rng(seed)
    n, sizes, columns = random.choice([1, 4, 9, 30, 60]), [], []
    for at in range(size):
        kind = random.choice(["free", "noisy", "copy", "constant"], p=[0.2, 0.5, 0.22, 0.08])
        r = 1 if kind == "constant" else random.integers(2, 4)
        column = random.integers(r, size=n)
        if at and kind == "copy":
            source = random.integers(at)
            r, column = sizes[source], columns[source]
        elif at and kind == "noisy":
            follows = sum(columns[each] for each in random.choice(at, 2)) % r
            column = np.where(random.random(n) < 0.85, follows, column)
        sizes.append(int(r))
        columns.append(column)
    return sizes, np.array(columns)


def rule_for(measure, sizes, **constraints):
    variables = [Variable(str(at), tuple("abc"[:size])) for at, size in enumerate(sizes)]
    return Optimum(measure, variables, **constraints)


def optima(rule, columns, *spread):
    found = rule.optima(Scorer(rule.scoring, Datasets.of_rows(columns[None])), *spread)

    def edges(families):
        return frozenset((parent, child) for child, ps in families for parent in bits(ps))

    dags = {edges(found.families(dag)) for dag in found.packed}
    assert found.is_complete and len(dags) == len(found.packed)
    assert edges(found.first) in dags and len(edges(found.first)) == min(map(len, dags))
    return dags


def by_brute_force(measure, sizes, columns, *allowed):
    merit = slow.scorer(measure.name, list(map(tuple, columns.T.tolist())), sizes)
    return slow.best(merit, len(sizes), *allowed)


@pytest.mark.parametrize("measure", cases.TABLE_MEASURES, ids=lambda measure: measure.name)
@pytest.mark.parametrize(
    ("size", "seeds"),
    [
        (3, 4),
        (4, 2),
        pytest.param(4, 20, marks=pytest.mark.slow),
        pytest.param(5, 3, marks=pytest.mark.slow),
    ],
)
def test_every_optimal_dag_is_found(measure, size, seeds):
    for seed in range(seeds):
        sizes, columns = table([seed, *measure.name.encode()], size)
        expected = by_brute_force(measure, sizes, columns)
        assert optima(rule_for(measure, sizes), columns) == expected


@pytest.mark.parametrize("measure", [measures.BIC, measures.K2, measures.BD0], ids=str)
def test_constraints_blocks_and_threads(measure, monkeypatch):
    def allowed(edges):
        degrees = Counter(child for _, child in edges)
        return (0, 2) in edges and not {(0, 1), (3, 2)} & edges and max(degrees.values()) <= 2

    monkeypatch.setattr(recurrence, "_BLOCK_BITS", 2)
    monkeypatch.setattr("exact.rules.optimum.parent_sets._LEAST_SETS_IN_A_TASK", 3)
    for seed in range(5):
        sizes, columns = table(seed, 4)
        edges = {"required": [("0", "2")], "forbidden": [("0", "1"), ("3", "2")]}
        rule = rule_for(measure, sizes, max_parents=2, **edges)
        assert optima(rule, columns, on_threads) == by_brute_force(measure, sizes, columns, allowed)


@pytest.mark.parametrize("huge", [1, 10**400])
def test_a_lead_too_small_for_doubles_decides(huge):
    def bonus(context):
        return Fraction(context.k * context.r, 10**30)

    @measures.additive("nudged", better=measures.HIGHER, model_term=bonus)
    def nudged(cell):
        return huge * cell.total

    assert optima(rule_for(nudged, [2, 3]), np.array([[0, 1], [2, 0]])) == {frozenset({(0, 1)})}


def test_a_star_is_not_tried_in_every_order():
    random = np.random.default_rng(0)
    hub = random.integers(2, size=3000)
    columns = np.array([hub, *(hub ^ (random.random(3000) < 0.2) for _ in range(15))])
    dags = optima(rule_for(measures.BIC, [2] * 16, max_parents=1), columns)
    assert len(dags) == 16 and all(0 in edge for dag in dags for edge in dag)


def test_imsets_tell_the_classes_apart():
    scoring = rule_for(measures.BIC, [2] * 4).scoring
    pairs = {(imset(scoring.families(dag)), cpdag(dag)) for dag in all_dags("0123")}
    assert len(pairs) == len(dict(pairs)) == 185


@pytest.mark.parametrize("size", [3, 5])
def test_tied_dags_share_the_win(size):
    columns = np.array([[0, 1] * 10] * 3 + [[0, 0, 1, 1] * 5, [0] * 12 + [1] * 8])[:size]
    rule, batch = rule_for(measures.BIC, [2] * size), Datasets.of_rows(np.array([columns] * 90))
    labels, branches, taken = rule.decide(batch._replace(size=2), None)
    tied = [branches[label] for label in labels[taken == 1]]
    assert len(set(tied)) == 9 and {odds for _, odds in tied} == {9}  # The rooted trees on three.
    labels, branches, _ = rule.decide(batch, np.random.default_rng(0))
    assert {branches[label] for label in labels} == {(dag, 1) for dag, _ in tied}


@pytest.mark.slow
def test_too_many_ties_to_share_are_refused():
    with pytest.raises(BudgetError, match="DAGs tie"):
        rule_for(measures.BIC, [1] * 6).decide(Datasets.of_rows(np.zeros((1, 6, 3))), None)


def test_the_chance_of_the_true_class_is_that_of_choosing_among_all():
    truth = as_truth(Path(__file__).parents[2] / "docs" / "examples" / "chain.bif")
    rule = Optimum(measures.BIC, truth.source.variables)
    law = law_of(Question.of(truth, rule, 5), Accuracy())
    true = cpdag(Dag(truth.source.structure.dag))
    assert law.probability(lambda dag: cpdag(dag) == true) == Fraction(2711495841, 12500000000)
