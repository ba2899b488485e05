"""The tables of docs/search-findings.md. Run it as a module; it reads pgmpy's networks."""

import random
import statistics

from exact import recover
from exact.networks.network import Network
from exact.networks.reading import read_network
from exact.networks.structure import Structure
from tests.benchmarks.bench_recovery import NETWORKS

ORDERS = 20


def reordered(network, order):
    """The same network, with its columns in another order."""
    structure = network.structure
    variables = tuple(structure.variables[at] for at in order)
    parents = tuple(tuple(map(order.index, structure.parents[at])) for at in order)
    return Network(Structure(variables, parents), tuple(network.tables[at] for at in order))


def distance(found):
    mean = found.mean_shd
    return f"{float(mean):.2f} ± {float(mean.upper - mean.value) / 3.29:.2f}"


def harder(name, network):
    for n in 100, 1000, 10_000:
        both = [recover("bic", network, n, search=search) for search in ("climb", "best")]
        cells = [*(f"{float(each.p_true):.3f}" for each in both), *map(distance, both)]
        print(f"| {name} | {n:,} | {' | '.join(cells)} |", flush=True)


def orders(name, network):
    size, lots = len(network.variables), random.Random(0)

    def first(order, runs=1000):
        return recover("bic", reordered(network, list(order)), 1000, ties="first", runs=runs)

    causal = network.structure.order
    fixed = [first(range(size)), first(causal), first(causal[::-1]), recover("bic", network, 1000)]
    means = [float(first(lots.sample(range(size), size), 100).mean_shd) for _ in range(ORDERS)]
    spread = f"{min(means):.1f}, {statistics.median(means):.1f}, {max(means):.1f}"
    print(f"| {name} | {' | '.join(map(distance, fixed))} | {spread} |", flush=True)


if __name__ == "__main__":
    for table, names in (harder, "Cancer Survey Asia Sachs"), (orders, "Asia Sachs Child Alarm"):
        for name in names.split():
            table(name, read_network(NETWORKS / f"{name.lower()}.bif.gz"))
