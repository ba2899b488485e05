from collections import Counter
from itertools import combinations_with_replacement, permutations, product

import pytest

from exact.oracle.checking import tables
from exact.oracle.checking.conventions import shape


def smallest_renaming(rows, cardinalities):
    return min(
        tuple(sorted(tuple(map(tuple.__getitem__, names, row)) for row in rows))
        for names in product(*(permutations(range(size)) for size in cardinalities))
    )


@pytest.mark.parametrize("cardinalities", tables.SMALL_SHAPES)
def test_each_small_table_is_represented_exactly_once(cardinalities):
    cells = list(product(*map(range, cardinalities)))
    every = (rows for n in (1, 2, 3) for rows in combinations_with_replacement(cells, n))
    classes = {smallest_renaming(rows, cardinalities) for rows in every}
    assert sorted(tables.tables(cardinalities, 3)) == sorted(classes)


def test_the_seed_fixes_the_larger_tables():
    assert tables.cases(1) == tables.cases(1) != tables.cases(2)


def test_a_fitted_graph_prior_always_has_several_tables_to_explain():
    assert min(Counter(map(shape, tables.cases(0))).values()) >= 4
