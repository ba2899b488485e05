"""The tables that a check asks about: every small one, then seeded larger and sparser ones."""

import random
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations_with_replacement, permutations, product
from typing import TypeAlias

from exact.oracle.cases import Case, size

Rows: TypeAlias = tuple[tuple[int, ...], ...]

# Cardinalities, child last, with the most rows that are searched exhaustively.
SMALL_SHAPES = {(2, 2): 5, (2, 3): 4, (3, 2): 4, (3, 3): 4, (2, 2, 2): 4, (2, 2, 3): 3}

# Columns, the largest cardinality, and the rows of each table. Each width has several tables, so
# that a graph prior, which is constant within a width, cannot be mistaken for a fault or hide one.
_SEEDED = (
    (2, 7, (6, 12, 30, 60, 200, 1500)),
    (3, 5, (5, 10, 20, 40, 100)),
    (4, 4, (4, 8, 16, 50)),
    (6, 3, (5, 10, 25, 60)),
    (9, 2, (3, 8, 20, 40)),
)
# More states than a byte holds, or than lookup tables cover.
_MANY_STATES = ((2, 300), (300, 2))
SEEDED_TABLES = len(_MANY_STATES) + sum(len(lengths) for _, _, lengths in _SEEDED)
MOST_ROWS = max(max(lengths) for _, _, lengths in _SEEDED)


def cases(seed: int) -> list[Case]:
    """Each table with all its parents and with one fewer, so that rankings can be checked."""
    small = [(shape, rows) for shape, most in SMALL_SHAPES.items() for rows in tables(shape, most)]
    return [
        *sorted((case for table in small for case in _families(*table)), key=size),
        *(case for table in _seeded_tables(seed) for case in _families(*table)),
    ]


@cache
def tables(cardinalities: tuple[int, ...], most_rows: int) -> list[Rows]:
    """One table from each class under reordering the rows and renaming each column's states."""
    cells = list(product(*map(range, cardinalities)))
    renamings = [
        {cell: tuple(new[state] for new, state in zip(names, cell, strict=True)) for cell in cells}
        for names in product(*(permutations(range(states)) for states in cardinalities))
    ]
    seen: set[Rows] = set()
    found = []
    for length in range(1, most_rows + 1):
        for rows in combinations_with_replacement(cells, length):
            if rows not in seen:
                found.append(rows)
                seen.update(tuple(sorted(renamed[row] for row in rows)) for renamed in renamings)
    return found


def _families(cardinalities: tuple[int, ...], rows: Rows) -> Iterator[Case]:
    others = len(cardinalities) - 1
    for k in (others - 1, others):
        yield Case(cardinalities, rows, tuple(range(k)))


def _seeded_tables(seed: int) -> Iterator[tuple[tuple[int, ...], Rows]]:
    generator = random.Random(seed)
    for columns, largest, lengths in _SEEDED:
        for length in lengths:
            # The longest table has few cells, so that its counts are large too.
            top = 2 if length == MOST_ROWS else largest
            shape = (
                *(generator.randint(2, top) for _ in range(columns - 1)),
                generator.randint(2, top + 1),
            )
            yield shape, _skewed_rows(generator, shape, length)
    for shape in _MANY_STATES:
        yield shape, _skewed_rows(generator, shape, 30)


def _skewed_rows(generator: random.Random, shape: Sequence[int], length: int) -> Rows:
    """Rows with some rare states, whose child leans on the first column."""
    weights = [[generator.choice((1, 4, 16)) for _ in range(states)] for states in shape]
    rows = []
    for _ in range(length):
        row = [generator.choices(range(len(each)), each)[0] for each in weights]
        if generator.random() < 1 / 3:
            row[-1] = row[0] % shape[-1]
        rows.append(tuple(row))
    return tuple(rows)
