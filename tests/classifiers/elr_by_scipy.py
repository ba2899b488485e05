"""ELR as it is defined: SciPy's L-BFGS-B on a loss that is written row by row."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax


def fitted_rows(start, target, rows):
    """By (variable, row of its table), the probabilities in each row that touches the class."""
    structure = start.structure
    children = [c for c, given in enumerate(structure.parents) if target in (c, *given)]
    logits, places = [], {}
    for child in children:
        for number, weights in enumerate(start.tables[child]):
            places[child, number] = slice(len(logits), len(logits) + len(weights))
            logits += list(np.log(weights))

    # How often each entry is a factor of P(class, evidence), by row of data and class.
    factors = np.zeros((len(rows), structure.sizes[target], len(logits)))
    for at, row in enumerate(rows):
        for label in range(structure.sizes[target]):
            states = [*row[:target], label, *row[target + 1 :]]
            for child in children:
                number = 0
                for parent in structure.parents[child]:
                    number = number * structure.sizes[parent] + states[parent]
                factors[at, label, places[child, number].start + states[child]] = 1
    observed = np.eye(structure.sizes[target])[[row[target] for row in rows]]

    def loss(point):
        logs = np.concatenate([log_softmax(point[place]) for place in places.values()])
        posterior = log_softmax(factors @ logs, axis=1)
        gradient = np.einsum("rc,rce->e", np.exp(posterior) - observed, factors)
        for place in places.values():
            gradient[place] -= np.exp(logs[place]) * gradient[place].sum()
        return -(observed * posterior).sum(), gradient

    stopping = {"maxiter": 100, "gtol": 1e-4, "ftol": 1e-9}
    found = minimize(loss, logits, jac=True, method="L-BFGS-B", options=stopping)
    return {key: np.exp(log_softmax(found.x[place])) for key, place in places.items()}
