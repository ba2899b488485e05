import pickle
from fractions import Fraction
from itertools import product

import pytest

from exact.errors import BudgetError, InputError
from exact.networks.truths import as_truth


@pytest.fixture
def table(tmp_path):
    (tmp_path / "rows.csv").write_text("a,b,note,n\nx,u,,2\nx,v,hm,4\ny,v,Hm,6\ny,NA,ok,1\n")
    return tmp_path / "rows.csv"


def test_a_networks_joint_law_has_its_axes_in_the_order_asked():
    truth, names = as_truth("example"), ["spots", "humid", "blight"]
    weights, states = truth.weights(names), [truth.variable(name).states for name in names]
    for event, weight in zip(product(*states), weights.flat, strict=True):
        chance = truth.source.probability(dict(zip(names, event, strict=True)))
        assert Fraction(weight, weights.sum()) == chance


def test_only_the_named_columns_of_a_table_are_checked(table):
    truth = pickle.loads(pickle.dumps(as_truth(table, weights="n")))
    assert (truth.names, truth.dag) == (("a", "b", "note"), None)
    assert (truth.weights(["a"]).tolist(), truth.notes) == ([6, 7], ())
    assert truth.weights(["b", "a"]).tolist() == [[2, 0], [4, 6], [0, 1]]
    assert "'NA'" in truth.notes[0]
    with pytest.raises(InputError, match=r"line 2.*missing"):
        truth.variable("note")


def test_a_row_is_incomplete_by_the_columns_in_use(table):
    reading = {"weights": "n", "drop_incomplete": True}
    assert as_truth(table, **reading).weights(["a"]).tolist() == [2, 3]
    assert as_truth(table, columns=["a", "b"], **reading).weights(["a"]).tolist() == [1, 1]


@pytest.mark.parametrize("truth", [3, None, [1], {}, {"a": []}, "no such file"])
def test_what_is_no_truth(truth):
    with pytest.raises(InputError):
        as_truth(truth)


def test_bad_questions(table):
    with pytest.raises(InputError, match="applies to a table"):
        as_truth("example", weights="n")
    for names, words in ((["a", "a"], "twice"), (["A"], "did you mean 'a'")):
        with pytest.raises(InputError, match=words):
            as_truth(table).weights(names)
    with pytest.raises(BudgetError):
        as_truth(dict.fromkeys(range(50), "xy")).weights(list(map(str, range(50))))
