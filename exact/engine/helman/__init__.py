"""Exact laws of scores under Helman's models. These names are all that the analysis may use.

A symbolic θ, k = 1,000 and W = 10^100 fit no batch of counts, so this engine has no rules.
"""

from exact.engine.helman.joint.laws import JointLaw
from exact.engine.helman.joint.score_pairs import Place, ScorePairs
from exact.engine.helman.joint.violations import find_violations
from exact.engine.helman.laws import exact_joint, exact_ranks, joint_law, ranks_of, score_pairs
from exact.engine.helman.needs import Odds, Ranks, Scores, Worst
from exact.engine.helman.pattern_lists import Pattern, patterns, require_pattern_budget
from exact.engine.helman.ranks.chances import (
    ALWAYS_EXACT,
    Bounds,
    Chance,
    bounds,
    certified_chance,
    chance,
    order_of_magnitude,
    reaches,
)
from exact.engine.helman.ranks.law import RankLaw
from exact.engine.helman.ranks.sign_runs import sign_changes

__all__ = [
    "ALWAYS_EXACT",
    "Bounds",
    "Chance",
    "JointLaw",
    "Odds",
    "Pattern",
    "Place",
    "RankLaw",
    "Ranks",
    "ScorePairs",
    "Scores",
    "Worst",
    "bounds",
    "certified_chance",
    "chance",
    "exact_joint",
    "exact_ranks",
    "find_violations",
    "joint_law",
    "order_of_magnitude",
    "patterns",
    "ranks_of",
    "reaches",
    "require_pattern_budget",
    "score_pairs",
    "sign_changes",
]
