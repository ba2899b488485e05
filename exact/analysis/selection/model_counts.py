"""W, the number of models evaluated, and Q, the number in the space, as users write them."""

from collections.abc import Iterable

from exact.errors import InputError, quoted
from exact.results import readable
from exact.values import Number, as_integer, exact_text

_MOST_DECADES = 1000


def as_space(q: Number | None, w: int) -> int | None:
    """Read Q, the number of models in the space, of which w are evaluated."""
    space = None if q is None else as_integer(q, "Q", 1)
    if space is not None and space < w:
        raise InputError(f"Q must be at least W, but {readable(space)} < {readable(w)}")
    return space


def as_model_counts(w: Number | Iterable[Number]) -> list[int]:
    """Read one W or several. Text is a comma-separated list, in which A..B is a range.

    >>> as_model_counts("3,10..1e2")
    [3, 10, 20, 50, 100]
    """
    if isinstance(w, str):
        w = w.split(",")
    counts = []
    for item in w if isinstance(w, Iterable) else [w]:
        if isinstance(item, str) and ".." in item:
            counts += spread(*(as_integer(end, "W", 1) for end in item.split("..", 1)))
        else:
            counts.append(as_integer(item, "W", 1))
    if not counts:
        raise InputError("give at least one W")
    return counts


def spread(first: int, last: int) -> list[int]:
    """Both ends, and 1, 2 and 5 times each power of ten between them."""
    decades = range(len(exact_text(first)) - 1, len(exact_text(last)))
    if first > last or len(decades) > _MOST_DECADES + 1:
        typed = quoted(f"{readable(first)}..{readable(last)}")
        raise InputError(f"a range of W must ascend, by at most 10^{_MOST_DECADES}, unlike {typed}")
    marks = (lead * 10**decade for decade in decades for lead in (1, 2, 5))
    return sorted({first, last, *(mark for mark in marks if first < mark < last)})
