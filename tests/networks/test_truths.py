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
    truth = pickle.loads(pickle.dumps(as_truth(table, weights="n", states={"b": ["u", "v", "NA"]})))
    assert (truth.names, truth.dag) == (("a", "b", "note"), None)
    assert (truth.weights(["a"]).tolist(), truth.notes) == ([6, 7], ())
    assert truth.weights(["b", "a"]).tolist() == [[2, 0], [4, 6], [0, 1]]
    with pytest.raises(InputError, match=r"line 2.*missing"):
        truth.variable("note")


@pytest.mark.parametrize(
    ("cells", "weights"),
    [("0.125 0.875", [1, 7]), ("1/3 1/6", [2, 1]), ("1e-30 1", [1, 10**30]), ("1.125 0.5", [9, 4])],
)
def test_the_weights_may_be_any_numbers(tmp_path, cells, weights):
    (tmp_path / "law.csv").write_text("a,p\nx,{}\ny,{}\n".format(*cells.split()))
    assert as_truth(tmp_path / "law.csv", weights="p").weights(["a"]).tolist() == weights


def test_a_weight_that_may_be_grouped_is_read_by_the_files_decimal_mark(tmp_path):
    (tmp_path / "law.csv").write_text("a\tn\nx\t1,125\ny\t2\n")
    assert as_truth(tmp_path / "law.csv", weights="n").weights(["a"]).tolist() == [1125, 2]
    (tmp_path / "law.csv").write_text("a\tn\nx\t1.125\ny\t2\n")
    with pytest.raises(InputError, match=r"line 2.*could be"):
        as_truth(tmp_path / "law.csv", weights="n")


@pytest.mark.parametrize(("weight", "words"), [(-0.5, "below 0"), ("1e-2000", "digits")])
def test_bad_probabilities(weight, words):
    with pytest.raises(InputError, match=f"row 2.*{words}"):
        as_truth({"a": "xy", "p": [0.5, weight]}, weights="p")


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
            as_truth(table, weights="n").weights(names)
    with pytest.raises(BudgetError):
        as_truth(dict.fromkeys(range(50), "xy")).weights(list(map(str, range(50))))
