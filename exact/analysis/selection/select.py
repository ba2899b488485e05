"""S(W), the chance that the truth is picked among W models, and PSelect(W) = S(W)·W/Q."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, overload

from exact.analysis.selection.model_counts import as_model_counts, as_space
from exact.analysis.selection.target import LeastRows, least_rows
from exact.engine.models import Figure, Selected, Selection
from exact.engine.planner import Accuracy, Allowance, Shortfall, answer_rows, gap_cautions
from exact.errors import InputError, argument
from exact.measures import Measure, named
from exact.models import Model
from exact.problems import MAX_ROWS, ModelProblem
from exact.results import Method, Result, only, readable, row_repr, weakest
from exact.runtime.budget import job
from exact.values import DEFAULT_DIGITS, MAX_PRINTED_DIGITS, Number, as_integer
from exact.values.axes import Axis, require_few, whole_values


class SelectionRow(NamedTuple):
    """Each chance is a Fraction, an Enclosure, below 10^−1000 a Tiny, or a sampled Estimate.

    A row that is out of reach, or unfinished, says so as its `method` and has no chances.
    """

    measure: str
    n: int
    w: int
    s: Figure | None
    p_select: Figure | None
    miss: Figure | None
    method: Method

    def __repr__(self) -> str:
        return row_repr(self)


@dataclass(frozen=True, repr=False)
class SelectionChances(Result):
    """Made by `select`: for each N, a row for each W in the order given.

    With one row, `s`, `p_select` and `miss` are that row's.
    """

    _problem: ModelProblem
    q: int | None
    rows: tuple[SelectionRow, ...]
    cautions: tuple[str, ...]

    @property
    def s(self) -> Figure | None:
        return only(self.rows).s

    @property
    def p_select(self) -> Figure | None:
        return only(self.rows).p_select

    @property
    def miss(self) -> Figure | None:
        return only(self.rows).miss

    @property
    def sizes(self) -> list[int]:
        """The values of N."""
        return sorted({row.n for row in self.rows})

    @property
    def setting(self) -> str:
        """The title without N and Q."""
        return f"{self._problem.measure}; {self._problem.roles(second='rivals')}"

    @property
    def title(self) -> str:
        space = "" if self.q is None else f"; Q = {readable(self.q)}"
        return (self.setting if self.sizes[1:] else self._problem.title(second="rivals")) + space

    @property
    def method(self) -> Method:
        """The weakest of the rows' methods."""
        return weakest(row.method for row in self.rows)


@overload
def select(
    measure: Measure | str, truth: Model, rival: Any, *, target: Number, **more: Any
) -> LeastRows: ...
@overload
def select(
    measure: Measure | str, truth: Model, rival: Any, n: Axis, *rest: Any, **more: Any
) -> SelectionChances: ...
@job()  # type: ignore[misc]
def select(
    measure: Measure | str,
    truth: Model,
    rival: Model | Sequence[Model],
    n: Axis | None = None,
    w: Number | Iterable[Number] = (),
    q: Number | None = None,
    digits: Number = DEFAULT_DIGITS,
    *,
    target: Number | None = None,
    max_n: Number | None = None,
    alpha: Number | None = None,
    shares: str | Sequence[Number] | None = None,
    shared: Number = 0,
    method: str | None = None,
    tolerance: Number | None = None,
    runs: Number | None = None,
    seed: Number = 0,
    miss: bool = False,
) -> SelectionChances | LeastRows:
    """S(W): the chance that `truth` scores best by `measure` among W models, on `n` rows.

    `n` and `w` are each a number or several, and `alpha` is the measure's. The other W − 1 models
    are like `rival`. With several kinds of rival, each is drawn from them in proportion to
    `shares`, evenly by default. A rival's first `shared` parents are the truth's, and all its
    others are its own. If the space has `q` models in all, PSelect(W) = S(W)·W/Q is given too.

    With `method` "exact", values are fractions up to W = 100, and have `digits` certified digits
    beyond. "certified" gives proved bounds no wider than `tolerance` (1e-4), up to N = 10,000. The
    default is exact if that fits the budget, and else certified. "sampled" draws `runs` datasets
    (100,000) with `seed`, and gives 99.9% intervals. With `miss`, each row also has 1 − S(W) as
    its `miss`, to 5% of itself down to 1e-30. The `rows` have `n`, `w`, `s` and `p_select`.

    With `target` in place of `n`, each W gets an N up to `max_n` at which S(W) reaches it, as does
    a `ladder` of larger sizes. The result's `method` says how N was sought, and `monotone` whether
    more rows can never lower S(W). Nothing is then sampled.

    Raises InputError for a bad argument, and BudgetError if every row is out of reach.

    >>> model = Model.symmetric(1, "7/10")
    >>> [row.s for row in select("likelihood", model, model, n=2, w=[2, 10**6], digits=4).rows]
    [Fraction(13, 20), Enclosure[1.959e-6, 1.96e-6]]
    >>> select("likelihood", model, model, w=10**6, target="0.95").n
    257
    """
    if (n is None) == (target is None):
        raise InputError(f"give either {argument('n')}, or {argument('target')} to find N")
    sizes = [1] if n is None else whole_values(n, "N", 1, MAX_ROWS)
    problem = ModelProblem.among(named(measure, alpha), truth, rival, sizes[0], shared, shares)
    ws, accuracy = as_model_counts(w), Accuracy.of(method, tolerance, runs, seed)
    wanted = as_integer(digits, "digits", 1, MAX_PRINTED_DIGITS)
    if target is not None:
        if q is not None or miss:
            refused = f"neither {argument('q')} nor {argument('miss')}"
            raise InputError(f"{argument('target')} is about S(W), and takes {refused}")
        return least_rows(problem, ws, target, max_n, wanted, accuracy)
    if max_n is not None:
        raise InputError(f"{argument('max_n')} goes with {argument('target')}")
    if accuracy.method is Method.SAMPLED and miss:
        raise InputError(f"{argument('miss')} is for chances too small to be sampled")
    require_few(len(sizes) * len(ws))
    space = as_space(q, max(ws))

    def selected(size: int, allowance: Allowance) -> list[Selected] | Shortfall:
        return Selection(replace(problem, n=size), ws, wanted, space, miss).answer(
            accuracy, allowance
        )

    found = answer_rows(sizes, selected, lambda size: f"N = {size}")
    rows = []
    for size, each in zip(sizes, found, strict=True):
        chances = (
            [(None, None, None, each.method)] * len(ws) if isinstance(each, Shortfall) else each
        )
        rows += [
            SelectionRow(problem.measure.name, size, w, *own)
            for w, own in zip(ws, chances, strict=True)
        ]
    return SelectionChances(problem, space, tuple(rows), gap_cautions(found))
