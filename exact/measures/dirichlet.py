"""Bayesian Dirichlet scores: the likelihood with θ integrated over a symmetric prior."""

from fractions import Fraction

from exact.measures.definition import HIGHER, Cell, Context, product
from exact.measures.terms import LogRising, Split
from exact.values import Factored, factored_product, rising


def dirichlet(cell: Cell, prior_count: Fraction | int) -> Factored:
    """The probability of the cell's labels when each class starts with `prior_count`."""
    by_class = factored_product(rising(prior_count, count) for count in cell.counts if count)
    return by_class / rising(cell.context.r * prior_count, cell.total)


def _split(prior_count: Fraction, context: Context) -> Split:
    return Split(LogRising(prior_count), LogRising(context.r * prior_count))


def _uniform_prior(context: Context) -> Fraction:
    return context.alpha / (context.q * context.r)


def _sparse_prior(context: Context) -> Fraction:
    return context.alpha / ((context.occupied or 1) * context.r)


def _bdeu_split(context: Context) -> Split:
    return _split(_uniform_prior(context), context)


def _bds_split(context: Context) -> Split:
    return _split(_sparse_prior(context), context)


def _k2_split(context: Context) -> Split:
    return _split(Fraction(1), context)


def _jeffreys_split(context: Context) -> Split:
    return _split(Fraction(1, 2), context)


@product("bdeu", better=HIGHER, options=("alpha",), unit="probability", split=_bdeu_split)
def bdeu(cell: Cell) -> Factored:
    """∏ a^(n_c) / (r·a)^(t) in rising factorials, with a = α/(q·r) (Buntine 1991)."""
    return dirichlet(cell, _uniform_prior(cell.context))


@product(
    "bds",
    better=HIGHER,
    options=("alpha",),
    unit="probability",
    uses_occupied=True,
    split=_bds_split,
)
def bds(cell: Cell) -> Factored:
    """BDeu with a = α/(q′·r), for q′ occupied cells (Scutari 2016)."""
    return dirichlet(cell, _sparse_prior(cell.context))


@product("k2", better=HIGHER, unit="probability", split=_k2_split)
def k2(cell: Cell) -> Factored:
    """(r − 1)!·∏ n_c! / (t + r − 1)!: the prior count 1 (Cooper and Herskovits 1992)."""
    return dirichlet(cell, 1)


@product("bdj", better=HIGHER, unit="probability", split=_jeffreys_split)
def jeffreys(cell: Cell) -> Factored:
    """∏ (1/2)^(n_c) / (r/2)^(t) in rising factorials: Jeffreys' prior (Suzuki 2017)."""
    return dirichlet(cell, Fraction(1, 2))


@product("bd0", better=HIGHER, unit="probability")
def vanishing_prior(cell: Cell) -> Fraction | int:
    """BDeu as α → 0: 1/r for each pure cell, and 0 if any cell is mixed (Helman 2005)."""
    if cell.total == 0:
        return 1
    return Fraction(1, cell.context.r) if max(cell.counts) == cell.total else 0
