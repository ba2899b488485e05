from fractions import Fraction

import pytest

from exact.sampling.intervals import proportion
from exact.sampling.validation.tails import at_least, at_most
from exact.values import working_precision


@pytest.mark.parametrize("runs", [2000, 2 * 10**8, 10**10, 10**12])
@pytest.mark.parametrize("hits", [1, 999, 1000, 1001])
@pytest.mark.parametrize("tail", [Fraction(1, 40), Fraction(1, 10**9)])
def test_each_end_leaves_the_tail_that_arb_sums(hits, runs, tail):
    found, mirrored = (proportion(count, runs, 1 - 2 * tail) for count in (hits, runs - hits))
    with working_precision(192):
        below = at_least(hits, runs, Fraction(found.lower))
        above = at_most(hits, runs, Fraction(found.upper))
    assert [float(below / float(tail)), float(above / float(tail))] == pytest.approx([1, 1])
    ends = [1 - mirrored.upper, 1 - mirrored.lower]
    assert ends == pytest.approx([found.lower, found.upper], rel=1e-9, abs=1e-15)
