"""What deciding one obligation yields."""

from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction

from exact.values import Enclosure, Value


class Method(StrEnum):
    """How something was decided, from the strongest way to the weakest."""

    SYMBOLIC = "symbolic"
    POLYNOMIAL = "polynomial"
    EXHAUSTIVE = "exhaustive"
    ENCLOSURE = "enclosure"
    NONE = "none"


def weakest(*methods: Method) -> Method:
    return max(methods, key=list(Method).index, default=Method.NONE)


@dataclass(frozen=True)
class Figure:
    """A printed number beside the true one.

    A Monte Carlo estimate also has its `runs`, the expected `hits` of each event counted, and
    `z`, its distance from the true value in standard errors.
    """

    what: str
    printed: str
    value: Value | Enclosure
    agrees: bool
    runs: int | None = None
    hits: tuple[Fraction, ...] = ()
    z: Enclosure | None = None


@dataclass(frozen=True)
class Outcome:
    """`true` is None where nothing was decided. `found` says what was seen, if it is not plain."""

    true: bool | None
    method: Method
    found: str = ""
    figure: Figure | None = None
