"""The largest N found to finish in 10 s, for models 3 and 5 at pr = 4/5.

python tests/benchmarks/bench_reach.py [MEASURE ...]. N climbs towards the limit, so each figure
is a run that really finished, a little below the true maximum.
"""

import math
import signal
import sys
from fractions import Fraction

from processes import run

SECONDS = 10
MEASURES = ["likelihood", "er", "xer", "k2", "bdeu", "bic"]


def answer(task, name, n):
    from exact import Model, compare, joint, limits, measures
    from exact.measures.definition import multiplied_out

    measure = measures.named(name)
    measure = measure.using(features=1000) if measure.options == ("features",) else measure
    models = Model.symmetric(3, "4/5"), Model.symmetric(5, "4/5")

    def best_score(model):
        """All rows in one cell and of its likelier class, which no dataset beats."""
        context = measure.binary_context(model.k, n)
        cell = measure.binary_cell(context, 0, n, Fraction(4, 5))
        return multiplied_out(measure.score([cell], context))

    with limits(seconds=math.inf, gigabytes=math.inf):
        if task == "joint":
            law = joint(measure, *models, n)._law.whole()
            return sum(block.nrows() for block in law.blocks())
        return compare(measure, *models, n).odds(*map(best_score, models))


def reach(task, name):
    n, earlier, reached = 16, None, None
    while True:
        done = run(__file__, "--once", task, name, n)
        if done.status or done.seconds > SECONDS:
            if reached is None or n - reached[0] <= max(1, n // 20):
                return reached
            n = reached[0] + (n - reached[0]) * 2 // 3
            continue
        reached = n, done
        # Time grows as a power of N that itself grows, so each step stops short of the guess.
        power = math.log(done.seconds / earlier[1]) / math.log(n / earlier[0]) if earlier else 9
        room = 0.92 * SECONDS / done.seconds
        growth = room ** (1 / max(power, 1))
        step = math.floor(n * min(growth, 2 if n > 45 else 1.2))
        if step <= n or room < 1.15:
            return reached
        n, earlier = step, (n, done.seconds)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--once"]:
        signal.alarm(SECONDS + 1)
        answer(sys.argv[2], sys.argv[3], int(sys.argv[4]))
    else:
        for name in sys.argv[1:] or MEASURES:
            for task in ("joint", "best pair"):
                n, done = reach(task, name)
                print(
                    f"{name}, {task}: N = {n}, {done.seconds:.0f} s, {done.megabytes:.0f} MB",
                    flush=True,
                )
