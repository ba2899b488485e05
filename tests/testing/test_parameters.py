import math
import subprocess
import sys
from pathlib import Path

import pytest

from exact.errors import InputError
from exact.oracle import Case
from exact.testing import assert_score, joint_vectors, score_vectors

SUITE = """
from exact.testing import score_vectors

@score_vectors("k2", xfail={"no-parents": "known", "k2/dense": "mended since"})
def test_k2(vector):
    vector.check(float(vector.expected) + (not vector.case.parents))
"""


def vectors_of(mark):
    return [parameter.values[0] for parameter in mark.args[1]]


def test_an_expected_failure_that_passes_is_reported(tmp_path):
    (tmp_path / "test_suite.py").write_text(SUITE)
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:hypothesispytest"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert "1 failed, 13 passed, 2 xfailed" in run.stdout
    assert "[XPASS(strict)] mended since" in run.stdout


def test_patterns_choose_expected_failures():
    mark = score_vectors("bdeu", xfail={"bdeu/root/*": "why"})
    assert [p.id for p in mark.args[1] if p.marks] == ["bdeu/root/alpha-1", "bdeu/root/alpha-10"]


def test_a_name_that_matches_nothing_is_an_error():
    with pytest.raises(InputError, match="no vectors for 'k3'"):
        score_vectors("k3")
    with pytest.raises(InputError, match="matches no chosen vector"):
        score_vectors("k2", xfail={"bdeu/*": "why"})


def test_a_saved_file_pins_the_vectors():
    pinned = vectors_of(
        score_vectors("k2", file=Path(__file__).parents[1] / "oracle/vectors-v1.json")
    )
    assert [vector.id for vector in pinned] == ["k2/one-row", "k2/unseen-cell-three-classes"]


@pytest.mark.parametrize("value", [math.log(1 / 3) + 2e-5, math.nan, -math.inf])
def test_a_wrong_score_fails_with_the_exact_value(value):
    with pytest.raises(AssertionError, match=r"-1\*ln\(3\)"):
        assert_score(value, Case((2, 3), [(0, 0)], [0]), "k2")


def test_a_joint_check_notices_a_lost_moved_or_extra_row():
    (vector,) = vectors_of(joint_vectors("xer"))
    first, *rest = vector.expected
    vector.check([*rest, first])
    for rows in (rest, [(first[0] + 1, *first[1:]), *rest], [first, *rest, (9, 9, 0.01)]):
        with pytest.raises(AssertionError, match="joint/xer"):
            vector.check(rows)


@pytest.mark.parametrize(
    "arguments",
    [((2, 2), [], []), ((2, 2), [(0, 2)], []), ((2, 2), [(0,)], []), ((2, 2), [(0, 0)], [1])],
)
def test_a_malformed_case_is_refused(arguments):
    with pytest.raises(InputError):
        Case(*arguments)
