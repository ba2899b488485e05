"""`recover` beside bnlearn and pgmpy, and its forecasts. Run it as a module; it needs pgmpy.

Times are CPU milliseconds for one whole run: drawing 1,000 rows, searching by BIC, and comparing
with the truth. bnlearn is timed if the environment's RSCRIPT, or Rscript, has it.
"""

import gzip
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from importlib.util import find_spec
from pathlib import Path

from exact import measures
from exact.analysis.recovery.laws import Search
from exact.analysis.recovery.recover import recover
from exact.engine.planner import Accuracy, Allowance
from exact.engine.question import Question
from exact.engine.routes import routes_to
from exact.networks.reading import read_network
from exact.networks.truths import Truth
from exact.results import Method
from exact.rules.combined import Together
from exact.runtime.rates import CORES

NETWORKS = Path(find_spec("pgmpy").origin).parent / "utils" / "example_models"
ROWS = 1000
CASES = [
    ("asia", "climb", "lot", 20_000),
    ("asia", "climb", "first", 20_000),
    ("asia", "best", "lot", 2000),
    ("alarm", "climb", "lot", 3000),
    ("alarm", "climb", "first", 3000),
    ("sachs", "best", "lot", 300),
]
BNLEARN = """
suppressMessages(library(bnlearn)); set.seed(1); truth <- read.bif(commandArgs(TRUE)[1])
true <- bn.net(truth)
spent <- system.time(d <- replicate(50, shd(hc(rbn(truth, 1000), score = "bic"), true)))
cat(sprintf("%.1f ms, distance %.1f +- %.1f", 20 * sum(spent[1:2]), mean(d), sd(d) / sqrt(50)))
"""


def forecast(network, search, ties, runs):
    truth = Truth(network)
    rule = Search("bic", search, measures.BIC, ties).rule(network.variables)
    question = Question.of(truth, Together([rule], len), ROWS)
    routes = routes_to(question, Accuracy(Method.SAMPLED, runs=runs), Allowance())
    return CORES * routes[-1].cost(ROWS).seconds


def ours(name, search, ties, runs):
    network, asked = read_network(NETWORKS / f"{name}.bif.gz"), {"search": search, "ties": ties}
    recover("bic", network, ROWS, runs=2, **asked)  # Imports are no part of the race.
    started = time.process_time()
    mean = recover("bic", network, ROWS, runs=runs, **asked).mean_shd
    spent = time.process_time() - started
    return (
        f"{1000 * spent / runs:.3f} ms, distance {float(mean):.3f} +- "
        f"{float(mean.upper - mean.value) / 3.29:.3f}, "
        f"time over forecast {spent / forecast(network, search, ties, runs):.2f}"
    )


def bnlearn():
    if not (program := shutil.which(os.environ.get("RSCRIPT", "Rscript"))):
        return "R is not installed"
    with tempfile.NamedTemporaryFile(suffix=".bif") as file:
        file.write(gzip.decompress((NETWORKS / "alarm.bif.gz").read_bytes()))
        file.flush()
        done = subprocess.run([program, "-e", BNLEARN, file.name], capture_output=True, text=True)
    return done.stdout or done.stderr


def pgmpy():
    from pgmpy.estimators import HillClimbSearch
    from pgmpy.utils import get_example_model

    model, started = get_example_model("alarm"), time.process_time()
    rows = model.simulate(ROWS, seed=1, show_progress=False)
    HillClimbSearch(rows).estimate("bic-d", show_progress=False)
    return f"{1000 * (time.process_time() - started):.0f} ms"


if __name__ == "__main__":
    for case in CASES:
        print(*case, ours(*case), flush=True)
    print(f"peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000:.0f} MB")
    for peer in () if "--alone" in sys.argv else (bnlearn, pgmpy):
        print(f"alarm, {peer.__name__}: {peer()}", flush=True)
