"""The points of a grid: every measure in every setting."""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

from exact.analysis.coherence.comparisons import ModelComparison, compare
from exact.errors import InputError, argument, quoted
from exact.measures import Measure, named
from exact.models import Model
from exact.problems import MAX_ROWS
from exact.values import as_integer, as_probability
from exact.values.axes import Axis, axis_values, require_few, whole_values
from exact.values.symbolic import numeric

MeasureAxis: TypeAlias = Measure | str | Iterable[Measure | str]
ModelPair: TypeAlias = Sequence[Model | int | str]


@dataclass(frozen=True)
class Setting:
    """All of a point but its measure: `n` rows, and the models `first` and `second`.

    They have `shared` parents in common, and `prior` is the first one's.
    """

    n: int
    first: Model
    second: Model
    shared: int
    prior: Fraction

    def comparison(self, measure: Measure) -> ModelComparison:
        return compare(
            measure, self.first, self.second, self.n, shared=self.shared, prior=self.prior
        )

    @property
    def pr(self) -> Fraction | None:
        """The strength of the symmetric models, if there are some and they agree."""
        strengths = {numeric(pr) for pr in (self.first.pr, self.second.pr) if pr is not None}
        return strengths.pop() if len(strengths) == 1 else None


GridPoint: TypeAlias = tuple[Measure, Setting]


def grid_points(
    measures: MeasureAxis,
    models: Iterable[ModelPair],
    n: Axis,
    *,
    pr: Axis | None,
    alpha: Axis | None,
    features: Axis | None,
    shared: Axis,
    prior: Axis,
) -> list[GridPoint]:
    """Each distinct point once, all checked before any work starts."""
    scores = _measures(measures, {"alpha": alpha, "features": features})
    pairs = _pairs(models, pr)
    sizes = whole_values(n, "N", 1, MAX_ROWS)
    overlaps = [as_integer(count, "shared") for count in axis_values(shared, "shared")]
    priors = axis_values(prior, "the prior")
    require_few(len(scores) * len(pairs) * len(sizes) * len(overlaps) * len(priors))
    settings = [
        Setting(size, *pair, overlap, chance)
        for pair, overlap, chance, size in itertools.product(pairs, overlaps, priors, sizes)
    ]
    points = list(itertools.product(scores, settings))
    for measure, setting in points:
        setting.comparison(measure)
    return points


def _measures(measures: MeasureAxis, options: dict[str, Axis | None]) -> list[Measure]:
    """An option's axis multiplies only the measures that take that option."""
    listed = measures.split(",") if isinstance(measures, str) else measures
    found = [named(each) for each in ([listed] if isinstance(listed, Measure) else listed)]
    if not found:
        raise InputError("give at least one measure")
    for option, axis in options.items():
        if axis is None:
            continue
        if not any(option in measure.options for measure in found):
            raise InputError(f"none of these measures takes {argument(option)}")
        values = axis_values(axis, option)
        require_few(len(values) * sum(option in measure.options for measure in found))
        found = [
            measure.using(**{option: value})
            for measure in found
            for value in (values if option in measure.options else [None])
        ]
    by_name: dict[str, Measure] = {}
    for measure in found:
        if by_name.setdefault(str(measure), measure) != measure:
            raise InputError(f"two different measures are called {quoted(measure.name)}")
    return list(by_name.values())


def _pairs(models: Iterable[ModelPair], pr: Axis | None) -> list[tuple[Model, Model]]:
    listed = list(models) if isinstance(models, Iterable) else []
    if not listed or any(not isinstance(pair, tuple | list) or len(pair) != 2 for pair in listed):
        raise InputError("give the models as a list of pairs, such as [(1, 2), (1, 3)]")
    strengths: Sequence[Fraction | None] = [None]
    if pr is not None:
        strengths = [as_probability(value, "pr") for value in axis_values(pr, "pr")]
    require_few(len(listed) * len(strengths))
    pairs = (
        (_model(first, strength), _model(second, strength))
        for first, second in listed
        for strength in strengths
    )
    return list(dict.fromkeys(pairs))


def _model(given: Model | int | str, pr: Fraction | None) -> Model:
    model = given if isinstance(given, Model) else Model.parse(str(given), pr)
    if model.is_symbolic:
        raise InputError("a sweep needs numbers for θ, not a symbol")
    return model
