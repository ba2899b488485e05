"""S(W), the chance that the truth is picked among W models, and PSelect(W) = S(W)·W/Q."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from itertools import product
from typing import TYPE_CHECKING, Any, NamedTuple, overload

from exact.analysis.selection.model_counts import as_model_counts, as_space
from exact.analysis.selection.sizes import as_most_rows
from exact.analysis.selection.target import LeastRows, among_rivals, among_subsets, least_rows
from exact.analysis.strengths.interpolation import Interpolation, has_symbol, require_exact
from exact.analysis.strengths.leaders import Leaders, leaders_of
from exact.analysis.target_search import require_sizes_or_target
from exact.engine.helman import ALWAYS_EXACT
from exact.engine.models import Figure, Selected, Selection
from exact.engine.planner import Accuracy, Allowance, Patience, Shortfall, answer_rows, gap_cautions
from exact.errors import InputError, argument
from exact.measures import Measure
from exact.measures.lists import Measures, measure_list
from exact.models import Model
from exact.problems import MAX_ROWS, ModelProblem
from exact.results import Method, Result, only, readable, row_repr, weakest
from exact.runtime.budget import job
from exact.values import DEFAULT_DIGITS, MAX_PRINTED_DIGITS, Number, as_integer, as_probability
from exact.values.algebra.algebraic import Point
from exact.values.axes import Axis, require_few, whole_values

if TYPE_CHECKING:
    from exact.analysis.selection.subsets import Subsets


class SelectionRow(NamedTuple):
    """Each chance is a Fraction, an Enclosure, below 10^−1000 a Tiny, or a sampled Estimate.

    A row that is out of reach, or unfinished, says so as its `method` and has no chances. One that
    is sampled among subsets rests on so many `runs`.
    """

    measure: str
    n: int
    w: int
    s: Figure | None
    p_select: Figure | None
    miss: Figure | None
    method: Method
    runs: int | None = None

    def __repr__(self) -> str:
        return row_repr(self)


@dataclass(frozen=True, repr=False)
class SelectionChances(Result):
    """Made by `select`: for each measure and N, a row for each W in the order given.

    With one row, `s`, `p_select` and `miss` are that row's. `leaders` are for a symbolic strength
    and several measures.
    """

    measures: str
    roles: str
    q: int | None
    rows: tuple[SelectionRow, ...]
    cautions: tuple[str, ...]
    leaders: tuple[Leaders, ...] = ()

    @property
    def crossings(self) -> list[Point]:
        """The strengths at which the `leaders` change."""
        return [each.upper for each in self.leaders if each.upper != 1]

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
        return f"{self.measures}; {self.roles}"

    @property
    def title(self) -> str:
        space = "" if self.q is None else f"; Q = {readable(self.q)}"
        size = "" if self.sizes[1:] else f", N = {self.sizes[0]}"
        return f"{self.measures}{size}; {self.roles}{space}"

    @property
    def method(self) -> Method:
        """The weakest of the rows' methods."""
        return weakest(row.method for row in self.rows)


