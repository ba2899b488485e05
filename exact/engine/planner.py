"""The engine's door: an experiment, its forecast, and its joint law."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import TypeAlias

from exact.engine.exact.coding import scored_groups
from exact.engine.exact.forecast import (
    Forecast,
    closed_form_forecast,
    pattern_bound,
    table_forecast,
)
from exact.engine.exact.hit_counts import has_closed_form, hit_table
from exact.engine.exact.shared_parents import shared_law
from exact.engine.exact.tables import TableQuestion, score_table
from exact.engine.exact.weighing import Weighing
from exact.engine.laws import FactoredLaw, Law
from exact.problems import Setup
from exact.runtime.budget import Cost, current_limits, job, require_size
from exact.values import Value

# The worst scores of interest, the truth's and the rival's; None for all of them.
Worst: TypeAlias = tuple[Value | None, Value | None]
# What the caller will then spend, given the truth's levels, the rival's and the bits in a weight.
Afterwards: TypeAlias = Callable[[float, float, float], Cost]

EVERY_SCORE: Worst = (None, None)
_SAMPLE_INSTEAD = "or estimate it with exact sample"


class Experiment(Setup):
    """A setup as the engine answers it."""

    def law(self, worst: Worst = EVERY_SCORE) -> Law:
        """The joint law, perhaps without levels worse than `worst`. Call `require_budget` first."""
        if self.shared:
            with job():
                return shared_law(self.measure, self.truth, self.rival, self.n, self.shared)
        return self.factors(worst)

    @job()
    def factors(self, worst: Worst = EVERY_SCORE) -> FactoredLaw:
        """The law of models without shared parents, as its two tables."""
        truth, rival = self._questions(worst)
        assert truth.weighing is not None
        if not has_closed_form(rival):
            return FactoredLaw(truth.weighing, score_table(truth), score_table(rival))
        alone = hit_table(truth) if has_closed_form(truth) else score_table(truth)
        return FactoredLaw(truth.weighing, alone.without_class_count(), hit_table(rival))

    def forecast(
        self,
        table: Callable[[TableQuestion], Forecast],
        worst: Worst,
        afterwards: Afterwards | None,
    ) -> Callable[[int], Cost]:
        """The cost at any N, given a way to forecast one table."""
        questions = self._questions(EVERY_SCORE if self.shared else worst)
        closed = not self.shared and has_closed_form(questions[1])
        truth, rival = (
            closed_form_forecast(q) if closed and has_closed_form(q) else table(q)
            for q in questions
        )

        def cost(n: int) -> Cost:
            ours, theirs = truth(n), rival(n)
            bits = ours.bits + theirs.bits
            total = ours.cost + theirs.cost
            if self.shared:
                total += _shared_cost(ours.levels * theirs.levels, n, bits)
            return total + afterwards(ours.levels, theirs.levels, bits) if afterwards else total

        return cost

    def _questions(self, worst: Worst) -> tuple[TableQuestion, TableQuestion]:
        weighing = Weighing.of(self.truth, self.n, self.rival.cells)
        truth = TableQuestion(self.measure, self.truth, self.n, weighing, worst[0])
        rival = TableQuestion(self.measure, self.rival, self.n, None, worst[1])
        if self.shared or not (has_closed_form(rival) and has_closed_form(truth)):
            for model in (self.truth, self.rival):
                scored_groups(self.measure, model)  # Refuses levels that move with a symbol.
        return truth, rival


def require_budget(
    experiments: Sequence[tuple[Experiment, Worst]], afterwards: Afterwards | None = None
) -> None:
    """Refuse these experiments, all of one N, unless together they fit the budget."""

    def total(table: Callable[[TableQuestion], Forecast]) -> Callable[[int], Cost]:
        costs = [each.forecast(table, worst, afterwards) for each, worst in experiments]
        return lambda n: sum((cost(n) for cost in costs), Cost())

    first = experiments[0][0]
    # Most jobs are far inside the budget, which a rough forecast shows at no cost.
    for rough, margin in ((pattern_bound, 1), (partial(table_forecast, most_rows=6), 30)):
        with suppress(OverflowError):
            cost = total(rough)(first.n)
            if current_limits().allow(Cost(cost.seconds * margin, cost.bytes * margin)):
                return
    what = f"{first.measure.name} at N = {first.n}"
    require_size(total(table_forecast), first.n, what, _SAMPLE_INSTEAD)


def _shared_cost(pairs: float, n: int, bits: float) -> Cost:
    """Both scores are tracked at once: a product has up to n² terms for each pair it reaches."""
    per_pair = min(pairs, n * n * math.sqrt(n)) * n
    return Cost(pairs * (5e-6 + per_pair * (1e-9 + bits * 2e-12)), pairs * (500 + bits))
