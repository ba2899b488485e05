"""Bayesian Dirichlet scores: the likelihood with θ integrated over a symmetric prior."""

from fractions import Fraction

from exact.measures.definition import HIGHER, Cell, product
from exact.values import Factored, factored_product, rising


def dirichlet(cell: Cell, prior_count: Fraction | int) -> Factored:
    """The probability of the cell's labels when each class starts with `prior_count`."""
    by_class = factored_product(rising(prior_count, count) for count in cell.counts if count)
    return by_class / rising(cell.context.r * prior_count, cell.total)


@product("bdeu", better=HIGHER, options=("alpha",), unit="probability")
def bdeu(cell: Cell) -> Factored:
    """Dirichlet score with the prior count α/(q·r)."""
    return dirichlet(cell, cell.context.alpha / (cell.context.q * cell.context.r))


@product("bds", better=HIGHER, options=("alpha",), unit="probability", tables_only=True)
def bds(cell: Cell) -> Factored:
    """Dirichlet score with the prior count α/(q′·r), for q′ occupied cells (Scutari 2016)."""
    return dirichlet(cell, cell.context.alpha / ((cell.context.occupied or 1) * cell.context.r))


@product("k2", better=HIGHER, unit="probability")
def k2(cell: Cell) -> Factored:
    """Dirichlet score with the prior count 1."""
    return dirichlet(cell, 1)


@product("bdj", better=HIGHER, unit="probability")
def jeffreys(cell: Cell) -> Factored:
    """Dirichlet score with the prior count 1/2."""
    return dirichlet(cell, Fraction(1, 2))


@product("bd0", better=HIGHER, unit="probability")
def vanishing_prior(cell: Cell) -> Fraction | int:
    """BDeu as α → 0: 1/r for each pure cell, and 0 if any cell is mixed."""
    if cell.total == 0:
        return 1
    return Fraction(1, cell.context.r) if max(cell.counts) == cell.total else 0
