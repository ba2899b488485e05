"""Our own method."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from fractions import Fraction
from itertools import product

from exact import Model, distribution, select
from exact.measures import HIGHER, named
from exact.values import Value
from exact.values.symbolic import numeric
from proofs.checking.claims import claim
from proofs.checking.obligations import Equal, Obligation
from proofs.datasets import Dataset, datasets, law
from proofs.setting import order

# The truth is lopsided, so that the class count says something of every score.
TRUTH = Model.of(["2/3", "1/5"])
RIVAL = Model.of(["3/5", "2/5"])
GRID = {"measure": ("likelihood", "er", "xer", "bd0"), "n": (1, 2, 3)}

Counts = tuple[int, int]


def _entry_chances(is_true: bool) -> list[tuple[Fraction, Fraction]]:
    """For each of two cells, the chances that a row falls in it with class 1, and with class 0."""
    thetas = [numeric(TRUTH.theta(cell)) for cell in range(2)]
    seen = thetas if is_true else [sum(thetas, Fraction(0)) / 2] * 2
    return [(theta / 2, (1 - theta) / 2) for theta in seen]


def _cell_weight(chances: tuple[Fraction, Fraction], counts: Counts) -> Fraction:
    ones, zeros = counts
    return chances[0] ** ones / math.factorial(ones) * chances[1] ** zeros / math.factorial(zeros)


def _count_pairs(n: int) -> list[Counts]:
    return [(ones, zeros) for ones in range(n + 1) for zeros in range(n + 1 - ones)]


def _by_class_count(
    every: list[Dataset], measure: str, model: int
) -> dict[int, dict[Value, Fraction]]:
    """For each class count, the chance that it occurs with each score of `model`."""
    tables: defaultdict[int, dict[Value, Fraction]] = defaultdict(dict)
    both = law(every, 0, lambda d: (sum(d.labels), d.scores(measure)[model]))
    for (count, score), chance in both.items():
        tables[count][score] = chance
    return tables


@claim(
    "method-patterns",
    "A sum over datasets is a sum over the cells' class counts, with multinomial weights.",
    over={"n": (1, 2, 3, 4)},
    ours=True,
)
def patterns_have_multinomial_weights(n: int) -> Iterator[Obligation]:
    def pattern(dataset: Dataset, model: int) -> tuple[Counts, ...]:
        rows = Counter(zip(dataset.cells[model], dataset.labels, strict=True))
        return tuple((rows[cell, 1], rows[cell, 0]) for cell in range(2))

    every = datasets(n, TRUTH, RIVAL)
    true = law(every, 0, lambda d: pattern(d, 0))
    random = law(every, 0, lambda d: pattern(d, 1))
    for what, is_true, by_rows in (("true", True, true), ("random", False, random)):
        chances = _entry_chances(is_true)
        weights = {
            each: math.factorial(n) * math.prod(map(_cell_weight, chances, each))
            for each in product(_count_pairs(n), repeat=2)
            if sum(map(sum, each)) == n
        }
        yield Equal(f"the patterns of a {what} model, row by row", by_rows, weights)


@claim(
    "method-product",
    "The chance of a score is N! times a coefficient of a product over the cells.",
    over={"n": range(1, 11)},
    ours=True,
    note="The check multiplies out the series of ER. Coq has any measure that combines its cells.",
)
def a_table_is_a_coefficient(n: int) -> Iterator[Obligation]:
    for what, is_true, engine in (
        ("true", True, distribution("er", TRUTH, n)),
        ("random", False, distribution("er", RIVAL, n, truth=TRUTH)),
    ):
        series = {(0, 0): Fraction(1)}  # By the number of rows and the number of errors.
        for chances in _entry_chances(is_true):
            longer: defaultdict[tuple[int, int], Fraction] = defaultdict(Fraction)
            for (rows, errors), weight in series.items():
                for counts in _count_pairs(n - rows):
                    term = weight * _cell_weight(chances, counts)
                    longer[rows + sum(counts), errors + min(counts)] += term
            series = longer
        table = {errors: math.factorial(n) * w for (rows, errors), w in series.items() if rows == n}
        yield Equal(f"the engine's table of a {what} model", dict(engine), table)


@claim(
    "method-independence",
    "Given the class count, models with disjoint parents score independently.",
    over=GRID,
    ours=True,
)
def independent_given_the_class_count(measure: str, n: int) -> Obligation:
    every = datasets(n, TRUTH, RIVAL, RIVAL)
    tables = [_by_class_count(every, measure, model) for model in range(3)]
    factored = {}
    for count, chance in law(every, 0, lambda d: sum(d.labels)).items():
        for scores in product(*(table[count] for table in tables)):
            given = (table[count][v] / chance for table, v in zip(tables, scores, strict=True))
            factored[count, scores] = chance * math.prod(given)
    together = law(every, 0, lambda d: (sum(d.labels), d.scores(measure)))
    return Equal("three models' scores, row by row", together, factored)


@claim(
    "method-selection",
    "For any measure of the counts, S(W) = Σ T(v, c)·((a + b)^W − b^W)/(W·a), where a rival ties "
    "the score v with chance a and does worse with chance b, given the class count c.",
    over=GRID,
    ours=True,
    note="The quotient is b^(W − 1) if a = 0.",
)
def success_for_any_measure(measure: str, n: int) -> Iterator[Obligation]:
    every = datasets(n, TRUTH, RIVAL)
    truth, rival = (_by_class_count(every, measure, model) for model in range(2))
    worse = -1 if named(measure).better is HIGHER else 1
    for w in (2, 3, 10):
        success = Fraction(0)
        for count, table in truth.items():
            total = sum(table.values(), Fraction(0))
            for v, chance in table.items():
                a = rival[count].get(v, Fraction(0)) / total
                losses = (p for u, p in rival[count].items() if order(u, v) == worse)
                b = sum(losses, Fraction(0)) / total
                success += chance * (((a + b) ** w - b**w) / (w * a) if a else b ** (w - 1))
        (row,) = select(measure, TRUTH, RIVAL, n, [w]).rows
        yield Equal(f"the engine's S({w})", row.s, success)
