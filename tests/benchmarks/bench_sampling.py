"""The sampler's speed, validation's false alarms and power, and the table reader's speed.

Run from the project's root: python -m tests.benchmarks.bench_sampling
"""

import random
import tempfile
import time
from pathlib import Path

import numpy as np

from exact import Model
from exact.data.reading.tables import read_table
from exact.sampling import sample, validate
from exact.values import approximate_text
from tests.sampling.planted import EXPERIMENT, FAULTS, possible_only


def speeds():
    print("Datasets a second on one core (CPU time)")
    for measure, n, k, rival_k, runs in [
        ("er", 10, 1, 5, 10**7),
        ("bdeu", 10, 1, 5, 10**7),
        ("er", 10, 1, 100, 10**6),
        ("er", 1000, 3, 20, 10**5),
        ("k2", 200, 3, 5, 10**4),
    ]:
        models = Model.symmetric(k, "4/5"), Model.symmetric(rival_k, "4/5")
        started = time.process_time()
        sample(measure, *models, n, runs=runs, workers=1)
        rate = runs / (time.process_time() - started)
        print(f"  {measure}, N = {n}, models {k} and {rival_k}, {runs:,} runs: {rate:,.0f}")


def false_alarms():
    samples = (sample(*EXPERIMENT, runs=10**4, seed=seed, workers=1) for seed in range(1000))
    p_values = np.array([float(validate(drawn, *EXPERIMENT).p_value) for drawn in samples])
    print("Correct samples rejected, of 1,000 with 10,000 runs each")
    for rate in (0.001, 0.01, 0.1):
        print(f"  at the rate {rate}: {(p_values <= rate).sum()}")


def planted_faults():
    print("p-values of planted faults at 1,000,000 runs, with and without impossible pairs")
    for fault in FAULTS:
        counts = fault(10**6)
        verdicts = (validate(each, *EXPERIMENT) for each in (counts, possible_only(counts)))
        print(f"  {fault.__name__}:", *(approximate_text(each.p_value, 2) for each in verdicts))


def reading():
    labels = random.Random(0)
    rows = (",".join(labels.choices(["NA", "01", "yes"], k=20)) for _ in range(100_000))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        path.write_text("\n".join([",".join(f"X{i}" for i in range(20)), *rows]))
        started = time.process_time()
        read_table(path, ["X0"])
    print(f"Reading 100,000 rows of 20 columns: {time.process_time() - started:.2f} s")


if __name__ == "__main__":
    speeds()
    false_alarms()
    planted_faults()
    reading()
