"""Exact scores of real tables, and checks of other implementations against them."""

from exact.oracle.cases import Case
from exact.oracle.checking.checker import check
from exact.oracle.checking.findings import Check, CheckFinding, Finding
from exact.oracle.scores import Comparison, Score
from exact.oracle.scoring import score

__all__ = ["Case", "Check", "CheckFinding", "Comparison", "Finding", "Score", "check", "score"]
