"""A true model and the field of rivals that it must beat."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from exact.analysis.selection.standings import Standings, exact_cost, standings_of
from exact.engine.exact.hit_counts import has_closed_form
from exact.engine.exact.shared_standings import shared_standings
from exact.engine.exact.tables import TableQuestion
from exact.engine.planner import EVERY_SCORE, Experiment, require_budget
from exact.errors import InputError
from exact.measures import LIKELIHOOD, Measure
from exact.models import Model
from exact.problems import MAX_ROWS
from exact.runtime.budget import Cost, job
from exact.values import Number, as_fraction, as_integer, exact_text


@dataclass(frozen=True)
class Field:
    """Each rival is, independently, of the kind in `experiments[i]` with chance `shares[i]`."""

    experiments: tuple[Experiment, ...]
    shares: tuple[Fraction, ...]

    @staticmethod
    def of(
        measure: Measure | str,
        truth: Model,
        rival: Model | Sequence[Model],
        n: Number,
        shares: str | Sequence[Number] | None = None,
        shared: Number = 0,
    ) -> "Field":
        """The field for a user's arguments, checked."""
        rivals = list(rival) if isinstance(rival, Sequence) else [rival]
        experiments = tuple(Experiment.of(measure, truth, each, n, shared) for each in rivals)
        if not rivals:
            raise InputError("give at least one rival")
        if any(model.is_symbolic for model in (truth, *rivals)):
            raise InputError("selection needs numbers for θ, not a symbol")
        listed = shares.split(",") if isinstance(shares, str) else shares
        sizes = [as_fraction(size, "a share") for size in listed or [1] * len(rivals)]
        if len(sizes) != len(rivals):
            raise InputError(f"give one share for each rival: {len(rivals)}, not {len(sizes)}")
        if min(sizes) <= 0:
            raise InputError("a share must be above 0")
        return Field(experiments, tuple(size / sum(sizes) for size in sizes))

    @property
    def n(self) -> int:
        return self.experiments[0].n

    def with_rows(self, n: int) -> "Field":
        rows = as_integer(n, "N", 1, MAX_ROWS)
        return replace(self, experiments=tuple(replace(e, n=rows) for e in self.experiments))

    @property
    def _models_title(self) -> str:
        first = self.experiments[0]
        kinds = zip(self.shares, self.experiments, strict=True)
        mixed = " and ".join(f"{exact_text(share)} with {each.rival}" for share, each in kinds)
        rivals = mixed if len(self.shares) > 1 else first.rival
        shared = f"; {first.shared} shared" if first.shared else ""
        return f"truth: {first.truth}; rivals: {rivals}{shared}"

    @property
    def setting(self) -> str:
        return f"{self.experiments[0].measure}; {self._models_title}"

    @property
    def title(self) -> str:
        return f"{self.experiments[0].measure}, N = {self.n}; {self._models_title}"

    @property
    def picks_by_posterior(self) -> bool:
        """Whether the scores are the hit counts of the paper's Section 5, all with one pr."""
        first = self.experiments[0]
        models = first.truth, *(each.rival for each in self.experiments)
        strengths = {None if m.pr is None else max(m.pr, 1 - m.pr) for m in models}
        alike = len(strengths) == 1 and None not in strengths
        return first.measure == LIKELIHOOD and alike and not first.shared

    @job()
    def standings(self, exact_ws: Sequence[int] = (), ball_bits: Sequence[int] = ()) -> Standings:
        """Refused unless S can then be had exactly at `exact_ws`, and at these precisions."""
        measure, n = self.experiments[0].measure, self.n
        if self.experiments[0].shared:
            return shared_standings(self.experiments, self.shares)
        rivals = [each.rival for each in self.experiments]
        closed = all(has_closed_form(TableQuestion(measure, rival, n)) for rival in rivals)
        per_row = 1 if closed else max(rival.k for rival in rivals)

        def afterwards(levels: float, _: float, bits: float) -> Cost:
            rows = min(n, bits)
            terms = levels * (1 if closed else rows / 2) / len(rivals)
            balls = sum(terms * (1e-5 + size**1.5 * 1e-9) for size in ball_bits)
            exact = (exact_cost(terms, w * rows * per_row).seconds for w in exact_ws)
            return Cost(balls + sum(exact) + terms * 1e-5, terms * (300 + bits / 2))

        require_budget([(each, EVERY_SCORE) for each in self.experiments], afterwards)
        laws = [each.factors() for each in self.experiments]
        truth = max((law.truth for law in laws), key=lambda table: table.weights.ncols())
        tables = [(law.rival, share) for law, share in zip(laws, self.shares, strict=True)]
        return standings_of(truth, tables, measure.better)
