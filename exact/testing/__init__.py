"""For a library's own test suite: assertions, and exact vectors as pytest parameters.

Hypothesis strategies are in `exact.testing.strategies`. Both need the extra `testing`.
"""

from exact.testing.assertions import (
    assert_consistent,
    assert_equivalent,
    assert_local_optimum,
    assert_optimal,
    assert_passed,
)
from exact.testing.parameters import check_vectors, joint_vectors, score_vectors
from exact.testing.vectors import CheckVector, JointVector, ScoreVector, assert_score

__all__ = [
    "CheckVector",
    "JointVector",
    "ScoreVector",
    "assert_consistent",
    "assert_equivalent",
    "assert_local_optimum",
    "assert_optimal",
    "assert_passed",
    "assert_score",
    "check_vectors",
    "joint_vectors",
    "score_vectors",
]
