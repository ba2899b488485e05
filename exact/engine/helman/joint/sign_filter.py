"""Violations of coherence found from the laws' factors, without expanding the joints.

A pair's lead is X·Y − X′·Y′, two dot products over the class count. Rounding each vector down and
up to short integers encloses both products, which settles the sign of nearly every lead; the rest
are computed in full. The sum of the violating leads is then exact, digit by digit.

Arrays of doubles hold only whole numbers below 2^53 here, times powers of two, so nothing rounds.
"""

from dataclasses import dataclass
from math import comb
from typing import TypeAlias

import numpy as np
from flint import fmpz_mat
from numpy.typing import NDArray

from exact.engine.helman.joint.laws import FactoredLaw, picked, row_blocks
from exact.engine.helman.joint.score_pairs import ScorePairs
from exact.runtime.arrays import Floats

_Integers: TypeAlias = NDArray[np.object_]
_LARGEST_SHIFT = 64  # Past the 53 bits of a product, a further shift changes no comparison.


@dataclass(frozen=True)
class _RoundedVectors:
    """Each row of `exact`, times 2^shift by column, lies in [low, high]·2^exponent."""

    exact: _Integers
    low: Floats
    high: Floats
    exponent: NDArray[np.int64]

    @staticmethod
    def of(table: fmpz_mat, scale: int, column_shifts: list[int]) -> "_RoundedVectors":
        exact = np.array([list(map(int, row)) for row in table.tolist()], dtype=object) * scale
        bits = (52 - len(column_shifts).bit_length()) // 2
        least = min(column_shifts)
        shifted = exact << (np.array(column_shifts, dtype=object) - least)
        exponent = np.array([largest.bit_length() for largest in shifted.max(axis=1)], dtype=object)
        low = ((shifted << bits) >> exponent[:, None]).astype(np.float64)
        return _RoundedVectors(
            exact, low, low + (exact != 0), exponent.astype(np.int64) + least - bits
        )


def scan_factors(
    pairs: ScorePairs, ours: int, theirs: int, direction: int
) -> tuple[tuple[int, int] | None, int]:
    """The first violating (row, column), and twice the sum of the violating leads' sizes."""
    forward, backward, first, second = pairs.forward, pairs.backward, pairs.first, pairs.second
    assert isinstance(forward, FactoredLaw) and isinstance(backward, FactoredLaw)
    x, y = _balanced(
        picked(forward.truth.weights, first.as_truth),
        picked(forward.rival.weights, second.as_rival),
        ours,
    )
    y2, x2 = _balanced(
        picked(backward.truth.weights, second.as_truth),
        picked(backward.rival.weights, first.as_rival),
        theirs,
    )
    columns = np.arange(len(second.scores))
    digits, places = _digits(np.hstack([y.exact, y2.exact]))
    signed_x = direction * np.hstack([x.exact, -x2.exact])
    witness, doubled_loss = None, 0
    for rows in row_blocks(first.scores, second.scores):
        part = slice(rows.start, rows.stop)
        signs, possible = _signs(x, y, x2, y2, part)
        starts, stops = np.array([(tie.start, tie.stop) for tie in pairs.ties[part]]).T
        wanted = (columns >= stops[:, None]).astype(np.int8) - (columns < starts[:, None])
        error = (direction * signs - wanted) * possible
        if witness is None and error.any():
            row, column = divmod(int(np.flatnonzero(error)[0]), len(columns))
            witness = rows[row], column
        sums = (error.astype(np.float64) @ digits).astype(np.int64).astype(object)
        by_class_count = sums.reshape(len(rows), -1, len(places)) @ places
        doubled_loss += int((signed_x[part] * by_class_count).sum())
    return witness, doubled_loss


def _balanced(
    truth: fmpz_mat, rival: fmpz_mat, scale: int
) -> tuple[_RoundedVectors, _RoundedVectors]:
    """Moves half of the binomial's bulge from the truth's columns to the rival's."""
    n = truth.ncols() - 1
    shifts = [comb(n, ones).bit_length() // 2 for ones in range(n + 1)]
    return _RoundedVectors.of(truth, scale, [-shift for shift in shifts]), _RoundedVectors.of(
        rival, 1, shifts
    )


def _signs(
    x: _RoundedVectors, y: _RoundedVectors, x2: _RoundedVectors, y2: _RoundedVectors, part: slice
) -> tuple[NDArray[np.int8], NDArray[np.bool_]]:
    """The sign of X·Y − X′·Y′ for these rows, and whether either product is above 0."""
    shift = (x.exponent - x2.exponent)[part, None] + (y.exponent - y2.exponent)
    scale = np.ldexp(1.0, np.clip(shift, -_LARGEST_SHIFT, _LARGEST_SHIFT).astype(np.int32))
    high, other_high = x.high[part] @ y.high.T, x2.high[part] @ y2.high.T
    low, other_low = x.low[part] @ y.low.T, x2.low[part] @ y2.low.T
    ours, theirs = high > 0, other_high > 0
    above = (low * scale > other_high) | (ours & ~theirs)
    below = (high * scale < other_low) | (theirs & ~ours)
    signs = above.astype(np.int8) - below
    undecided = ours & theirs & (signs == 0)
    for row in np.flatnonzero(undecided.any(axis=1)):
        open_columns = np.flatnonzero(undecided[row])
        leads = (
            y.exact[open_columns] @ x.exact[part][row]
            - y2.exact[open_columns] @ x2.exact[part][row]
        )
        signs[row, open_columns] = np.sign(leads)
    return signs, ours | theirs


def _digits(integers: _Integers) -> tuple[Floats, _Integers]:
    """Each row's integers in digits so short that twice a column's sum is exact; place values."""
    size = 4 if len(integers) < 1 << 19 else 2
    count = int(integers.max()).bit_length() // (8 * size) + 1
    packed = b"".join(each.to_bytes(count * size, "little") for each in integers.ravel().tolist())
    digits = np.frombuffer(packed, dtype=f"<u{size}").reshape(len(integers), -1)
    places = np.array([1 << (8 * size * place) for place in range(count)], dtype=object)
    return digits.astype(np.float64), places
