"""Random networks of binary variables, with a chosen complexity of the class's blanket."""

import random

from exact.classifiers.selection.sequences import blanket_edges, possible_additions
from exact.errors import InputError
from exact.networks.network import Network, seeded
from exact.networks.structure import Structure, Variable
from exact.runtime.budget import checkpoint, job
from exact.values import Number, as_integer

CLASS_NAME = "C"
GROUP_EDGES = {7: (2, 4, 6, 9, 12, 15), 15: (4, 8, 12, 16, 20, 24)}
"""The blanket edges of the six complexity groups, for each number of variables."""
GROUP_PARAMETERS = {7: (5, 10, 20, 35, 50, 70), 15: (10, 20, 35, 55, 80, 110)}
"""Their blanket sizes, if they go by free parameters."""

_TARGET = 0
_MOST_VARIABLES, _MOST_PARENTS, _OUTSIDE_PARENTS = 100, 5, 2
_GRID = 100
_ATTEMPTS = 1000


@job()
def synthetic_network(variables: Number, edges: Number, seed: Number = 0) -> Network:
    """A random network of binary variables, whose class is `C`.

    Args:
        variables: how many there are, from 2 to 100. None has over five parents.
        edges: how many edges end in the class or in one of its children.
        seed: chooses the edges, and each probability among 0.01, 0.02, ..., 0.99.

    Raises:
        InputError: if no such structure is found.

    >>> len(synthetic_network(7, 9).structure.variables)
    7
    """
    count = as_integer(variables, "variables", 2, _MOST_VARIABLES)
    most = sum(min(earlier, _MOST_PARENTS) for earlier in range(count))
    generator = seeded(seed, "synthetic")
    structure = random_structure(count, as_integer(edges, "edges", 0, most), generator)
    return random_parameters(structure, generator)


def random_structure(
    count: int, size: int, generator: random.Random, unit: str = "edges"
) -> Structure:
    """Blanket edges are added at random, up to just `size` edges or parameters in the blanket.

    Then the other variables get parents too.
    """

    def complexity(structure: Structure) -> int:
        if unit == "edges":
            return len(blanket_edges(structure, _TARGET))
        return structure.blanket_size(CLASS_NAME)

    names = [CLASS_NAME, *(f"X{number}" for number in range(1, count))]
    empty = Structure(tuple(Variable(name, ("0", "1")) for name in names), ((),) * count)
    for _ in range(_ATTEMPTS):
        structure = empty
        while complexity(structure) < size:
            checkpoint()
            additions = possible_additions(structure, _TARGET)
            allowed = [
                edge for edge in additions if len(structure.parents[edge[1]]) < _MOST_PARENTS
            ]
            if not allowed:
                break
            structure = structure.toggled(generator.choice(allowed))
        if complexity(structure) == size:
            return _with_outside_edges(structure, generator)
    raise InputError(f"found no structure of {count} variables with {size} blanket {unit}")


def random_parameters(structure: Structure, generator: random.Random) -> Network:
    """Each row's probability is drawn uniformly from 0.01, 0.02, ..., 0.99."""
    tables = []
    for child in range(len(structure.variables)):
        weights = [generator.randrange(1, _GRID) for _ in range(structure.row_count(child))]
        tables.append(tuple((weight, _GRID - weight) for weight in weights))
    return Network(structure, tuple(tables))


def _with_outside_edges(structure: Structure, generator: random.Random) -> Structure:
    touching = structure.tables_touching(_TARGET)
    features = range(1, len(structure.variables))
    for head in features:
        if head not in touching:
            tails = [tail for tail in features if head not in structure.ancestry([tail])]
            wanted = min(len(tails), generator.randint(0, _OUTSIDE_PARENTS))
            for tail in generator.sample(tails, wanted):
                structure = structure.toggled((tail, head))
    return structure
