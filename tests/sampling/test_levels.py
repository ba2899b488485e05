"""Counts of one model alone, and products that are reported as logarithms."""

import math

import pytest

from exact import Model, distribution, joint
from exact.sampling import validate, validate_probability

ONE, TWO = Model.symmetric(1, "4/5"), Model.symmetric(2, "4/5")


def logged(value):
    return math.log(value) if value else -math.inf


def test_one_model_alone(cli, tmp_path):
    counts = {score: round(p * 10**5) for score, p in distribution("er", ONE, 6).items()}
    assert validate(counts, "er", ONE, None, 6)
    assert validate(counts, "er", Model.symmetric(1, "3/4"), None, 6).rejected
    assert "never scores 9" in validate([0, 1, 9], "er", ONE, None, 6).notes[0]
    file = tmp_path / "counts.csv"
    file.write_text("truth,count\n" + "".join(f"{s},{count}\n" for s, count in counts.items()))
    assert cli("validate", file, "-m", "er", "-n", "6", "--truth", "1", "--pr", "4/5").status == 0


@pytest.mark.parametrize("name", ["k2", "bd0"])
def test_a_product_may_be_given_by_its_logarithm(name):
    rows = list(joint(name, ONE, TWO, 4))
    counts = {(logged(a), logged(b)): round(p * 10**5) for a, b, p in rows}
    assert validate(counts, name, ONE, TWO, 4)
    in_bits = {(a / math.log(2), b / math.log(2)): count for (a, b), count in counts.items()}
    assert validate(in_bits, name, ONE, TWO, 4).p_value == 0
    first, second, chance = rows[1]
    scores = logged(first), logged(second)
    verdict = validate_probability(0, name, ONE, TWO, 4, scores=scores, runs=1)
    assert verdict.exact == chance
