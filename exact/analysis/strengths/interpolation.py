"""A chance as a polynomial in a symbolic strength, from its exact values at enough strengths.

A dataset of N rows has a chance of degree at most N·d, where d is the degree of θ. If the scores'
order does not depend on the strength, every outcome's chance is a sum of those. So N·d + 1 values
fix it, and no route needs to know of symbols.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Protocol, TypeVar

from exact.errors import BudgetError, InputError, argument
from exact.measures import LIKELIHOOD, Measure
from exact.models import Model, require_models
from exact.results import Method
from exact.runtime import budget
from exact.runtime.progress import track
from exact.values.algebra.polynomial_signs import OPEN_STRENGTHS, Interval, signs_on
from exact.values.algebra.polynomials import interpolated, to_expression, to_polynomial, value_at
from exact.values.symbolic import Expression


class _Answer(Protocol):
    @property
    def method(self) -> Method: ...
    @property
    def cautions(self) -> tuple[str, ...]: ...


Answer = TypeVar("Answer", bound=_Answer)

MOST_DEGREE = 1000


def has_symbol(models: Iterable[object]) -> bool:
    return any(isinstance(model, Model) and model.is_symbolic for model in models)


def require_exact(method: Method | None, target: object) -> None:
    """Refuse what has no answer for all strengths at once."""
    if method not in (None, Method.EXACT):
        raise InputError(f"a symbolic strength needs exact chances, not {method} ones")
    if target is not None:
        raise InputError(
            f"{argument('target')} needs a number for the strength, since N depends on it"
        )


def symbol_of(models: Sequence[Model], strengths: Interval = OPEN_STRENGTHS) -> Any:
    """The one symbol in the `models`, whose θ must be probabilities at all these `strengths`."""
    thetas = [theta for model in models for theta, _ in model.groups]
    symbols = {each for theta in thetas for each in getattr(theta, "free_symbols", ())}
    if len(symbols) != 1:
        raise InputError("the models need one symbol between them, and no more")
    for theta in thetas:
        chance = to_polynomial(theta)
        if -1 in signs_on(chance, strengths) | signs_on(1 - chance, strengths):
            raise InputError(f"θ = {theta} is not a probability on all of {strengths}")
    return symbols.pop()


def has_fixed_order(measure: Measure, models: Sequence[Model]) -> bool:
    """Whether `measure` orders the `models` alike at every strength, on any dataset."""
    counts_hits = measure == LIKELIHOOD and all(getattr(m.pr, "is_Symbol", False) for m in models)
    return counts_hits or not measure.uses_theta


def require_fixed_order(measure: Measure, models: Sequence[Model]) -> None:
    if not has_fixed_order(measure, models):
        raise InputError(
            f"the order of the scores of {measure.name} moves with a symbolic θ; only likelihood "
            "on symmetric models of that one strength keeps it"
        )


@dataclass(frozen=True)
class Interpolation:
    """Enough strengths, the `points`, for any chance about the `models`."""

    models: Sequence[Model]
    symbol: Any
    points: Sequence[Fraction]

    @staticmethod
    def of(measures: Iterable[Measure], models: Sequence[Model], n: int) -> "Interpolation":
        """For datasets of at most `n` rows."""
        require_models(models)
        symbol = symbol_of(models)
        for measure in measures:
            require_fixed_order(measure, models)
        degree = n * max(to_polynomial(t).degree() for model in models for t, _ in model.groups)
        if degree > MOST_DEGREE:
            raise InputError(f"a symbolic chance may have a degree of {MOST_DEGREE:,}; lower N")
        steps = degree + 2
        return Interpolation(
            models, symbol, [Fraction(steps + at, 2 * steps) for at in range(1, steps)]
        )

    def answers(self, ask: Callable[[list[Model]], Answer]) -> list[Answer]:
        """What `ask` says of the models at each point. The points share the budget."""
        # Later points reuse the rivals' tables, so each takes about half of its forecast.
        with budget.divided(max(1, len(self.points) / 2)):
            try:
                return [self._exact(ask, point) for point in track(self.points, "strengths")]
            except BudgetError as error:  # No other method is open to a symbol.
                reason = str(error).replace(f"; or leave out {argument('method')}", "")
                raise BudgetError(reason.removesuffix(".")) from None

    def _exact(self, ask: Callable[[list[Model]], Answer], point: Fraction) -> Answer:
        found = ask([_at(model, point) for model in self.models])
        if found.method is not Method.EXACT:
            raise BudgetError(" ".join(found.cautions))
        return found

    def renamed(self, words: str) -> str:
        """`words` about the first point's models, made to speak of the symbolic ones."""
        for model in self.models:
            words = words.replace(str(_at(model, self.points[0])), str(model))
        return words

    def expression(self, values: Iterable[Any]) -> Expression:
        """The chance that has these exact `values` at the points."""
        known = list(values)
        assert all(isinstance(value, Fraction) for value in known)
        return to_expression(interpolated(self.points, known), self.symbol)


def _at(model: Model, point: Fraction) -> Model:
    if model.pr is not None:
        return Model.symmetric(model.k, value_at(to_polynomial(model.pr), point))
    return Model.of(
        [value_at(to_polynomial(model.theta(cell)), point) for cell in range(model.cells)]
    )
