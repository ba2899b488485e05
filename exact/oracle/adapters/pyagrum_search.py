"""pyAgrum's greedy hill climbing. It returns (parent, child) pairs of columns."""

from typing import Any

CHECKS = ["climb/bic", "climb/aic", "climb/k2", "climb/bdeu"]


def climb(
    score: str, cardinalities: list[int], rows: list[list[int]], alpha: float
) -> list[tuple[int, int]]:
    import tempfile
    from pathlib import Path

    import pyagrum as gum

    names = [f"X{column}" for column in range(len(cardinalities))]
    template = gum.BayesNet()
    for name, size in zip(names, cardinalities, strict=True):
        template.add(gum.LabelizedVariable(name, name, size))
    lines: list[list[Any]] = [names, *rows]
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "rows.csv")
        file.write_text("".join(",".join(map(str, row)) + "\n" for row in lines))
        learner = gum.BNLearner(str(file), template)
    learner.setNumberOfThreads(1)
    learner.useGreedyHillClimbing()
    learner.useNoPrior()
    getattr(learner, "useScore" + {"bdeu": "BDeu"}.get(score, score.upper()))()
    if score == "bdeu" and alpha != 1:
        learner.useBDeuPrior(alpha - 1)  # This adds to the score's own sample size of 1.
    arcs = learner.learnDAG().arcs()
    return [
        (names.index(learner.nameFromId(a)), names.index(learner.nameFromId(b))) for a, b in arcs
    ]
