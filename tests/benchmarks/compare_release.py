"""Every command beside an earlier release, whose JSON values and stored files must still hold.

python tests/benchmarks/compare_release.py PYTHON_OF_THE_RELEASE
"""

import contextlib
import io
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"
PAIR, ROLES = "-n 6 --models 1 2 --pr 4/5", "-n 6 --truth 2 --rival 1 --pr 4/5"
MEASURES = ["likelihood", "er", "xer", "bd0", "bdeu --alpha 3", "k2", "bic", "mdl --features 9"]
BY_MEASURE = [
    f"distribution {ROLES}",
    f"joint {ROLES}",
    f"joint {ROLES} --shared 1",
    f"patterns {ROLES}",
    f"ratio {PAIR} --prior 1/3",
    f"coherence {PAIR} --shared 1",
    f"penalties {PAIR}",
    f"select {ROLES} --rival 3 --shares 1,2 -w 1,2,50,1000,1e30 -q 1e40",
    f"select {ROLES} --rival 2 --shared 1 -w 2,7,1000",
    f"oversearch {ROLES}",
    f"sample {ROLES} --runs 500 --seed 3 --workers 1",
    f"sample {ROLES} --runs 500 -w 2,5 --workers 1",
    f"sample {PAIR} --runs 500 --workers 1",
    "thresholds -n 4 --models 1 2",
    "search --max-n 4 --max-k 2",
]
SWEEP = "sweep -m er,k2 -n 3..4 --models 1 2 --pr 0.7,0.8 --workers 1"
EXPERIMENT = "experiment network -n 5 --sequences 2 --runs 2 --workers 1"
# The release fills these stores first, and both sides must then find their work in them.
CHOICE = "choose chain.bif -m bdeu --alpha 1,4 -n 3,25,4000 --child B --all --runs 300 --workers 1"
STORED = [f"{SWEEP} --store grid.db", f"{EXPERIMENT} --store batches.db", f"{CHOICE} --store c.db"]
SAMPLED, BOUNDED = "--method sampled --runs 3000 --seed 5", "--method certified --tolerance 1e-3"
GREEDY = "greedy -n 5 --truth 1 --pr 4/5 --features 3,4 --max-parents 2"
BY_TABLE_MEASURE = [
    "choose chain.bif -n 5 --all --method exact",
    "choose chain.bif -n 7 --child C --all --method exact",
    "choose chain.bif -n 9 --child C --parents A --parents B --method exact",
    f"choose chain.bif -n 6,300 --all {SAMPLED}",
    f"choose example -n 40 --child wilting --all {SAMPLED}",
    "edges example -n 5 --absent --method exact",
    f"edges example -n 8,200 {SAMPLED}",
    f"{GREEDY} --method exact",
    f"{GREEDY} --method certified",
    f"{GREEDY} {SAMPLED}",
    f"{GREEDY} --beam 2 {SAMPLED}",
    "distribution chain.bif -n 4 --child C --parents A --parents A,B",
    "distribution chain.bif -n 3 --dag [A][B|C][C|A]",
]
TABLE_MEASURES = ["bic", "k2", "bdeu", "bds", "er", "xer", "fnml", "qnml", "mdl", "bd0"]
BY_BOUNDED_MEASURE = [
    f"choose chain.bif -n 25 --all {BOUNDED}",
    f"choose chain.bif -n 150 --child C --parents A --parents A,B {BOUNDED}",
    f"choose chain.bif -n 150 --child C --parents A --parents B {BOUNDED}",
    f"edges example -n 120 {BOUNDED}",
    f"select -n 150 --truth 2 --rival 1 --pr 0.6 -w 2,20 {BOUNDED}",
    f"select -n 150 --truth 2 --rival 1 --shared 1 --pr 0.6 -w 2 {BOUNDED}",
    f"distribution -n 200 --truth 2 --pr 0.7 --quantiles 0.5 {BOUNDED}",
]
RUNS = [
    *(f"{run} -m {measure}" for run in BY_MEASURE for measure in MEASURES),
    *(
        f"score cooper-herskovits.csv -m {name} --child x2 --parents x1 --against x3"
        for name in ("k2", "bds", "fnml", "qnml", "bic", "mdl", "xer")
    ),
    *(f"{run} -m {measure}" for run in BY_TABLE_MEASURE for measure in TABLE_MEASURES),
    *(f"{run} -m {measure}" for run in BY_BOUNDED_MEASURE for measure in ("bic", "bdeu", "er")),
    f"choose chain.bif -m association.py:gain-ratio -n 6 --child C --all {SAMPLED}",
    "choose chain.bif -m association.py:gain-ratio -n 6 --child C --all --method exact",
    "select -m er -n 200 --truth 1 --rival 1 --pr 0.9 -w 2,5 --miss --method certified",
    "coherence first.bif second.bif --child C -m likelihood -n 4",
    "score cooper-herskovits.csv -m bdeu --dag [x1][x2|x1][x3|x2]",
    "select -m likelihood --truth 1 --rival 1 --pr 4/5 -w 2,1e6 --target 0.9",
    "select -m er --truth 1 --rival 2 --pr 4/5 -w 2,3 --target 0.8",
    "ratio -m k2 -n 16 --models 1 2 --pr 4/5 --scores 1/17 1/17",
    "check faulty_adapter.py",
    "criteria chain.bif --class C --data chain-rows.csv",
    "criteria chain.bif --class C --data chain-rows.csv --split 5cv",
    "criteria chain.bif --class C -n 3 --method exact",
    "criteria example -n 20 --runs 20 --seed 4",
    "criteria chain.bif --class C -n 10 --runs 3 --fit elr",
    "error chain.bif --class C --data chain-rows.csv",
    "error example",
    f"plan -m er {PAIR} --scores 0 0 --runs 1e4 --observed 2 1",
    "validate counts.csv -m er -n 10 --truth 1 --rival 5 --pr 0.7",
    f"validate -m er {PAIR} --scores 0 0 --ratio 2 --runs 1e4",
    "vectors",
    "verify ex-4.2-odds thm-4.1-marginal ex-4.2",
    SWEEP,
    EXPERIMENT,
    *STORED,
]


