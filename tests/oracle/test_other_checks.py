"""The checks beyond scores clear a library that is right, and find each fault that is planted."""

import json
import math
import runpy
import sys
from functools import partial
from pathlib import Path

import pytest

from exact import InputError, check, learn, limits
from exact.oracle.checking.offers import Offer
from exact.oracle.checking.scripts import Call, python_script
from exact.oracle.checking.tasks import tasks_of
from exact.reports import document
from exact.reports.json_values import json_text
from tests.oracle import plain_library as plain

ROOT = Path(__file__).parents[2]


def finding(function, what, cases=60):
    return check(function, what=what, cases=cases)[what]


def adapter(folder, text):
    file = folder / "library.py"
    start = f"import sys\nsys.path.insert(0, {str(ROOT)!r})\n"
    file.write_text(f"{start}from tests.oracle import plain_library as plain\n{text}")
    return file


def passes(script):
    try:
        exec(script, {"__name__": "__main__"})
    except AssertionError:
        return False
    return True


@pytest.mark.parametrize("what", plain.CHECKS)
def test_a_right_function_is_cleared(what):
    found = finding(getattr(plain, Offer.of(what).function), what, 12)
    assert (found.verdict, found.asked, found.failures) == ("right", 12, ())


@pytest.mark.slow
@pytest.mark.parametrize("what", plain.CHECKS)
def test_a_right_function_is_cleared_on_many_cases(what):
    cases = 600 if Offer.of(what).what == "graphs" else 300
    assert finding(getattr(plain, Offer.of(what).function), what, cases).verdict == "right"


def only_colliders(parents):
    kept = {(parent, child) for *pair, child in plain.colliders(parents) for parent in pair}
    return kept | {e for a, b in plain.edges(parents) - kept for e in ((a, b), (b, a))}


def same_skeleton(first, second):
    return set(map(frozenset, plain.edges(first))) == set(map(frozenset, plain.edges(second)))


def ignores_descendants(*asked):
    return plain.d_separated(*asked, below=lambda _, node: {node})


def one_parent(*asked):
    return plain.best(*asked, most=1)


def one_step(*asked):
    return plain.climb(*asked, steps=1)


def chain(cardinalities, rows, root):
    return [(at, at + 1) for at in range(len(cardinalities) - 1)]


def ignores_evidence(network, variable, given):
    return plain.query(network, variable, [])


def sorts_parents(estimator, cardinalities, rows, parents, alpha):
    return plain.fit(estimator, cardinalities, rows, sorted(parents), alpha)


def smooths(network, n, seed):
    tables = [[[0.9 * p + 0.1 / len(row) for p in row] for row in t] for t in network["tables"]]
    return plain.sample({**network, "tables": tables}, n, seed)


def shuffles_a_column(network, n, seed):
    rows = plain.sample(network, n, seed)
    return [(other[0], *row[1:]) for row, other in zip(rows, reversed(rows), strict=True)]


def overwrites(network, n, seed, given):
    ((at, state),) = given
    return [(*row[:at], state, *row[at + 1 :]) for row in plain.sample(network, n, seed)]


@pytest.mark.parametrize(
    ("function", "what", "smallest"),
    [
        (only_colliders, "cpdag", (4, 3)),
        (same_skeleton, "equivalent", (3, 4)),
        (lambda *dags: min(plain.distance(*dags), 2), "distance", (3, 3)),
        (ignores_descendants, "d-separated", (4, 3, 1)),
        (one_parent, "best/k2", None),
        (one_step, "climb/bic", None),
        (chain, "tree", (2, 8)),
        (ignores_evidence, "query", (2, 1, 4, 1)),
        (sorts_parents, "fit/k2", (1, 8, 2)),
        (smooths, "sample", (1, 0, 2, 0)),
        (shuffles_a_column, "sample", (2, 1, 4, 0)),
        (overwrites, "sample-given", (2, 1, 4, 1)),
    ],
)
def test_a_planted_fault_is_found_and_shrunk_and_its_script_tells(function, what, smallest):
    found = finding(function, what, 500 if what == "d-separated" else 60)
    failure = found.smallest
    assert (found.verdict, failure.cause) == ("wrong", None)
    assert smallest is None or failure.task.size[: len(smallest)] == smallest
    call = Call.of_task(failure.task, failure.requirement)
    for candidate, should_pass in (function, False), (getattr(plain, call.function), True):
        sys.modules["candidate"] = type(sys)("candidate")
        sys.modules["candidate"].function = candidate
        script = python_script(f"from candidate import function as {call.function}", call)
        assert passes(script) is should_pass
    del sys.modules["candidate"]


