"""How often the choice of penalty changes a pick: python penalty_picks.py NETWORK CLASS."""

import sys

import numpy as np

from exact.classifiers import CRITERIA, Procedure, read_network, structure_sequence
from exact.classifiers.selection.evaluation import Evaluator
from exact.classifiers.selection.problem import ClassifierProblem

SEQUENCES, RUNS = 30, 20


def changed_shares(network, class_name, rows):
    changed = []
    for sequence in range(SEQUENCES):
        candidates = structure_sequence(network.structure, class_name, seed=sequence)
        sets = [network.sample(rows, sequence * RUNS + run).rows for run in range(RUNS)]
        picks = []
        for penalty in ("tables", "blanket"):
            procedure = Procedure(penalty=penalty)
            evaluator = Evaluator(ClassifierProblem.of(network, class_name, candidates, procedure))
            picks.append(evaluator.evaluate(evaluator.training_sets(sets)).picks)
        changed.append((picks[0] != picks[1]).any(axis=1))
    return dict(zip(CRITERIA, np.hstack(changed).mean(axis=1), strict=True))


if __name__ == "__main__":
    for size in (10, 20, 50):
        shares = changed_shares(read_network(sys.argv[1]), sys.argv[2], size)
        print(f"{size} rows: CAIC {shares['CAIC']:.1%}, CMDL {shares['CMDL']:.1%}")
