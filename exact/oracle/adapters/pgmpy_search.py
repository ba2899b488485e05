"""pgmpy's searches. Each returns (parent, child) pairs of columns."""

from typing import Any

CHECKS = [
    "best/bic",
    "best/k2",
    "tree",
    "climb/bic",
    "climb/bic/no-tabu",
    "climb/bdeu/no-tabu",
    "climb/bic/ges",
]
CONVENTIONS = {"climb/bic": ["tabu list"], "climb/bic/ges": ["class moves"]}
MOST_CASES = {"search": 80, "best": 45}


def _frame(rows: list[list[int]]) -> Any:
    import pandas as pd

    return pd.DataFrame(rows, columns=[f"X{column}" for column in range(len(rows[0]))])


def _scorer(module: Any, score: str, cardinalities: list[int], data: Any, alpha: float) -> Any:
    states = {f"X{column}": list(range(size)) for column, size in enumerate(cardinalities)}
    kind = getattr(module, {"bic": "BIC", "k2": "K2", "bdeu": "BDeu"}[score])
    prior = {"equivalent_sample_size": alpha} if score == "bdeu" else {}
    return kind(data, state_names=states, **prior)


def _edges(graph: Any) -> list[tuple[int, int]]:
    return [(int(tail[1:]), int(head[1:])) for tail, head in graph.edges()]


def best(
    score: str, cardinalities: list[int], rows: list[list[int]], alpha: float
) -> list[tuple[int, int]]:
    from pgmpy import estimators

    if len(cardinalities) > 4:
        raise NotImplementedError("ExhaustiveSearch takes minutes on five columns")
    data = _frame(rows)
    # ExhaustiveSearch takes only the older classes of scores.
    scorer = _scorer(estimators, score, cardinalities, data, alpha)
    return _edges(estimators.ExhaustiveSearch(data, scoring_method=scorer).estimate())


def tree(cardinalities: list[int], rows: list[list[int]], root: int) -> list[tuple[int, int]]:
    from pgmpy.estimators import TreeSearch

    search = TreeSearch(_frame(rows), root_node=f"X{root}", n_jobs=1)
    return _edges(search.estimate(estimator_type="chow-liu", show_progress=False))


def climb(
    score: str, cardinalities: list[int], rows: list[list[int]], alpha: float, method: str = ""
) -> list[tuple[int, int]]:
    from pgmpy import structure_score
    from pgmpy.causal_discovery import GES, HillClimbSearch

    if len(rows) < 2:
        raise NotImplementedError("the search needs two rows")
    data = _frame(rows)
    scorer = _scorer(structure_score, score, cardinalities, data, alpha)
    if method == "ges":
        return _edges(GES(scoring_method=scorer).fit(data).causal_graph_)
    tabu = {"tabu_length": 0} if method == "no-tabu" else {}
    search = HillClimbSearch(scoring_method=scorer, return_type="dag", show_progress=False, **tabu)
    return _edges(search.fit(data).causal_graph_)