@pytest.mark.parametrize(
    ("what", "answer", "verdict", "words"),
    [
        ("cpdag", "A->B", "wrong", "no list of edges"),
        ("best/bic", [(0, 1), (1, 2), (2, 0)], "wrong", "which is no"),
        ("tree", [(0, 2), (1, 2)], "wrong", "which is no"),
        ("query", [math.nan] * 2, "non-finite", "nan"),
        ("sample", [], "wrong", "no list of 2,000 rows"),
        ("equivalent", object(), "crashed", "TypeError"),
    ],
)
def test_a_malformed_answer_is_a_fault(what, answer, verdict, words):
    found = finding(lambda *_: answer, what, 5)
    assert found.verdict == verdict
    assert words in found.smallest.returned


@pytest.mark.parametrize("score", ["bic", "k2"])
@pytest.mark.parametrize(("lacks", "move"), [("deletes", "deleting"), ("reverses", "reversing")])
def test_a_climb_that_lacks_a_move_fails_among_the_first_cases(score, lacks, move):
    found = check(partial(plain.climb, **{lacks: False}), what=f"climb/{score}", cases=4, seed=1)
    finding = found[f"climb/{score}"]
    assert (finding.verdict, finding.failed >= 2) == ("wrong", True)
    assert f"which {move} " in " ".join(finding.details())


def test_conventions_are_named_and_are_no_faults():
    def between_dags(first, second):
        return len(plain.edges(first) ^ plain.edges(second))

    def undefined_cells(estimator, cardinalities, rows, parents, alpha):
        seen = plain.fit("k2", cardinalities, rows, parents, alpha)
        empty = plain.fit("k2", cardinalities, [[*row[:-1], 0] for row in rows], parents, alpha)
        table = plain.fit("ml", cardinalities, rows, parents, alpha)
        return [
            row if e[0] > e[1] else [None] * len(s)
            for row, s, e in zip(table, seen, empty, strict=True)
        ]

    for function, what, words in (
        (between_dags, "distance", "twice"),
        (undefined_cells, "fit/ml", "undefined"),
    ):
        found = finding(function, what)
        assert found.verdict == "other-convention"
        assert words in found.conventions[0].detail


def test_the_best_dags_of_the_checker_are_those_of_learn():
    for task in tasks_of(Offer.of("best/bdeu"), 0)[:6]:
        sizes, columns = task.table.cardinalities, zip(*task.table.rows, strict=True)
        table = dict(zip("ABCDE", map(list, columns), strict=False))
        states = {name: list(range(size)) for name, size in zip(table, sizes, strict=True)}
        found = learn(table, "bdeu", alpha=task.alpha, states=states, literal=True)
        graphs = task.requirement(None, None).graphs
        assert sum(not any(edge[::-1] in g for edge in g) for g in graphs) == found.dags


def test_a_function_of_scores_is_checked_too():
    assert (
        check(lambda *asked: -plain.local_score(*asked), scores="k2")["k2"].verdict
        == "other-convention"
    )
    with pytest.raises(InputError, match="say what the function does"):
        check(plain.cpdag)


