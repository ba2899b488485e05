"""What a caller will read from a law. The forecast counts the reading too."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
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
