"""Everything again from its definition, slowly, on dictionaries of names and Fractions.

A model maps each variable to (its parents, {parents' states: {state: probability}}).
"""

from fractions import Fraction
from itertools import product
from math import prod

from exact.values import exact_sum, ln


def states_of(structure):
    return {variable.name: variable.states for variable in structure.variables}


def parents_of(structure):
    names = list(states_of(structure))
    return {names[at]: [names[p] for p in given] for at, given in enumerate(structure.parents)}


def model_of(network):
    states = states_of(network.structure)

    def rows(name):
        table = network.table(name)
        return {key: dict(zip(states[name], table[key], strict=True)) for key in table}

    return {name: (given, rows(name)) for name, given in parents_of(network.structure).items()}


def rows_of(sample):
    return [
        {
            variable.name: variable.states[at]
            for variable, at in zip(sample.variables, row, strict=True)
        }
        for row in sample.rows
    ]


def worlds(states):
    return [dict(zip(states, choice, strict=True)) for choice in product(*states.values())]


def chance(model, world):
    return prod(
        table[tuple(world[parent] for parent in given)][world[name]]
        for name, (given, table) in model.items()
    )


def miss(model, states, world):
    """The chance that the model misclassifies the world's C, from the tables that mention C."""
    model = {name: model[name] for name in model if "C" in (name, *model[name][0])}
    chances = {c: chance(model, world | {"C": c}) for c in states["C"]}
    best = [c for c in chances if chances[c] == max(chances.values())]
    return 1 - Fraction(world["C"] in best, len(best))


def error(truth, model, states):
    return sum(chance(truth, world) * miss(model, states, world) for world in worlds(states))


def count(rows, **wanted):
    return sum(all(row[name] == state for name, state in wanted.items()) for row in rows)


def fitted(structure, rows, smoothing):
    """The model, and each table row's total pseudo-count."""
    states, model, totals = states_of(structure), {}, {}
    for name, given in parents_of(structure).items():
        model[name] = given, {}
        for key in product(*(states[parent] for parent in given)):
            context = dict(zip(given, key, strict=True))
            counts = {d: count(rows, **context, **{name: d}) + smoothing for d in states[name]}
            totals[name, key] = sum(counts.values())
            model[name][1][key] = {d: Fraction(n) / totals[name, key] for d, n in counts.items()}
    return model, totals


def posterior(model, states, world):
    return chance(model, world) / sum(chance(model, world | {"C": c}) for c in states["C"])


def variance(model, totals, states, world):
    """Van Allen, Greiner and Hooper's sum, over every entry of every table."""
    mu, result = posterior(model, states, world), 0
    completions = [world | {"C": c} for c in states["C"]]
    weighted = [(other, posterior(model, states, other)) for other in completions]
    for name, (given, table) in model.items():
        for key, thetas in table.items():
            u = dict.fromkeys(thetas, 0)
            for other, weight in weighted:
                if tuple(other[parent] for parent in given) == key:
                    u[other[name]] += weight * (other == world) - mu * weight
            spread = sum(u[d] ** 2 / thetas[d] for d in thetas) - sum(u.values()) ** 2
            result += spread / (totals[name, key] + 1)
    return result


def predictive(structure, seen, rows, alpha):
    """BDeu's P(rows | seen), one row at a time."""
    states, seen, result = states_of(structure), list(seen), Fraction(1)
    for row in rows:
        for name, given in parents_of(structure).items():
            context = {parent: row[parent] for parent in given}
            prior = Fraction(alpha) / prod(len(states[parent]) for parent in given)
            above = count(seen, **context, **{name: row[name]}) + prior / len(states[name])
            result *= above / (count(seen, **context) + prior)
        seen.append(row)
    return result


def fold_criteria(structure, training, scored, smoothing, alpha):
    states, m = states_of(structure), len(scored)
    model, totals = fitted(structure, training, smoothing)
    free = {name: len(table) * (len(states[name]) - 1) for name, (_, table) in model.items()}
    k, k_c = sum(free.values()), sum(free[n] for n in model if n == "C" or "C" in model[n][0])
    ll = ln(prod(chance(model, row) for row in scored))
    cll = exact_sum(ln(posterior(model, states, row)) for row in scored)

    def bias(row):
        evidence = {name: state for name, state in row.items() if name != "C"}
        t = Fraction(count(scored, **row), count(scored, **evidence))
        return t - posterior(model, states, row)

    return {
        "AIC": k - ll,
        "MDL": ln(m) * Fraction(k, 2) - ll,
        "BDe": -ln(predictive(structure, [] if training is scored else training, scored, alpha)),
        "CAIC": k_c - cll,
        "CMDL": ln(m) * Fraction(k_c, 2) - cll,
        "CE": sum(miss(model, states, row) for row in scored) / m,
        "BV": sum(bias(row) ** 2 + variance(model, totals, states, row) for row in scored) / m,
        "CLL": -cll,
    }


def criteria(structure, rows, split="1s", smoothing=1, alpha=1):
    pairs = [(rows, rows)]
    if split == "5cv":
        pairs = [([r for i, r in enumerate(rows) if i % 5 != f], rows[f::5]) for f in range(5)]
    parts = [fold_criteria(structure, *pair, smoothing, alpha) for pair in pairs]
    return {name: exact_sum(part[name] for part in parts) for name in parts[0]}


def lowest(values):
    return tuple(
        at for at, value in enumerate(values) if not any(other < value for other in values)
    )
