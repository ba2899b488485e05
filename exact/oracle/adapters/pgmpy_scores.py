"""pgmpy's local scores. The last column is the child."""

SCORES = ["ll", "aic", "bic", "k2", "bdeu", "bds"]


def local_score(
    score: str, cardinalities: list[int], rows: list[list[int]], parents: list[int], alpha: float
) -> float:
    import pandas as pd
    from pgmpy.structure_score import AIC, BIC, K2, BDeu, BDs, LogLikelihood

    names = [f"X{column}" for column in range(len(cardinalities))]
    states = {name: list(range(size)) for name, size in zip(names, cardinalities, strict=True)}
    kind = {"ll": LogLikelihood, "aic": AIC, "bic": BIC, "k2": K2, "bdeu": BDeu, "bds": BDs}[score]
    prior = {"equivalent_sample_size": alpha} if score in ("bdeu", "bds") else {}
    scorer = kind(pd.DataFrame(rows, columns=names), state_names=states, **prior)
    return float(scorer.local_score(names[-1], tuple(names[parent] for parent in parents)))
