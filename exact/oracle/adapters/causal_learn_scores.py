"""causal-learn's BDeu score, with its default graph prior. The last column is the child."""

SCORES = ["bdeu"]


def local_score(
    score: str, cardinalities: list[int], rows: list[list[int]], parents: list[int], alpha: float
) -> float:
    import numpy as np
    from causallearn.score.LocalScoreFunction import local_score_BDeu

    states = dict(enumerate(cardinalities))
    parameters = {"sample_prior": alpha, "structure_prior": 1, "r_i_map": states}
    return float(local_score_BDeu(np.array(rows), len(cardinalities) - 1, parents, parameters))
