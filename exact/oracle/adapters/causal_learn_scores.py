"""causal-learn's BDeu score, with its default graph prior. The last column is the child."""

SCORES = ["bdeu"]
CONVENTIONS = {"bdeu": ["graph prior"]}


def local_score(
    score: str, cardinalities: list[int], rows: list[list[int]], parents: list[int], alpha: float
) -> float:
    import re
    from importlib.metadata import version

    import numpy as np
    from causallearn.score.LocalScoreFunction import local_score_BDeu

    states = dict(enumerate(cardinalities))
    parameters = {"sample_prior": alpha, "structure_prior": 1, "r_i_map": states}
    value = float(local_score_BDeu(np.array(rows), len(cardinalities) - 1, parents, parameters))
    release = tuple(map(int, re.findall(r"\d+", version("causal-learn"))))
    return -value if release < (0, 1, 4, 5) else value  # Those releases give a loss to minimize.
