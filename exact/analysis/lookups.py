"""Laws computed when first needed, and only as far as a question needs them."""

from collections.abc import Iterator, Sequence

from flint import fmpz_mat

from exact.engine.laws import Law
from exact.engine.planner import EVERY_SCORE, Afterwards, Experiment, Worst, require_budget
from exact.measures import LOWER, Measure
from exact.runtime.budget import checkpoint
from exact.runtime.progress import track
from exact.values import LogSum, Number, Value, as_value, score_window

# Below this N a whole table is as quick as a cut one, and it serves every later question.
_LEAST_ROWS_TO_CUT = 15
_PAIRS_PER_BLOCK = 1 << 18


class Laws:
    """The laws of one experiment, or of it and its swap."""

    def __init__(self, *experiments: Experiment) -> None:
        self._experiments = experiments
        self._whole: list[Law] | None = None

    def __reduce__(self) -> tuple[type, tuple[Experiment, ...]]:
        return Laws, self._experiments  # FLINT's matrices do not pickle; they are computed again.

    def whole(self, afterwards: Afterwards | None = None) -> list[Law]:
        """Every score pair. `afterwards` is what the caller will go on to spend on each law."""
        if self._whole is None or afterwards is not None:
            require_budget([(each, EVERY_SCORE) for each in self._experiments], afterwards)
        if self._whole is None:
            self._whole = [each.law() for each in self._experiments]
        return self._whole

    def reaching(self, first: Number | LogSum, second: Number | LogSum) -> list[Law]:
        """Laws that are complete at least for these two scores and all better ones."""
        experiment = self._experiments[0]
        if self._whole is not None or experiment.shared or experiment.n < _LEAST_ROWS_TO_CUT:
            return self.whole()
        exact = as_value(first), as_value(second)
        rounded = _worst(experiment.measure, first), _worst(experiment.measure, second)
        laws = self._cut_at(exact)
        found = exact[0] in laws[0].truth_levels and exact[1] in laws[0].rival_levels
        return laws if found or rounded == exact else self._cut_at(rounded)

    def _cut_at(self, worst: Worst) -> list[Law]:
        asked = list(zip(self._experiments, (worst, worst[::-1]), strict=False))
        require_budget(asked)
        return [each.law(scores) for each, scores in asked]


def _worst(measure: Measure, typed: Number | LogSum) -> Value:
    """The worst level that `typed` might stand for. A product's levels are all rational."""
    low, high = score_window(typed, rational=measure.is_product)
    return high if measure.better is LOWER else low


def row_blocks(rows: Sequence[object], columns: Sequence[object]) -> Iterator[range]:
    """The rows of a grid of score pairs, in runs small enough to expand at once."""
    height = max(1, _PAIRS_PER_BLOCK // max(1, len(columns)))
    for start in track(range(0, len(rows), height), "score pairs"):
        checkpoint()
        yield range(start, min(start + height, len(rows)))


def expanded(law: Law) -> Iterator[fmpz_mat]:
    """The weights of all score pairs, a run of rows at a time."""
    columns = range(len(law.rival_levels))
    return (law.block(rows, columns) for rows in row_blocks(law.truth_levels, columns))
