"""Implementations with a known verdict, to test the checker: python -m tests.oracle.planted NAME

A second argument is JSON: the `kinds` of convention, the `reason` and the `bound` to declare.
"""

import itertools
import json
import math
import os
import sys
import time
from types import SimpleNamespace

from tests.oracle import reference

EVERY_SCORE = ["ll", "aic", "bic", "mdl", "k2", "bdj", "bdeu", "bds", "fnml", "qnml", "er", "xer"]


def right(t, **changes):
    t = SimpleNamespace(**vars(t) | changes)
    return reference.reported(t.score, t.cardinalities, t.rows, t.parents, t.alpha)


def cells(t):
    return math.prod(t.cardinalities[p] for p in t.parents)


def by_cell(t):
    found = {}
    for row in t.rows:
        found.setdefault(tuple(row[p] for p in t.parents), []).append(row[-1])
    return found.values()


def tie_rule(credit):
    return lambda t: float(
        sum(reference.held_out_errors(cell, t.cardinalities[-1], credit) for cell in by_cell(t))
    )


def empty_cell_fault(t):
    return right(t) + (cells(t) - len(by_cell(t))) * math.lgamma(t.cardinalities[-1])


def with_three_classes(action):
    return lambda t: action() if t.cardinalities[-1] == 3 else right(t)


def aic_in_bits(t):
    return right(t, score="ll") / math.log(2) - cells(t) * (t.cardinalities[-1] - 1)


def flood(t):
    while True:
        print("x" * 10_000, file=sys.stderr)


CALLS = itertools.count(1)
PLANTS = {
    "right": (EVERY_SCORE, right),
    "within-tolerance": (["k2"], lambda t: right(t) + 9e-6),
    "past-tolerance": (["k2"], lambda t: right(t) - 1.1e-5),
    "negated": (["k2"], lambda t: -right(t)),
    "bits": (["k2"], lambda t: right(t) / math.log(2)),
    "negated-base-10": (["ll"], lambda t: -right(t) / math.log(10)),
    "deviance": (["bic"], lambda t: -2 * right(t)),
    "aic-in-bits": (["aic"], aic_in_bits),
    "mdl-as-bic": (["mdl"], lambda t: right(t, score="bic")),
    "fixed-prior": (["bdeu"], lambda t: right(t, alpha=7)),
    "graph-prior": (["k2"], lambda t: right(t) - len(t.parents) * math.log(3)),
    "prior-on-columns": (["k2"], lambda t: right(t) - 1 - (len(t.cardinalities) > 3)),
    "ties-first": (["xer"], tie_rule(lambda label, leaders: label == leaders[0])),
    "ties-last": (["xer"], tie_rule(lambda label, leaders: label == leaders[-1])),
    "ties-won": (["xer"], tie_rule(lambda label, leaders: 1)),
    "ties-lost": (["xer"], tie_rule(lambda label, leaders: len(leaders) == 1)),
    "accuracy": (["er"], lambda t: 1 - right(t) / len(t.rows)),
    "rounded": (["k2"], lambda t: round(right(t), 2)),
    "empty-cell": (["k2"], empty_cell_fault),
    "empty-cell-in-bits": (["k2"], lambda t: empty_cell_fault(t) / math.log(2)),
    "too-many-parameters": (["aic"], lambda t: right(t) - cells(t)),
    "rewards-parents": (["k2"], lambda t: right(t) + len(t.parents)),
    "wide-doubled": (["k2"], lambda t: right(t) * (1 + (len(t.parents) >= 8))),
    "three-parents": (["k2"], lambda t: right(t) - 1000 * (len(t.parents) == 3)),
    "null-fields": (["k2"], lambda t: {"value": right(t), "error": None, "refused": None}),
    "always-zero": (["k2"], lambda t: 0),
    "enormous": (["k2"], lambda t: -1.7e308),
    "long-tables": (["k2"], lambda t: right(t) - (len(t.rows) >= 9)),
    "many-states": (["k2"], lambda t: right(t) - (t.cardinalities[-1] > 127)),
    "nan": (["k2"], with_three_classes(lambda: math.nan)),
    "refuses": (["k2"], with_three_classes(lambda: {"refused": "two classes only"})),
    "raises": (["k2"], with_three_classes(lambda: {"error": "IndexError \x1b[2J"})),
    "dies": (["k2", "ll"], lambda t: os._exit(7) if t.score == "k2" else right(t)),
    "hangs": (["k2"], lambda t: time.sleep(60)),
    "dies-late": (["k2"], lambda t: os._exit(7) if next(CALLS) == 100 else right(t)),
    "drifts": (["k2"], lambda t: right(t) - (next(CALLS) > 100)),
    "floods": (["k2"], flood),
    "ignores-alpha": (["bdeu"], lambda t: right(t, alpha=1)),
    "steep-prior": (["k2"], lambda t: right(t) - 1000 * len(t.parents)),
    "forty-two": (["k2"], lambda t: 42),
    "one-row-only": (["k2"], lambda t: -right(t) if len(t.rows) == 1 else {"refused": "long"}),
    "chatters": (["k2"], with_three_classes(lambda: print("debugging") or 0)),
}

if __name__ == "__main__":
    scores, function = PLANTS[sys.argv[1]]
    declared = json.loads(sys.argv[2]) if sys.argv[2:] else {}
    greeting = {"protocol": 1, "scores": scores}
    for field, name in (("approximations", "reason"), ("conventions", "kinds")):
        if name in declared:
            greeting[field] = dict.fromkeys(scores, declared[name])
    print(json.dumps(greeting), flush=True)
    for line in sys.stdin:
        answer = function(SimpleNamespace(**json.loads(line)))
        if not isinstance(answer, dict):
            answer = {"value": answer}
        if "bound" in declared:
            answer["bound"] = declared["bound"]
        print(json.dumps(answer), flush=True)
