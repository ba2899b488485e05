"""`exact learn` as a whole process, and the search of all DAGs as a rule on drawn rows."""

import gzip
import sys
import time
from pathlib import Path

import numpy as np

from exact.classifiers import read_network
from exact.measures import BIC
from exact.networks.drawing import RowDrawer
from exact.rules.optimum import Optimum
from exact.rules.rule import Datasets
from tests.benchmarks.processes import run

DATA = Path(__file__).parents[3] / "shared" / "data"
# The table, how many of its first columns, and the flags.
CASES = [
    ("sachs-1000", 11, "-m bic"),
    ("child-5000", 20, "-m bic"),
    ("alarm-1000", 25, "-m bic"),
    ("alarm-1000", 37, "-m bic --search climb --ties first"),
]
LONG_CASES = [("child-5000", 20, "-m bdeu"), ("alarm-1000", 28, "-m bic")]


def whole_process(table, width, flags):
    path = DATA / "tables" / f"{table}.csv.gz"
    with gzip.open(path, "rt") as file:
        columns = ",".join(file.readline().strip().split(",")[:width])
    words = ["-m", "exact.cli", "learn", path, *flags.split()]
    run(*words, "--columns", columns.partition(",")[0])  # This compiles the kernels.
    done = run(*words, "--columns", columns)
    score = next((line for line in done.output.splitlines() if "Score:" in line), done.output)
    print(
        f"{table}, {width} columns, {flags}: {done.cpu_seconds:.1f} CPU s, {done.seconds:.1f} s, "
        f"{done.megabytes:.0f} MB. {score}",
        flush=True,
    )


def on_drawn_rows(name, n, runs):
    network = read_network(next((DATA / "networks").glob(f"{name}.bif*")))
    rule, drawer = Optimum(BIC, network.variables), RowDrawer(network, network.structure.names)
    random = np.random.default_rng(0)
    for size in (20, runs):  # The first batch loads the kernels and rounds the terms.
        start = time.process_time()
        rule.decide(Datasets.of_rows(drawer.draw(random, size, n)), random)
    each, forecast = (
        (time.process_time() - start) / runs,
        rule.cost(n, n, runs, False).seconds / runs,
    )
    print(f"{name}, N = {n}: {1000 * each:.2f} CPU ms a run (forecast {1000 * forecast:.2f} ms)")


if __name__ == "__main__":
    on_drawn_rows("asia", 1000, 300)
    on_drawn_rows("sachs", 1000, 300)
    for case in CASES + (LONG_CASES if "--long" in sys.argv else []):
        whole_process(*case)