@pytest.mark.slow
def test_every_dag_of_five_nodes_is_asked_about():
    from exact.graphs import cpdag
    from exact.oracle.checking.tasks.graphs import edges_of, lettered

    rare = [[], [0], [0, 1], [0, 1, 2], [1, 3]]
    found = finding(
        lambda dag: [] if dag == rare else edges_of(cpdag(lettered(dag))), "cpdag", None
    )
    assert (found.asked, found.failed) == (1 + 3 + 25 + 543 + 29_281, 1)


@pytest.mark.slow
def test_a_search_that_fails_by_its_score_is_told_from_one_that_fails_by_itself(tmp_path):
    text = """
SCORES, CHECKS = ["k2"], ["best/k2", "climb/k2"]
def local_score(score, cardinalities, rows, parents, alpha):
    return plain.local_score(score, cardinalities, rows, parents, alpha) + len(parents)
def best(*asked):
    return plain.best(*asked, local=local_score)
def climb(*asked):
    return []
"""
    result = check(adapter(tmp_path, text), what="search", cases=20)
    assert [each.cause for each in result["best/k2"].failures] == ["k2"]
    assert result["climb/k2"].smallest.cause is None
    (shown, _) = json.loads(json_text(document(result), 17))["checks"]
    assert (shown["what"], shown["name"], shown["verdict"]) == ("search", "best", "wrong")
    assert shown["smallest"]["cause"] == "k2"
    script = tmp_path / "repeat.py"
    script.write_text(shown["smallest"]["script"])
    with pytest.raises(AssertionError):
        runpy.run_path(str(script), run_name="__main__")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("declared", "steps", "verdict"),
    [
        ({}, 1, "wrong"),
        ({"climb/k2": ["tabu list"]}, 1, "other-convention"),
        ({"climb/k2": ["tabu list"]}, 0, "wrong"),
    ],
)
def test_an_early_end_counts_only_if_declared_and_excuses_no_idle_climb(
    declared, steps, verdict, tmp_path
):
    text = f"""
CHECKS, CONVENTIONS, MOST_CASES = ["climb/k2"], {declared}, {{"search": 30}}
climb = lambda *asked: plain.climb(*asked, steps={steps})
"""
    found = check(adapter(tmp_path, text))["climb/k2"]
    assert (found.verdict, found.asked, bool(found.undeclared)) == (verdict, 30, not declared)


@pytest.mark.slow
def test_a_slow_library_gets_a_share_of_the_cases(tmp_path):
    text = """
import time
CHECKS = ["cpdag", "equivalent"]
equivalent = plain.equivalent
def cpdag(parents):
    time.sleep(0.01)
    return plain.cpdag(parents)
"""
    with limits(seconds=12):
        result = check(adapter(tmp_path, text), cases=3000)
    assert result["cpdag"].unfinished and 29 < result["cpdag"].asked < 3000
    assert result.passed


@pytest.mark.slow
def test_a_fault_that_depends_on_earlier_requests_is_a_lapse(tmp_path):
    text = """
CHECKS, calls = ["cpdag"], []
def cpdag(parents):
    calls.append(parents)
    return [] if len(calls) == 20 else plain.cpdag(parents)
"""
    found = check(adapter(tmp_path, text), cases=29)["cpdag"]
    assert (found.verdict, found.smallest, found.lapse.answer.turn) == ("wrong", None, 20)


@pytest.mark.slow
def test_a_program_of_protocol_1_compares_nothing_beyond_scores(cli):
    program = f"{sys.executable} {ROOT / 'docs/examples/k2_program.py'}"
    run = cli("check", "--command", program, "--what", "graphs")
    assert run.status == 3 and "offers nothing to check for graphs" in run.out
    assert cli("check", "--command", program, "--what", "all").status == 0
    assert (
        "no check 'cpdag' is offered" in cli("check", "--command", program, "--what", "cpdag").err
    )
    assert "--what takes" in cli("check", "--command", program, "--what", "graph").err
