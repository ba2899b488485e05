"""The level that a reported score stands for. A product may be reported as its logarithm."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

from exact.measures import Measure
from exact.values import TypedScore, Value, as_value, ln, match_level, nearest_level

_LOG_OF_ZERO = ("-inf", "-infinity")


def are_logarithms(measure: Measure, scores: Iterable[TypedScore | None]) -> bool:
    """No product is negative, so one negative score says that all are natural logarithms."""
    texts = (str(score).strip().lstrip("(") for score in scores if score is not None)
    return measure.is_product and any(t.startswith(("-", "−")) and t.strip("-−0.") for t in texts)


class Levels:
    """A model's ascending `levels`, which are reported as they are or `as_logs`."""

    def __init__(self, levels: Sequence[Value], as_logs: bool) -> None:
        self._levels = levels
        self._as_logs = as_logs
        self._skipped = int(as_logs and levels[0] == 0)
        self._reported = levels[self._skipped :]
        if as_logs:
            self._reported = [ln(level) for level in self._reported if isinstance(level, Fraction)]

    def match(self, typed: TypedScore) -> tuple[int | None, Value]:
        """The place of the level and that level, or else None and `typed` as it is."""
        if self._as_logs and str(typed).strip().lower() in _LOG_OF_ZERO:
            return 0 if self._skipped else None, Fraction(0)
        place = match_level(self._reported, typed)
        if place is None:
            return None, as_value(typed)
        return place + self._skipped, self._levels[place + self._skipped]

    def nearest(self, score: Value) -> Value:
        """The level nearest to a score that is none, as it would be reported."""
        return nearest_level(self._reported, score)
