"""A finished sweep, and its measures set side by side."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from operator import attrgetter

from exact.grids.evaluation import PointResult
from exact.grids.points import Setting
from exact.measures import Measure
from exact.results import Method, Result
from exact.runtime.caching import cached_property


@dataclass(frozen=True)
class Leaders:
    """The measures that do best in one setting, ties included, and how well they do."""

    setting: Setting
    least_regret: tuple[Measure, ...]
    regret: Fraction
    most_correct: tuple[Measure, ...]
    p_correct: Fraction


@dataclass(frozen=True)
class MeasureSummary:
    """`smallest` is the incoherent point with the fewest rows, and then the fewest parents.

    The last five fields cover the settings in which every measure is done. The two counts say in
    how many of those this measure is among the leaders.
    """

    measure: Measure
    done: int
    coherent: int
    smallest: PointResult | None
    mean_regret: Fraction | None
    worst_regret: Fraction | None
    mean_p_correct: Fraction | None
    least_regret: int
    most_correct: int


@dataclass(frozen=True, repr=False)
class Sweep(Result):
    """Made by `sweep`. Its `points` are in order of measure, models, pr, shared, prior and N.

    `to_pandas` gives the rows of `csv`.

    >>> from exact import sweep
    >>> result = sweep("er,k2", [(1, 2)], n=2, pr="4/5", workers=1)
    >>> [measure.name for measure in result.leaders[0].least_regret]
    ['k2']
    """

    points: tuple[PointResult, ...]

    method = Method.EXACT

    @cached_property
    def measures(self) -> tuple[MeasureSummary, ...]:
        """How each measure does over the whole grid."""
        by_measure: dict[Measure, list[PointResult]] = {}
        for point in self.points:
            by_measure.setdefault(point.measure, []).append(point)
        leaders = {each.setting: each for each in self.leaders}
        return tuple(_summary(measure, own, leaders) for measure, own in by_measure.items())

    @cached_property
    def leaders(self) -> tuple[Leaders, ...]:
        """Which measures do best, in each setting where all are done."""
        by_setting: dict[Setting, list[PointResult]] = {}
        for point in self.points:
            by_setting.setdefault(point.setting, []).append(point)
        done = (own for own in by_setting.values() if all(p.status == "done" for p in own))
        return tuple(map(_leaders, done))

    def csv(self, digits: int | None = None) -> str:
        """Tidy CSV text: a row for each point, and the same columns whatever the grid.

        Each exact number is followed by its decimal, of `digits` significant digits.
        """
        return str(self.report("tidy").csv(digits))


def _leaders(rivals: Sequence[PointResult]) -> Leaders:
    regret, p_correct = min(_values(rivals, "regret")), max(_values(rivals, "p_correct"))
    frugal = tuple(point.measure for point in rivals if point.regret == regret)
    correct = tuple(point.measure for point in rivals if point.p_correct == p_correct)
    return Leaders(rivals[0].setting, frugal, regret, correct, p_correct)


def _summary(
    measure: Measure, points: Sequence[PointResult], leaders: dict[Setting, Leaders]
) -> MeasureSummary:
    common = [point for point in points if point.setting in leaders]
    return MeasureSummary(
        measure,
        done=sum(point.status == "done" for point in points),
        coherent=sum(point.coherent is True for point in points),
        smallest=min((point for point in points if point.witness), key=_size, default=None),
        mean_regret=_mean(_values(common, "regret")),
        worst_regret=max(_values(common, "regret"), default=None),
        mean_p_correct=_mean(_values(common, "p_correct")),
        least_regret=sum(measure in each.least_regret for each in leaders.values()),
        most_correct=sum(measure in each.most_correct for each in leaders.values()),
    )


def _size(point: PointResult) -> tuple[int, int]:
    return point.setting.n, point.setting.first.k + point.setting.second.k


def _values(points: Iterable[PointResult], name: str) -> list[Fraction]:
    return list(map(attrgetter(name), points))


def _mean(values: Sequence[Fraction]) -> Fraction | None:
    return sum(values, Fraction(0)) / len(values) if values else None
