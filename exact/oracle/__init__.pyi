from .cases import Case
from .checking.checker import check
from .checking.findings import Check, CheckFinding, Finding
from .scores import Comparison, Score
from .scoring import score

__all__ = ["Case", "Check", "CheckFinding", "Comparison", "Finding", "Score", "check", "score"]
