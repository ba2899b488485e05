"""The table in docs/findings.md: how often all subsets, and greedy search, find two parents."""

from exact import Model, greedy, select

TRUTHS = {"graded": Model.parse("0.1,0.5,0.5,0.9"), "parity": Model.symmetric(2, "0.8")}
CASES = [
    *(("graded", name) for name in ("k2", "bdeu", "fnml", "aic", "bic", "mdl", "er", "xer")),
    ("parity", "k2"),
]
FEATURES = (10, 30, 100, 300)
SAMPLING = {"method": "sampled", "runs": 4000}


def chances(truth, name, features):
    rivals = [Model.of(["1/2"] * 2**size) for size in range(3)]
    best = select(name, truth, rivals, 60, subsets=True, features=features, **SAMPLING).s
    searched = greedy(name, truth, 60, features, max_parents=2, **SAMPLING).p_true
    return f"{float(best):.2f} ({float(searched):.2f})"


if __name__ == "__main__":
    for truth, name in CASES:
        cells = [chances(TRUTHS[truth], name, features) for features in FEATURES]
        print(f"| {truth} | `{name}` | {' | '.join(cells)} |", flush=True)
