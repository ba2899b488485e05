"""The true error of predicting one variable from all the others."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import product

from exact.classifiers.truth import ClassJoint
from exact.errors import InputError, quoted
from exact.networks.network import Network
from exact.networks.structure import Structure
from exact.networks.tables import Table, row_index
from exact.results import Method, Result
from exact.runtime.budget import job


@dataclass(frozen=True, repr=False)
class TrueError(Result):
    """A classifier's 0/1 error, a float if its parameters are numerical, and its blanket."""

    class_name: str
    error: Fraction | float
    bayes_error: Fraction
    blanket: tuple[str, ...]
    blanket_size: int
    is_bayes: bool
    notes: tuple[str, ...]

    @property
    def method(self) -> Method:
        return Method.EXACT if isinstance(self.error, Fraction) else Method.NUMERICAL


@job()
def true_error(network: Network, class_name: str, classifier: Network | None = None) -> TrueError:
    """The Bayes error of the class, or the error of a classifier on rows from `network`.

    The classifier may lack some variables, and may order variables and states differently.
    """
    truth = ClassJoint(network, class_name)
    structure, notes = network.structure, network.notes
    error: Fraction | float
    if classifier is None:
        error = bayes = truth.bayes_error()
    else:
        if all(variable.name != class_name for variable in classifier.structure.variables):
            raise InputError(f"the classifier has no variable {quoted(class_name)}")
        structure, tables = _aligned(classifier, network.structure)
        error, bayes = truth.error(structure, tables), truth.bayes_error()
        error = float(error) if classifier.numerical else error
        notes += tuple(f"The classifier: {note}" for note in classifier.notes)
    blanket, size = structure.blanket(class_name), structure.blanket_size(class_name)
    return TrueError(class_name, error, bayes, blanket, size, classifier is None, notes)


def _aligned(classifier: Network, true: Structure) -> tuple[Structure, list[Table]]:
    """The classifier over the true network's variables. Those that it lacks stand alone."""
    own = classifier.structure
    if own.variables == true.variables:
        return own, list(classifier.tables)
    places = [true.index(variable.name) for variable in own.variables]
    orders = []  # For each variable, where the classifier keeps each of the true states.
    for variable, place in zip(own.variables, places, strict=True):
        states = true.variables[place].states
        if set(variable.states) != set(states):
            raise InputError(
                f"the classifier and the network give {quoted(variable.name)} other states"
            )
        orders.append([variable.index(state) for state in states])

    parents: list[tuple[int, ...]] = [()] * len(true.variables)
    tables: list[Table] = [((1,) * size,) for size in true.sizes]
    for child, (given, table) in enumerate(zip(own.parents, classifier.tables, strict=True)):
        labels = product(*(orders[parent] for parent in given))
        rows = (table[row_index(own, child, dict(zip(given, at, strict=True)))] for at in labels)
        parents[places[child]] = tuple(places[parent] for parent in given)
        tables[places[child]] = tuple(tuple(row[at] for at in orders[child]) for row in rows)
    return Structure(true.variables, tuple(parents)), tables
