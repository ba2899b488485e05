"""One joint distribution, at pr = 4/5, by us, by icepool or by the plain recurrence.

Run as `contenders.py WHO MEASURE N TRUTH RIVAL [--check]`. Each contender ends with every score
pair's integer weight over one denominator. Imports come before the clock starts. With --check
it goes on to list the pairs in order as fractions, which is timed too, and prints their digest.
"""

import hashlib
import json
import resource
import sys
import time
from collections import defaultdict
from fractions import Fraction
from functools import cache, partial
from math import comb

HIT, MISS = 4, 1


def with_exact(measure, n, truth, rival):
    from exact import Model, joint
    from exact.engine.helman.tables.modular import columns, kernel_arrays  # noqa: F401

    yield
    both = joint(measure, Model.symmetric(truth, "4/5"), Model.symmetric(rival, "4/5"), n)
    list(both._law.whole().blocks())
    yield
    yield list(iter(both))


def with_icepool(measure, n, truth, rival):
    import icepool

    class Score(icepool.MultisetEvaluator):
        """Outcome 2·cell + class. K2 is kept as its integer reciprocal, which is faster."""

        def initial_state(self, order, outcomes, size):
            if order != icepool.Order.Ascending:
                raise icepool.UnsupportedOrder
            return (0 if measure == "er" else 1), 0, 0

        def next_state(self, state, order, outcome, count):
            score, ones, zeros = state
            if outcome % 2 == 0:
                return score, ones, count
            if measure == "er":
                return score + min(zeros, count), ones + count, 0
            return score * (zeros + count + 1) * comb(zeros + count, count), ones + count, 0

    def by_class_count(k, hit, miss):
        die = icepool.Die({o: hit if o.bit_count() % 2 else miss for o in range(2 ** (k + 1))})
        table = defaultdict(list)
        for (score, ones, _), weight in Score().evaluate(die.pool(n)).items():
            table[ones].append((score, weight))
        return table

    yield
    weights = combined(by_class_count(truth, HIT, MISS), by_class_count(rival, 1, 1), n)
    yield
    yield (
        as_rows(weights, Fraction)
        if measure == "er"
        else as_rows(weights, partial(Fraction, 1), True)
    )


def with_recurrence(measure, n, truth, rival):
    """G_n = Σ_j (K·C(n−1, j−1) − C(n−1, j))·F_j·G_(n−j) on FLINT's sparse polynomials."""
    from flint import fmpz_mpoly_ctx

    assert measure == "er"
    ring = fmpz_mpoly_ctx.get(("ones", "errors"), "lex")

    def power(cells, one, zero):
        cell = [
            ring.from_dict(
                {(c, min(c, j - c)): comb(j, c) * one**c * zero ** (j - c) for c in range(j + 1)}
            )
            for j in range(n + 1)
        ]
        series = [cell[0]]
        for m in range(1, n + 1):
            factors = ((j, cells * comb(m - 1, j - 1) - comb(m - 1, j)) for j in range(1, m + 1))
            series.append(sum(cell[j] * factor * series[m - j] for j, factor in factors))
        return series

    def by_class_count(polynomial):
        table = defaultdict(list)
        for (ones, errors), weight in polynomial.terms():
            table[int(ones)].append((int(errors), int(weight)))
        return table

    yield
    even, odd = power(2 ** (truth - 1), HIT, MISS), power(2 ** (truth - 1), MISS, HIT)
    ours = sum(even[j] * comb(n, j) * odd[n - j] for j in range(n + 1))
    weights = combined(by_class_count(ours), by_class_count(power(2**rival, 1, 1)[n]), n)
    yield
    yield as_rows(weights, Fraction)


def combined(truth, rival, n):
    """The joint weights: the two scores are independent given the class count."""
    weights = defaultdict(int)
    for ones, own in truth.items():
        given = [(score, weight // comb(n, ones)) for score, weight in rival[ones]]
        for score, weight in own:
            for other, chance in given:
                weights[score, other] += weight * chance
    return weights


def as_rows(weights, level, descending=False):
    total, level = sum(weights.values()), cache(level)
    ordered = sorted(weights.items(), reverse=descending)
    return [(level(v), level(w), Fraction(weight, total)) for (v, w), weight in ordered]


def main(who, measure, n, truth, rival, *flags):
    contender = {"exact": with_exact, "icepool": with_icepool, "recurrence": with_recurrence}[who]
    stages = contender(measure, int(n), int(truth), int(rival))
    next(stages)
    started = time.perf_counter()
    next(stages)
    stopped, peak = time.perf_counter(), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    result = {"seconds": stopped - started, "megabytes": peak / 1000}
    if "--check" in flags:
        rows, digest = next(stages), hashlib.sha256()
        result |= {"pairs": len(rows), "listed": time.perf_counter() - started}
        for row in rows:
            digest.update(" ".join(f"{x.numerator:x}/{x.denominator:x}" for x in row).encode())
        result["digest"] = digest.hexdigest()
        result["checking"] = time.perf_counter() - stopped
    print(json.dumps(result))


if __name__ == "__main__":
    main(*sys.argv[1:])
