"""Two measures that need the class totals: chi-square and the gain ratio."""

from fractions import Fraction

from exact.measures import HIGHER, additive, log2


@additive("chi-square", better=HIGHER, uses_class_totals=True)
def chi_square(cell):
    n, totals = cell.context.n, cell.context.class_totals
    expected = [Fraction(cell.total * total, n) for total in totals]
    return sum((seen - e) ** 2 / e for seen, e in zip(cell.counts, expected, strict=True) if e)


def bits(counts, total):
    return sum(count * log2(Fraction(total, count)) for count in counts if count)


@additive(
    "gain-ratio",
    better=HIGHER,
    uses_class_totals=True,
    model_term=lambda context: bits(context.class_totals, context.n),
    divisor=lambda cell: bits([cell.total], cell.context.n),
)
def gain_ratio(cell):
    return -bits(cell.counts, cell.total)
