"""Roots of unity and a fast Fourier transform, each with a proved error.

A phase is an integer modulo 2^64, which stands for one turn, so that phases multiply exactly.
The transform is Cooley and Tukey's (1965), by decimation in frequency with radices 4, 2 and 3.
"""

from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from flint import acb, arb

from exact.engine.certified.vectors import LANES, Vector, load, quarter_turn, store, vectors
from exact.runtime.arrays import Complexes, Floats, Integers
from exact.runtime.compiling import UNCHECKED, compiled
from exact.values import working_precision

TURN = 1 << 64
# These count the roundings of Lemma 6 in docs/bounds.md.
# A complex product errs by √2·γ₂ (Higham 2002, Lemma 3.5).
PRODUCT_ROUNDINGS = 3
# Three entries of the table at 3 each, three products, and the last factor's own error.
ROOT_ROUNDINGS = 20
# In the 2-norm: a butterfly (14 at radix 3), its root, and the product with that root.
_STAGE_ROUNDINGS = 40

_RADIANS_PER_PHASE = 2 * np.pi / TURN
_SINE_OF_THIRD = 0.8660254037844386


@cache
def root_table() -> Complexes:
    """The roots for each value of a phase's three leading groups of 11 bits."""
    with working_precision(96):
        halves = [[arb(2 * digit) / 2**bits for digit in range(2048)] for bits in (11, 22, 33)]
        return np.array([[complex(acb(half).exp_pi_i()) for half in row] for row in halves])


@compiled(**UNCHECKED)
def root(table: Complexes, phase: int) -> complex:
    """exp(2πi·phase/2^64). The last 31 bits are so small an angle x that 1 + ix will do."""
    coarse = table[0, (phase >> 53) & 2047] * table[1, (phase >> 42) & 2047]
    fine = table[2, (phase >> 31) & 2047] * complex(1.0, (phase & 0x7FFFFFFF) * _RADIANS_PER_PHASE)
    return coarse * fine  # type: ignore[no-any-return]


@compiled(**UNCHECKED)
def times_phase(multiple: int, phase: int) -> int:
    """The product modulo 2^64. A compiler may assume that a signed product never wraps."""
    return np.int64(np.uint64(multiple) * np.uint64(phase))  # type: ignore[return-value]


@compiled()
def _roots(table: Complexes, phases: Integers, out: Complexes) -> None:
    for index in range(len(phases)):
        out[index] = root(table, phases[index])


def roots(multiples: Integers, phase: int) -> Complexes:
    """exp(2πi·m·phase/2^64) for each m in `multiples`."""
    out = np.empty(len(multiples), np.complex128)
    _roots(root_table(), multiples * wrapped(phase), out)
    return out


def wrapped(phase: int) -> np.int64:
    return np.int64((phase + TURN // 2) % TURN - TURN // 2)


class Plan(NamedTuple):
    """How to transform so many points. Frequency f ends up at `places[f]`."""

    radices: Integers
    twiddles: Complexes
    places: Integers

    @property
    def size(self) -> int:
        return len(self.places)

    @property
    def roundings(self) -> int:
        """γ of this bounds the relative error in the 2-norm, as in Higham (2002), Theorem 24.2."""
        return _STAGE_ROUNDINGS * len(self.radices)


def plan_for(least: float) -> Plan:
    """The plan for the smallest size 2^a·3^b that is at least `least`."""
    sizes = (3**threes << twos for threes in range(6) for twos in range(40))
    return _plan(min(size for size in sizes if size >= least))


@lru_cache(maxsize=16)
def _plan(size: int) -> Plan:
    radices: list[int] = []
    rest = size
    for radix in (4, 3, 2):
        while rest % radix == 0:
            radices.insert(0, radix)
            rest //= radix
    digits, places, span = np.arange(size), np.zeros(size, np.int64), size
    for radix in radices:
        span //= radix
        places += digits % radix * span
        digits //= radix
    # Each phase is within 1 of its true value, which is under one more rounding of the root.
    whole, part = divmod(TURN, size)
    index = np.arange(size)
    twiddles = roots(index * wrapped(whole) + index * part // size, -1)
    return Plan(np.array(radices, np.int64), twiddles, places)


@compiled(**UNCHECKED)
def transform(data: Floats, radices: Integers, twiddles: Complexes) -> None:
    """Σ_j data[j]·exp(−2πi·jf/size) for every f, in place, in each lane."""
    size = span = len(twiddles)
    for radix in radices:
        gap = span // radix
        # The first butterfly of each span needs no twiddles.
        for at in range(0, size, span):
            a, b, c, d = _butterfly(data, at, gap, radix)
            _put(data, at, gap, radix, a, b, c, d)
        stride = np.uint64(size // span)
        for start in range(0, size if gap > 1 else 0, span):
            turn = stride
            for at in range(start + 1, start + gap):
                a, b, c, d = _butterfly(data, at, gap, radix)
                b = b * twiddles[turn]
                if radix > 2:
                    c = c * twiddles[turn + turn]
                if radix > 3:
                    d = d * twiddles[turn + turn + turn]
                _put(data, at, gap, radix, a, b, c, d)
                turn += stride
        span = gap


@compiled(inline="always")
def _butterfly(
    data: Floats, at: int, gap: int, radix: int
) -> tuple[Vector, Vector, Vector, Vector]:
    """The transform of `radix` vectors, `gap` apart. Any further results mean nothing."""
    a, b = load(data, at), load(data, at + gap)
    if radix == 2:
        return a + b, a - b, a, a
    c = load(data, at + 2 * gap)
    if radix == 3:
        middle, side = a - (b + c) * 0.5, quarter_turn(b - c) * _SINE_OF_THIRD
        return a + (b + c), middle + side, middle - side, a
    d = load(data, at + 3 * gap)
    middle, side = a - c, quarter_turn(b - d)
    return (a + c) + (b + d), middle + side, (a + c) - (b + d), middle - side


@compiled(inline="always")
def _put(
    data: Floats, at: int, gap: int, radix: int, a: Vector, b: Vector, c: Vector, d: Vector
) -> None:
    store(data, at, a)
    store(data, at + gap, b)
    if radix > 2:
        store(data, at + 2 * gap, c)
    if radix > 3:
        store(data, at + 3 * gap, d)


def transformed(rows: Complexes, plan: Plan) -> Complexes:
    """The transform of each row, padded with zeros to the plan's size."""
    out = np.empty((len(rows), plan.size), np.complex128)
    data = vectors(plan.size)
    for first in range(0, len(rows), LANES):
        batch = rows[first : first + LANES].T
        points, lanes = batch.shape
        data[:] = 0
        data[:points, :lanes], data[:points, LANES : LANES + lanes] = batch.real, batch.imag
        transform(data, plan.radices, plan.twiddles)
        ordered = data.take(plan.places, axis=0).T
        out[first : first + lanes].real = ordered[:lanes]
        out[first : first + lanes].imag = ordered[LANES : LANES + lanes]
    return out