def renamed(run):
    """The run as this release spells it."""
    from importlib.metadata import version

    if version("exact-verifier") == "0.1.0":
        return run
    return re.sub("^search", "counterexample", run).replace(" --exact", " --method exact")


def answers():
    from exact.cli.main import main

    for run in RUNS:
        printed = io.StringIO()
        with contextlib.redirect_stdout(printed):
            status = main([*shlex.split(renamed(run)), "--json"])
        yield {"status": status, "json": json.loads(printed.getvalue() or "null")}


def changes(old, new, path=""):
    """New fields are welcome. Anything else that differs is a change."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in old.items():
            yield from changes(value, new.get(key, "(missing)"), f"{path}.{key}")
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for at, pair in enumerate(zip(old, new, strict=True)):
            yield from changes(*pair, f"{path}[{at}]")
    elif old != new:
        yield f"{path}: {str(old)[:150]} became {str(new)[:150]}"


if __name__ == "__main__":
    if sys.argv[1] == "--answer":
        Path(sys.argv[2]).write_text(json.dumps(list(answers())))
        sys.exit()
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(EXAMPLES, folder, dirs_exist_ok=True)
        plain = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        for run in STORED:
            command = [sys.argv[1], "-m", "exact.cli", *run.split()]
            subprocess.run(command, cwd=folder, env=plain, check=True, capture_output=True)
        sides = []
        for python, environment in ((sys.argv[1], plain), (sys.executable, None)):
            command = [python, os.path.abspath(__file__), "--answer", "answers.json"]
            subprocess.run(command, cwd=folder, env=environment, check=True)
            sides.append(json.loads(Path(folder, "answers.json").read_text()))
    found = [(run, list(changes(*pair))) for run, *pair in zip(RUNS, *sides, strict=True)]
    for run, listed in found:
        for change in listed[:4]:
            print(f"exact {run}\n  {change}")
    print(f"{sum(not listed for _, listed in found)} of {len(RUNS)} runs agree.")
