"""pyAgrum's local scores. The last column is the child."""

SCORES = ["ll", "aic", "bic", "k2", "bdeu"]
CONVENTIONS = {"aic": ["penalty unit"]}
APPROXIMATIONS = {"bdeu": "log-gamma is looked up in a table at the nearest hundredth"}


def local_score(
    score: str, cardinalities: list[int], rows: list[list[int]], parents: list[int], alpha: float
) -> float:
    import tempfile
    from pathlib import Path

    import pyagrum as gum

    names = [f"X{column}" for column in range(len(cardinalities))]
    template = gum.BayesNet()
    for name, size in zip(names, cardinalities, strict=True):
        template.add(gum.LabelizedVariable(name, name, size))
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "rows.csv")
        lines = [",".join(names), *(",".join(map(str, row)) for row in rows)]
        file.write_text("\n".join(lines) + "\n")
        learner = gum.BNLearner(str(file), template)
    learner.setNumberOfThreads(1)
    learner.useNoPrior()
    {
        "ll": learner.useScoreLog2Likelihood,
        "aic": learner.useScoreAIC,
        "bic": learner.useScoreBIC,
        "k2": learner.useScoreK2,
        "bdeu": learner.useScoreBDeu,
    }[score]()
    if score == "bdeu" and alpha != 1:
        learner.useBDeuPrior(alpha - 1)  # This adds to the score's own sample size of 1.
    return float(learner.score(names[-1], [names[parent] for parent in parents]))


def error_bound(
    score: str, cardinalities: list[int], rows: list[list[int]], parents: list[int], alpha: float
) -> float:
    """In bits, the most that moving each argument of log-gamma by 1/200 can change BDeu."""
    import math
    from collections import Counter

    def shift(x: float) -> float:
        if x < 0.01:  # The table starts at 1/100. Below it, pyAgrum takes 1/x for gamma.
            return x
        return max(abs(math.lgamma(x + step) - math.lgamma(x)) for step in (-0.005, 0.005))

    bound = 0.0
    for columns in (parents, [*parents, len(cardinalities) - 1]):
        prior = alpha / math.prod(cardinalities[column] for column in columns)
        counts = Counter(tuple(row[column] for column in columns) for row in rows)
        bound += sum(shift(prior) + shift(prior + count) for count in counts.values())
    return bound / math.log(2)
