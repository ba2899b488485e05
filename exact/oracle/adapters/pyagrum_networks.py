"""pyAgrum's queries, fitted tables and sampler."""

from typing import Any

CHECKS = [
    "query/lazy-propagation",
    "query/shafer-shenoy",
    "query/variable-elimination",
    "fit/ml",
    "fit/k2",
    "fit/bdeu",
    "sample",
    "sample-given",
]


def _model(states: list[list[Any]], parents: list[list[int]]) -> Any:
    import pyagrum as gum

    model = gum.BayesNet()
    for at, own in enumerate(states):
        model.add(gum.LabelizedVariable(f"X{at}", f"X{at}", list(map(str, own))))
    for child, own in enumerate(parents):
        for parent in reversed(own):  # The first parent to be added varies fastest.
            model.addArc(parent, child)
    return model


def _filled(network: dict[str, Any]) -> Any:
    model = _model(network["states"], network["parents"])
    for at, table in enumerate(network["tables"]):
        model.cpt(at).fillWith([chance for row in table for chance in row])
    return model


def query(network: dict[str, Any], variable: int, given: list[Any], method: str) -> Any:
    import pyagrum as gum

    model = _filled(network)
    inference = {
        "lazy-propagation": gum.LazyPropagation,
        "shafer-shenoy": gum.ShaferShenoyInference,
        "variable-elimination": gum.VariableElimination,
    }[method](model)
    inference.setEvidence({f"X{at}": str(state) for at, state in given})
    inference.makeInference()
    return inference.posterior(variable).tolist()


def fit(
    estimator: str,
    cardinalities: list[int],
    rows: list[list[int]],
    parents: list[int],
    alpha: float,
) -> Any:
    import tempfile
    from pathlib import Path

    import pyagrum as gum

    family = [*parents, len(cardinalities) - 1]
    names = [f"X{at}" for at in range(len(family))]
    states = [list(range(cardinalities[column])) for column in family]
    model = _model(states, [*([] for _ in parents), list(range(len(parents)))])
    lines: list[list[Any]] = [names, *([row[column] for column in family] for row in rows)]
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "rows.csv")
        file.write_text("".join(",".join(map(str, line)) + "\n" for line in lines))
        learner = gum.BNLearner(str(file), model)
    learner.setNumberOfThreads(1)
    learner.useNoPrior()
    if estimator == "k2":
        learner.useSmoothingPrior(1)
    elif estimator == "bdeu":
        learner.useBDeuPrior(alpha)
    try:
        fitted = learner.learnParameters(model.dag(), False)
    except gum.DatabaseError:
        raise NotImplementedError("a state of the parents has no rows") from None
    table = fitted.cpt(names[-1]).reorganize(names[::-1])
    return table.toarray().ravel().tolist()


def sample(network: dict[str, Any], n: int, seed: int) -> list[list[str]]:
    return sample_given(network, n, seed, [])


def sample_given(network: dict[str, Any], n: int, seed: int, given: list[Any]) -> list[list[str]]:
    import pyagrum as gum

    gum.initRandom(seed)
    model = _filled(network)
    generator = gum.BNDatabaseGenerator(model)
    columns = [list(generator.varOrder()).index(at) for at in range(model.size())]
    generator.drawSamples(n, {f"X{at}": str(state) for at, state in given})
    rows = range(generator.samplesNbRows())
    return [[generator.samplesLabelAt(row, column) for column in columns] for row in rows]
