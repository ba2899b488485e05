"""causal-learn's greedy equivalence search. A pair in both directions is an undirected edge."""

CHECKS = ["climb/bdeu/ges"]
CONVENTIONS = {"climb/bdeu/ges": ["class moves"]}


def climb(
    score: str, cardinalities: list[int], rows: list[list[int]], alpha: float, method: str
) -> list[tuple[int, int]]:
    import numpy as np
    from causallearn.search.ScoreBased.GES import ges

    if alpha != 1:
        raise NotImplementedError("ges passes no equivalent sample size to its score")
    if [len(set(column)) for column in zip(*rows, strict=True)] != cardinalities:
        raise NotImplementedError("ges takes the states from the rows")
    marks = ges(np.array(rows), score_func="local_score_BDeu")["G"].graph
    nodes = range(len(cardinalities))
    return [(tail, head) for tail in nodes for head in nodes if marks[tail, head] == -1]
