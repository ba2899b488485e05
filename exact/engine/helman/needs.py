"""What a caller will read from a law. The planner picks a route by it, and counts its cost."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from fractions import Fraction
from typing import TypeAlias

from exact.values import Value

# The worst scores of interest, the truth's and the rival's; None for all of them.
Worst: TypeAlias = tuple[Value | None, Value | None]
EVERY_SCORE: Worst = (None, None)


class Scores(Enum):
    """Of the joint law of the truth's score and the rival's."""

    FEW = auto()
    TRUTH = auto()
    RIVAL = auto()
    PAIRS = auto()
    PAIR_COUNT = auto()
    WINNER = auto()


class Odds(Enum):
    """Of that law beside the one in which the rival is true."""

    FEW = auto()
    ALL = auto()
    VIOLATIONS = auto()
    MARGINS = auto()
    ROOTS = auto()


@dataclass(frozen=True)
class Ranks:
    """S(W): exactly at each of `exact_ws`, and once at each precision in `ball_bits`."""

    exact_ws: Sequence[int] = ()
    ball_bits: Sequence[int] = ()


@dataclass(frozen=True)
class Endings:
    """Where a greedy search ends: to so many certified digits, or with None as fractions."""

    digits: int | None = None


@dataclass(frozen=True)
class SelectionBounds:
    """Proved bounds on S(W) at each of `ws`, no wider than `tolerance`.

    With `of_miss` they are on 1 − S(W), and no wider than that share of it.
    """

    ws: Sequence[int]
    tolerance: Fraction
    of_miss: bool = False


@dataclass(frozen=True)
class ScoreBounds:
    """Proved bounds on a distribution function and its quantiles."""

    tolerance: Fraction
    of_rival: bool = False
