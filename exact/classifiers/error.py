"""The true error of predicting one variable from all the others."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import product

import numpy as np

from exact.classifiers.learning.fitting import FITTED
from exact.classifiers.learning.prediction import FittedTable, predictions
from exact.classifiers.truth import ClassJoint, class_position
from exact.errors import InputError, quoted
from exact.networks.network import Network
from exact.networks.reading import read_network
from exact.networks.structure import Structure
from exact.networks.tables import Table, row_index
from exact.results import Method, Result
from exact.runtime.budget import job


@dataclass(frozen=True, repr=False)
class TrueError(Result):
    """How well a classifier predicts its class. `true_error` makes it.

    Attributes:
        class_name: the variable that is predicted.
        error: its chance of a wrong prediction; a float if its parameters are numerical.
        bayes_error: the least error that any classifier can have.
        blanket: the variables that it uses, which are the class's Markov blanket in its graph.
        blanket_size: as `Structure.blanket_size` gives it.
        is_bayes: whether no classifier was given, so that the truth stands in for it.
        notes: how the networks were read or fitted.
        cautions: those of the notes that are about the files.

    >>> best = true_error("example", "blight")
    >>> best.error == best.bayes_error, best.method
    (True, 'exact')
    """

    class_name: str
    error: Fraction | float
    bayes_error: Fraction
    blanket: tuple[str, ...]
    blanket_size: int
    is_bayes: bool
    notes: tuple[str, ...]
    cautions: tuple[str, ...]

    @property
    def method(self) -> Method:
        """`exact`, or `numerical` if the parameters come from an optimizer."""
        return Method.EXACT if isinstance(self.error, Fraction) else Method.NUMERICAL


@job()
def true_error(network: object, class_name: str, classifier: object = None) -> TrueError:
    """The 0/1 error of predicting a class from all other variables, summed over the truth.

    Args:
        network: the truth, as a Network or anything that `read_network` takes.
        class_name: the variable to predict.
        classifier: a fitted network, in any of those forms. It may lack some variables, and order
            variables and states differently. Without one, the error is the Bayes error.

    Returns:
        A TrueError. Classes that tie share the prediction evenly.

    Raises:
        InputError: for an unknown name, a class with one state, or states that do not match.
        BudgetError: if variable elimination would pass the budget.

    >>> true_error("example", "blight").blanket
    ('humid', 'watering', 'spots', 'wilting')
    """
    network = read_network(network)
    classifier = None if classifier is None else read_network(classifier)
    target = class_position(network, class_name)
    structure, notes = network.structure, network.notes
    if classifier is not None:
        if all(variable.name != class_name for variable in classifier.structure.variables):
            raise InputError(f"the classifier has no variable {quoted(class_name)}")
        structure, tables = _aligned(classifier, network.structure)
        notes += tuple(f"The classifier: {note}" for note in classifier.notes)
    own_notes = () if classifier is None else classifier.notes
    cautions = (*network.notes, *(note for note in own_notes if not note.startswith(FITTED)))
    true_blanket, own = network.structure.blanket_of(target), structure.blanket_of(target)
    truth = ClassJoint(network, class_name, [true_blanket, own])
    bayes = truth.bayes_error(true_blanket)
    error: Fraction | float = bayes
    if classifier is not None:
        fitted = [
            FittedTable(structure, child, np.array(tables[child], object)[..., np.newaxis], target)
            for child in structure.tables_touching(target)
        ]
        error = Fraction(truth.errors(own, predictions(structure, fitted))[0], truth.denominator)
        error = float(error) if classifier.numerical else error
    blanket, size = structure.blanket(class_name), structure.blanket_size(class_name)
    return TrueError(class_name, error, bayes, blanket, size, classifier is None, notes, cautions)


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
