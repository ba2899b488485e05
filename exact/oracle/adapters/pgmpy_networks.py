"""pgmpy's queries, fitted tables and samplers."""

from typing import Any

CHECKS = [
    "query/variable-elimination",
    "query/belief-propagation",
    "fit/ml",
    "fit/k2",
    "fit/bdeu",
    "sample",
    "sample-given/partial-samples",
    "sample-given/rejection",
]
MOST_CASES = {"fit": 150, "sample": 45, "sample-given": 45}


def _model(network: dict[str, Any]) -> Any:
    import numpy as np
    from pgmpy.factors.discrete import TabularCPD
    from pgmpy.models import DiscreteBayesianNetwork

    states = {f"X{at}": own for at, own in enumerate(network["states"])}
    model = DiscreteBayesianNetwork()
    model.add_nodes_from(states)
    for name, own, table in zip(states, network["parents"], network["tables"], strict=True):
        parents = [f"X{at}" for at in own]
        model.add_edges_from([(parent, name) for parent in parents])
        sizes = [len(states[parent]) for parent in parents]
        named = {each: states[each] for each in (name, *parents)}
        model.add_cpds(
            TabularCPD(name, len(states[name]), np.array(table).T, parents, sizes, named)
        )
    return model


def query(network: dict[str, Any], variable: int, given: list[Any], method: str) -> list[float]:
    from pgmpy.inference import BeliefPropagation, VariableElimination

    kind = BeliefPropagation if method == "belief-propagation" else VariableElimination
    name, evidence = f"X{variable}", {f"X{at}": state for at, state in given}
    law = kind(_model(network)).query([name], evidence, show_progress=False)
    return [law.values[law.state_names[name].index(state)] for state in network["states"][variable]]


def fit(
    estimator: str,
    cardinalities: list[int],
    rows: list[list[int]],
    parents: list[int],
    alpha: float,
) -> Any:
    import pandas as pd
    from pgmpy.models import DiscreteBayesianNetwork
    from pgmpy.parameter_estimator import DiscreteBayesianEstimator, DiscreteMLE

    names = [f"X{column}" for column in range(len(cardinalities))]
    family = [*(names[parent] for parent in parents), names[-1]]
    states = {name: list(range(cardinalities[names.index(name)])) for name in family}
    model = DiscreteBayesianNetwork([(parent, names[-1]) for parent in family[:-1]])
    model.add_node(names[-1])
    fitter = DiscreteMLE(states)
    if estimator != "ml":
        prior = {"k2": "K2", "bdeu": "BDeu"}[estimator]
        fitter = DiscreteBayesianEstimator(states, prior, equivalent_sample_size=alpha or 1)
    table = model.fit(pd.DataFrame(rows, columns=names)[family], fitter).get_cpds(names[-1])
    return table.values.transpose([table.variables.index(name) for name in family]).ravel()


def sample(network: dict[str, Any], n: int, seed: int) -> Any:
    from pgmpy.sampling import BayesianModelSampling

    model = _model(network)
    rows = BayesianModelSampling(model).forward_sample(n, seed=seed, show_progress=False)
    return rows[list(model.nodes())].to_numpy()


def sample_given(network: dict[str, Any], n: int, seed: int, given: list[Any], method: str) -> Any:
    import pandas as pd
    from pgmpy.factors.discrete import State
    from pgmpy.sampling import BayesianModelSampling

    model, settings = _model(network), {"size": n, "seed": seed, "show_progress": False}
    sampler = BayesianModelSampling(model)
    if method == "rejection":
        rows = sampler.rejection_sample([State(f"X{at}", state) for at, state in given], **settings)
    else:
        fixed = pd.DataFrame({f"X{at}": [state] * n for at, state in given})
        rows = sampler.forward_sample(partial_samples=fixed, **settings)
    return rows[list(model.nodes())].to_numpy()
