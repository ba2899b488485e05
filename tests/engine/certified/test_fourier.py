"""Each link of the error bound, against arithmetic of higher precision."""

from fractions import Fraction

import numba
import numpy as np
import pytest
from flint import acb, arb

from exact import Model, measures
from exact.engine.certified import fft, rounding
from exact.engine.certified.fourier import windows
from exact.engine.certified.fourier.families import scored_families
from exact.engine.certified.fourier.laws import TotalLaw
from exact.engine.certified.fourier.partitions import partitions
from exact.engine.certified.fourier.totals import Total
from exact.engine.certified.fourier.vaaler import Bracket, Circle
from exact.engine.poisson import poisson
from exact.values import ball, working_precision


@pytest.fixture
def draws():
    return np.random.default_rng(1)


def test_roots_and_powers_of_two(draws):
    phases, exponents = draws.integers(-(2**63), 2**63, 500), draws.uniform(-999, 9, 500)
    found, powers = fft.roots(phases, 1), rounding.exp2(exponents)
    with working_precision(128):
        for phase, root in zip(phases.tolist(), found.tolist(), strict=True):
            error = abs(acb(arb(phase) / 2**63).exp_pi_i() - root)
            assert error < fft.ROOT_ROUNDINGS * rounding.UNIT
        for exponent, value in zip(exponents.tolist(), powers.tolist(), strict=True):
            assert abs(value / arb(2) ** exponent - 1) < rounding.EXP_ERROR
            assert 0 < ball(rounding.log2_above(value)) - arb(value).log_base(2) < 1e-10


@pytest.mark.parametrize("size", [1, 2, 3, 8, 18, 96, 243])
def test_the_transform_is_within_its_bound(draws, size):
    rows, plan = draws.normal(size=(5, size, 2)) @ [1, 1j], fft.plan_for(size)
    found = fft.transformed(rows, plan)
    with working_precision(128):
        for row, ours in zip(rows.tolist(), found.tolist(), strict=True):
            true = acb.dft([acb(each) for each in row])
            error = np.linalg.norm([float(abs(a - b)) for a, b in zip(true, ours, strict=True)])
            assert error <= rounding.gamma(plan.roundings) * np.linalg.norm(ours)


@pytest.mark.parametrize("degree", [1, 6, 63])
def test_vaaler_brackets_a_point_wherever_it_is(degree):
    circle, k = Circle(0, fft.TURN // 256, 1, 0), np.arange(1, degree + 1)
    bracket, places = Bracket(circle, degree, k), np.arange(1, 512, 2) / 512
    values, inside = (
        np.exp(2j * np.pi * np.outer(places, k)),
        places[:, None] < np.arange(129) / 128,
    )
    lower, upper = (bracket.of_grid(np.ones(256), values, 128, side, 0) for side in (-1, 1))
    assert (lower <= inside).all() and (inside <= upper).all()
    assert (upper - lower).mean() == pytest.approx(2 / (degree + 1))
    for point in range(0, 256, 17):
        expected = pytest.approx((lower[point, 40], upper[point, 40]), abs=1e-10)
        assert bracket.of_arc(1.0, values[point], circle.arc(79)) == expected


def test_aliased_masses_against_a_table():
    means, counts = (Fraction(30), Fraction(12)), np.arange(120)
    table = np.outer(*(poisson(mean).at(counts) for mean in means))
    zeros, ones = np.meshgrid(counts, counts, indexing="ij")
    for window in windows.line_window(means, 42, 0.01), windows.plane_window(means, 60, 0.01):
        height, width = window.row_plan.size, window.ones_plan.size
        folded = np.zeros((height, width))
        np.add.at(folded, ((zeros + ones) % height, ones % width), table)
        others = folded[window.rows % height, window.ones % width] - window.masses
        assert (others <= window.aliased + 1e-15 * window.masses).all()
        assert window.aliased.sum() == pytest.approx(others.sum(), rel=1e-3)
        alike = np.square(folded).sum() - np.square(table).sum()
        assert alike <= windows.aliased_differences(means, window) <= 1.001 * alike


@pytest.mark.parametrize(("k", "n"), [(2, 150), (3, 150), (4, 200), (5, 100)])
def test_every_sieve_bounds_the_spectrum(k, n):
    ours, theirs = partitions(Model.symmetric(k, "0.6"), [Model.symmetric(2, "0.6")])
    scored = scored_families(measures.BDEU, [ours, *theirs], n, 1e-6)
    law = TotalLaw(Total(scored, [scored.families[0], scored.families[1].mapped(-1)]))
    sizes = np.abs(law._spectrum(np.arange(150))).reshape(-1, 4).max(axis=1)
    for sieve in law._screen._sieves:
        if sieve.stride >= 4:
            bounds = sieve.of_blocks(1, 150)
            assert (sizes[1:] <= bounds + law.total.error).all()
            assert bounds.min() < 0.9


def test_skipping_frequencies_changes_little(monkeypatch):
    ours, theirs = partitions(Model.symmetric(5, "0.7"), [Model.symmetric(3, "0.7")])
    scored = scored_families(measures.AIC, [ours, *theirs], 300, 1e-7)
    total = Total(scored, [scored.families[0], scored.families[1].mapped(-1)])
    median, found = sum(total.limits()) // 2, []
    for seconds in 0, np.inf:
        monkeypatch.setattr("exact.engine.certified.fourier.screening._LEAST_SECONDS", seconds)
        law = TotalLaw(total)
        law.extend(1023)
        found.append((len(law._values), *law.at_most(median, median)))
    (few, lower, upper), (every, inner_lower, inner_upper) = found
    assert few < every / 2
    assert 0 < inner_lower - lower < 1e-5 and 0 < upper - inner_upper < 1e-5


def test_phases_multiply_without_a_signed_overflow():
    kernel = numba.njit(fft.times_phase.py_func)
    assert kernel(-(2**62) - 1, 6) == fft.wrapped(6 * (-(2**62) - 1))
    body = kernel.inspect_llvm(kernel.signatures[0])
    assert "mul i64" in body and "mul nsw" not in body