@overload
def select(
    measure: Measures, truth: Model, rival: Any, *, target: Number, **more: Any
) -> LeastRows: ...
@overload
def select(
    measure: Measures, truth: Model, rival: Any, n: Axis, *rest: Any, **more: Any
) -> SelectionChances: ...
@job()  # type: ignore[misc]
def select(
    measure: Measures,
    truth: Model,
    rival: Model | Sequence[Model],
    n: Axis | None = None,
    w: Number | Iterable[Number] = (),
    q: Number | None = None,
    digits: Number = DEFAULT_DIGITS,
    *,
    target: Number | None = None,
    max_n: Number | None = None,
    subsets: bool = False,
    features: Number | None = None,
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

    `measure`, `n` and `w` are each one or several. `alpha` and `features` go to the measures that
    take them. The other W − 1 models are like `rival`. With several kinds, each is drawn by
    `shares`, evenly by default. A rival's first `shared` parents are the truth's, and all its
    others are its own. If the space has `q` models in all, PSelect(W) = S(W)·W/Q is given too.

    With `method` "exact", values are fractions up to W = 100, and have `digits` certified digits
    beyond. "certified" gives proved bounds no wider than `tolerance`, up to N = 10,000. Without one
    they aim at 1e-4, and ties may leave them 1e-3 apart. The default is exact if that fits the
    budget, and else certified. "sampled" draws `runs` datasets (100,000) with `seed`, and gives
    99.9% intervals. With `miss`, each row also has 1 − S(W) as its `miss`, to 5% of itself down to
    1e-30. The `rows` have `measure`, `n`, `w`, `s` and `p_select`.

    With `subsets` in place of `w`, the candidates are the true set and all sets of each rival's
    size among `features` fair features. The chance is exact if that is quick, and else sampled.

    With `target` in place of `n`, each W gets an N up to `max_n` at which S(W) reaches it, as does
    a `ladder` of larger sizes. The result's `method` says how N was sought, and `monotone` whether
    more rows can never lower S(W). Only `subsets` are then sampled.

    With a symbolic strength, each chance is a polynomial, for W up to 100. With several measures,
    `leaders` then says which pick the truth most often on each interval of strength.

    Raises InputError for a bad argument, and BudgetError if every row is out of reach.

    >>> model = Model.symmetric(1, "7/10")
    >>> [row.s for row in select("likelihood", model, model, n=2, w=[2, 10**6], digits=4).rows]
    [Fraction(13, 20), Enclosure[1.959e-6, 1.96e-6]]
    >>> select("likelihood", model, model, w=10**6, target="0.95").n
    257
    """
    require_sizes_or_target(n, target, max_n)
    sizes = [1] if n is None else whole_values(n, "N", 1, MAX_ROWS)
    measures = measure_list(
        measure, None if alpha is None else [alpha], None if subsets else features
    )
    accuracy = Accuracy.of(method, tolerance, runs, seed)
    wanted = as_integer(digits, "digits", 1, MAX_PRINTED_DIGITS)
    if target is not None and (q is not None or miss):
        refused = f"neither {argument('q')} nor {argument('miss')}"
        raise InputError(f"{argument('target')} is about S(W), and takes {refused}")
    goal = None if target is None else as_probability(target, "the target")
    is_w_given = not isinstance(w, tuple) or bool(w)
    models = [truth, *(rival if isinstance(rival, Sequence) else [rival])]
    if has_symbol(models):
        require_exact(accuracy.method, target)
        counts = as_model_counts(w) if is_w_given else ()
        if max(counts, default=0) > ALWAYS_EXACT:
            raise InputError(f"with a symbolic strength, W is at most {ALWAYS_EXACT}")
        same = {"subsets": subsets, "features": features, "shares": shares, "shared": shared}
        ask: Any = partial(
            select, measures, n=sizes, w=counts, q=q, miss=miss, method="exact", **same
        )
        return _at_every_strength(measures, models, max(sizes), ask)
    if subsets:
        others = {"w": is_w_given, "q": q is not None, "miss": miss, "shares": shares is not None}
        others["shared"] = as_integer(shared, "the number of shared parents") > 0
        for name in filter(others.__getitem__, others):
            raise InputError(f"{argument('subsets')} takes no {argument(name)}")
        return _among_subsets(
            _spaces(measures, truth, rival, features), sizes, goal, max_n, accuracy
        )
    if not is_w_given:
        raise InputError(f"give at least one W as {argument('w')}, or {argument('subsets')}")
    problems = [ModelProblem.among(m, truth, rival, sizes[0], shared, shares) for m in measures]
    ws, roles = as_model_counts(w), problems[0].roles(second="rivals")
    if goal is not None:
        asked = ws, goal, as_most_rows(max_n), wanted, accuracy
        found = [row for problem in problems for row in among_rivals(problem, *asked)]
        return least_rows(f"{_listed(measures)}; {roles}", goal, found)
    if accuracy.method is Method.SAMPLED and miss:
        raise InputError(f"{argument('miss')} is for chances too small to be sampled")
    space = as_space(q, max(ws))

    def selected(at: int, size: int, allowance: Allowance) -> list[Selected] | Shortfall:
        selection = Selection(replace(problems[at], n=size), ws, wanted, space, miss)
        return selection.answer(accuracy, allowance)

    return _chances(measures, roles, sizes, ws, space, selected)


def _at_every_strength(
    measures: Sequence[Measure],
    models: Sequence[Model],
    n: int,
    ask: Callable[[Model, list[Model]], SelectionChances],
) -> SelectionChances:
    """`ask` gives the exact chances for a truth and rivals without a symbol."""
    through = Interpolation.of(measures, models, n)
    answers = through.answers(lambda each: ask(each[0], each[1:]))
    rows = []
    for alike in zip(*(answer.rows for answer in answers), strict=True):
        chances: dict[str, Any] = {
            name: through.expression(getattr(row, name) for row in alike)
            for name in ("s", "p_select", "miss")
            if getattr(alike[0], name) is not None
        }
        rows.append(alike[0]._replace(method=Method.SYMBOLIC, **chances))
    roles = through.renamed(answers[0].roles)
    return replace(answers[0], roles=roles, rows=tuple(rows), leaders=leaders_of(rows))


def _listed(measures: Sequence[Measure]) -> str:
    return ", ".join(map(str, measures))


def _spaces(
    measures: Sequence[Measure],
    truth: Model,
    rival: Model | Sequence[Model],
    features: Number | None,
) -> list["Subsets"]:
    from exact.analysis.selection.subsets import Subsets  # It loads the compiled search.

    rivals = rival if isinstance(rival, Sequence) else [rival]
    return [Subsets(measure, truth, rivals, features) for measure in measures]


def _among_subsets(
    spaces: Sequence["Subsets"],
    sizes: Sequence[int],
    target: Fraction | None,
    max_n: Number | None,
    accuracy: Accuracy,
) -> SelectionChances | LeastRows:
    measures, roles = [space.measure for space in spaces], spaces[0].roles
    if target is not None:
        found = [among_subsets(space, target, as_most_rows(max_n), accuracy) for space in spaces]
        return least_rows(f"{_listed(measures)}; {roles}", target, found)

    def selected(at: int, size: int, allowance: Allowance) -> list[Selected] | Shortfall:
        found = spaces[at].selected(size, accuracy, allowance, Patience())
        return found if isinstance(found, Shortfall) else [found]

    return _chances(measures, roles, sizes, [spaces[0].w], None, selected)


def _chances(
    measures: Sequence[Measure],
    roles: str,
    sizes: Sequence[int],
    ws: Sequence[int],
    space: int | None,
    selected: Callable[[int, int, Allowance], list[Selected] | Shortfall],
) -> SelectionChances:
    """`selected` answers for one measure, by its place, and one N."""
    require_few(len(measures) * len(sizes) * len(ws))
    asked = list(product(range(len(measures)), sizes))

    def name(row: tuple[int, int]) -> str:
        return f"{measures[row[0]].name}, N = {row[1]}" if measures[1:] else f"N = {row[1]}"

    found = answer_rows(asked, lambda row, allowance: selected(*row, allowance), name)
    rows = []
    for (at, size), each in zip(asked, found, strict=True):
        label = measures[at].name
        if isinstance(each, Shortfall):
            rows += [SelectionRow(label, size, w, None, None, None, each.method) for w in ws]
        else:
            rows += [SelectionRow(label, size, w, *own) for w, own in zip(ws, each, strict=True)]
    return SelectionChances(_listed(measures), roles, space, tuple(rows), gap_cautions(found))
