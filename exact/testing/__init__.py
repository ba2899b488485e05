"""For a library's own test suite: exact vectors as pytest parameters.

Hypothesis strategies are in `exact.testing.strategies`. Both need the extra `testing`.
"""

from exact.testing.parameters import joint_vectors, score_vectors
from exact.testing.vectors import JointVector, ScoreVector, assert_score

__all__ = ["JointVector", "ScoreVector", "assert_score", "joint_vectors", "score_vectors"]
