"""Newton interpolation in one variable, as two triangular steps.

Because both steps are triangular, a polynomial in two variables whose terms fill a staircase is
fixed by its values on that staircase, which for error counts is half of the rectangle.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from exact.engine.helman.tables.modular.residues import Residues, inverses, powers, reduced


@dataclass(frozen=True)
class Axis:
    """`differences @ values` are Newton coefficients; row i of `basis` is the i-th polynomial."""

    points: Residues
    differences: Residues
    basis: Residues


@lru_cache(maxsize=32)
def plain_axis(degree: int, prime: int) -> Axis:
    """For any polynomial of this degree."""
    points, one = np.arange(1.0, degree + 2), np.eye(1, degree + 1)[0]
    return Axis(points, _differences(points, prime), _basis(one, _up, points, prime))


@lru_cache(maxsize=32)
def palindromic_axis(degree: int, prime: int) -> Axis:
    """For a polynomial that reads the same backwards, from half as many points.

    It is u^half, times 1 + u for an odd degree, times a polynomial in u + 1/u.
    """
    half, odd = divmod(degree, 2)
    points = np.arange(1.0, half + 2)
    nodes = reduced(points + inverses(points, prime), prime)
    common = reduced(powers(points, half + 1, prime)[:, half] * (1 + odd * points), prime)
    differences = reduced(_differences(nodes, prime) * inverses(common, prime), prime)
    middle = np.zeros(degree + 1)
    middle[half : half + odd + 1] = 1
    basis = _basis(middle, lambda row: _up(row) + _up(row[::-1])[::-1], nodes, prime)
    return Axis(points, differences, basis)


def _differences(nodes: Residues, prime: int) -> Residues:
    """Entry [i, j], for j ≤ i, is 1/∏(nodes[j] − nodes[l]) over l ≤ i other than j."""
    gaps = reduced(nodes[None, :] - nodes[:, None], prime) + np.eye(len(nodes))
    later = np.ones_like(gaps)  # later[i] multiplies the gaps of the nodes after i.
    for i in range(len(nodes) - 1, 0, -1):
        later[i - 1] = reduced(later[i] * gaps[i], prime)
    return np.tril(reduced(later * inverses(reduced(later[0] * gaps[0], prime), prime), prime))


def _basis(
    first: Residues, times_variable: Callable[[Residues], Residues], nodes: Residues, prime: int
) -> Residues:
    rows = [first]
    for node in nodes[:-1]:
        rows.append(reduced(times_variable(rows[-1]) - node * rows[-1], prime))
    return np.array(rows)


def _up(row: Residues) -> Residues:
    return np.concatenate([[0.0], row[:-1]])
