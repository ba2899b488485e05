"""Several measures and several values of alpha, as one list."""

from collections.abc import Iterable
from typing import TypeAlias

from exact.errors import InputError
from exact.measures import Measure, named
from exact.values import Number
from exact.values.axes import Axis, axis_values

Measures: TypeAlias = Measure | str | Iterable[Measure | str]


def measure_list(given: Measures, alpha: Axis | None, features: Number | None) -> list[Measure]:
    """Each measure with each alpha. An option goes to those that take it, and one of them must.

    >>> [str(measure) for measure in measure_list("bic,bdeu", [1, 2], None)]
    ['bic', 'bdeu (alpha = 1)', 'bdeu (alpha = 2)']
    """
    listed = given.split(",") if isinstance(given, str) else given
    measures = list(map(named, listed if isinstance(listed, Iterable) else [listed]))
    if not measures:
        raise InputError("give at least one measure")
    alphas = [None] if alpha is None else axis_values(alpha, "alpha")

    def takes(measure: Measure, option: str) -> bool:
        return option in measure.options or all(option not in each.options for each in measures)

    return [
        measure.using(alpha=size, features=features if takes(measure, "features") else None)
        for measure in dict.fromkeys(measures)
        for size in (alphas if takes(measure, "alpha") else [None])
    ]
