"""The planner picks by forecast alone, keeps finished rows, and says why a row has no answer."""

import re
import time
from fractions import Fraction
from pathlib import Path

import pytest

import exact
from exact import BudgetError, Caution, Model, edges, limits
from exact.data.variables import Variable
from exact.engine.planner import Accuracy, Route, Shortfall, answer, answer_rows
from exact.networks.network import Network
from exact.networks.structure import Structure
from exact.results import Method
from exact.runtime import budget, rates
from exact.runtime.budget import Cost

BLIGHT = [("blight", "wilting")]


def fixed(method, seconds, found=None):
    name = f"{method} in {seconds} s"
    return Route(name, Method(method), name, lambda _: found or name, lambda _: Cost(seconds))


def picked(*routes, method=None, tolerance=None):
    return answer([fixed(*each) for each in routes], 5, Accuracy.of(method, tolerance))


def test_the_strongest_quick_route_is_taken_and_the_cheapest_of_its_kind():
    assert picked(("sampled", 1), ("exact", 9), ("exact", 8), ("certified", 1)) == "exact in 8 s"
    assert picked(("sampled", 1), ("exact", 99), ("certified", 20)) == "certified in 20 s"
    assert picked(("sampled", 1), ("exact", 99), ("certified", 99)) == "sampled in 1 s"
    assert picked(("sampled", 1), ("exact", 99), method="exact") == "exact in 99 s"
    assert picked(("sampled", 1), ("certified", 99), tolerance="0.1") == "certified in 99 s"


def test_a_route_that_falls_short_hands_over_and_is_reported():
    wide = ("certified", 1, Shortfall("ties", 0.25))
    assert picked(wide, ("certified", 2)) == "certified in 2 s"
    found = picked(wide, ("exact", 999))
    assert found.width == 0.25
    assert found.reason.startswith("ties; and exact in 999 s needs about 1000 s")


def test_the_clock_marks_rows_as_unfinished_and_keeps_the_others():
    def slow_at_two(row, allowance):
        while row == 2:
            time.sleep(0.01)
            budget.checkpoint()
        return row

    with limits(seconds=1):
        first, *rest = answer_rows([1, 2, 3], slow_at_two, str)
    assert first == 1
    assert [each.method for each in rest] == ["unfinished"] * 2


@pytest.mark.parametrize("n", [11, 60, 3000])
def test_neither_the_cores_nor_a_pause_change_an_answer(n, monkeypatch):
    def asked():
        return edges("bic", "example", [4, n], edges=BLIGHT, runs=500).edges

    usual, clock = asked(), time.monotonic
    start = clock()
    monkeypatch.setattr(budget, "usable_cores", lambda: 1)
    monkeypatch.setattr("exact.runtime.workers.usable_cores", lambda: 1, raising=False)
    monkeypatch.setattr(time, "monotonic", lambda: start + 5 * (clock() - start))
    assert asked() == usual


def test_one_comparison_has_one_method_in_edges_and_in_choose():
    kept = edges("bic", "example", 60, edges=[("humid", "blight")])
    chosen = exact.choose("bic", "example", 60, child="blight", parents=[["humid"], []])
    assert (kept.method, kept.probability) == (chosen.method, chosen.p_true)


def test_a_typed_tolerance_is_never_met_by_sampling():
    with pytest.warns(Caution, match="blight -> wilting"):
        near, far = edges("bic", "example", [3, 10**6], edges=BLIGHT, tolerance="1e-10").edges
    assert (near.method, far.method, far.probability) == ("exact", "out of reach", None)


def wide_network(parents, states):
    names = [*(f"P{at}" for at in range(parents)), "C"]
    variables = tuple(Variable(name, tuple(map(str, range(states)))) for name in names)
    rows = tuple(
        tuple(1 + (row + at) % 3 for at in range(states)) for row in range(states**parents)
    )
    structure = Structure(variables, (*[()] * parents, tuple(range(parents))))
    return Network(structure, (*[((1,) * states,)] * parents, rows))


def test_a_family_too_wide_to_list_is_sampled_with_as_many_runs_as_fit(monkeypatch):
    # Dearer rates stand in for a small budget, which the clock of a busy machine could end.
    monkeypatch.setattr(
        rates, "SECONDS", {name: 200 * rate for name, rate in rates.SECONDS.items()}
    )
    found = edges("bic", wide_network(3, 17), 300)
    assert all(row.method == "sampled" and 20 <= row.runs < 100_000 for row in found.edges)
    assert found.all_kept[0].upper < Fraction(1, 2)
    with pytest.raises(BudgetError, match=r"P0 -> C: .*lower runs, where \d+ would fit"):
        edges("bic", wide_network(3, 17), 300, runs=10**7)


def test_a_size_for_a_target_holds_on_a_ladder():
    """With one row all scores tie, and the chance 1/2 is lost with the next."""
    variables = tuple(Variable(name, ("yes", "no")) for name in ("asia", "tub"))
    network = Network(Structure(variables, ((), (0,))), (((1, 99),), ((5, 95), (1, 99))))
    (row,) = edges("bic", network, target="0.5").edges
    assert 12_100 < row.n < 12_200
    assert (row.ladder[0], row.ladder[-1]) == (2 * row.n, 10**6)


def test_many_joint_states_with_few_scores_are_not_refused():
    variables = (Variable("X", tuple(map(str, range(16)))), Variable("Y", ("a", "b")))
    tables = (((1,) * 16,), tuple((1 + at, 16 - at) for at in range(16)))
    network = Network(Structure(variables, ((), (0,))), tables)
    assert sum(exact.distribution("xer", network, 40, child="Y", parents=["X"]).values()) == 1


def test_a_distribution_without_a_method_is_exact_if_that_fits():
    model = Model.symmetric(2, "4/5")
    assert exact.distribution("bic", model, 5, method=None).method == "exact"
    assert exact.distribution("bic", model, 900, method=None).method == "certified"


def test_every_rate_is_used():
    source = " ".join(path.read_text("utf-8") for path in Path(exact.__file__).parent.rglob("*.py"))
    assert [name for name in rates.SECONDS if not re.search(rf"\b{name}=", source)] == []
